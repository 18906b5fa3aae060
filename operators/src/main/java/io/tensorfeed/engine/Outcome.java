package io.tensorfeed.engine;

import io.tensorfeed.schemas.Finding;
import io.tensorfeed.schemas.FindingCode;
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

    /** A small frame can ask for huge tensors. Failing the task would only bring the same frame back. */
    static Rejected noHeapFor(Work work) {
        long bytes =
                work.cuts().stream().mapToLong(cut -> cut.plan().tensorBytes()).sum();
        return new Rejected(Finding.of(
                FindingCode.TOO_LARGE,
                "the heap has no room for the frame's " + bytes
                        + " bytes of tensors; give the process more heap, or ask for fewer or smaller tensors"));
    }
}
