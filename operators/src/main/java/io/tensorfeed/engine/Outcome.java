package io.tensorfeed.engine;

import io.tensorfeed.schemas.ByteSlice;
import io.tensorfeed.schemas.Finding;
import io.tensorfeed.schemas.FindingCode;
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

    /**
     * A small frame can ask for huge tensors, and failing the task would only bring it back. Tensors under a 64th of the
     * heap are not what filled it: then the error is thrown on, so that the frame is replayed.
     */
    static Rejected noHeapFor(Work work, OutOfMemoryError error) {
        long bytes = work.tasks().stream()
                .mapToLong(task -> task.plan().tensorBytes())
                .sum();
        if (bytes < Runtime.getRuntime().maxMemory() / 64) {
            throw error;
        }
        return new Rejected(Finding.of(
                FindingCode.TOO_LARGE,
                "the heap has no room for the frame's " + bytes
                        + " bytes of tensors; give the process more heap, or ask for fewer or smaller tensors"));
    }
}
