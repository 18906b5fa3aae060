package io.tensorfeed.engine;

import io.tensorfeed.schemas.Finding;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What an engine made of a frame. */
public sealed interface Outcome {
    /**
     * One array for each cut, in order, each with the work's headroom in front of its tensor.
     *
     * @param decoder null for a raw frame
     * @param timings microseconds by stage
     */
    record Converted(List<byte[]> tensors, @Nullable Decoder decoder, Map<String, Long> timings) implements Outcome {}

    /** The frame turned out to be corrupt, or too large for this engine. */
    record Rejected(Finding error) implements Outcome {}
}
