package io.tensorfeed.engine;

import io.tensorfeed.schemas.ByteSlice;
import io.tensorfeed.schemas.Finding;
import io.tensorfeed.schemas.Internal;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What an engine made of a frame. */
@Internal
public sealed interface Outcome {
    /**
     * The tensors that went to the host, in order.
     *
     * @param decoder null for a raw frame
     * @param timings microseconds by stage
     */
    record Converted(List<ByteSlice> tensors, @Nullable DecoderKind decoder, Map<String, Long> timings)
            implements Outcome {}

    /** The frame turned out to be corrupt, or too large for this engine. */
    record Rejected(Finding error) implements Outcome {}
}
