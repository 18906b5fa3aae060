package io.tensorfeed.cuda.jpeg;

import io.tensorfeed.cuda.memory.FrameBuffers;
import io.tensorfeed.cuda.schedule.SurfaceLayout;
import io.tensorfeed.engine.DecoderKind;
import io.tensorfeed.layout.ImageFrame;
import io.tensorfeed.schemas.Finding;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * A compressed frame on its way to a surface on the device. Its buffer set is the decoding thread's until {@code result} is
 * complete, and no work on the buffer set is pending then.
 *
 * @param proved whether the scan filter has found its coded data whole
 */
record ImageInFlight(
        ImageFrame frame, ImageRoom room, FrameBuffers buffers, boolean proved, CompletableFuture<Result> result) {
    /** How a decoding ended. */
    sealed interface Result {}

    record Decoded(
            SurfaceLayout surface,
            DecoderKind decoder,
            long micros,
            @Nullable Finding warning) implements Result {}

    record Corrupt(Finding error) implements Result {}

    /** The decoding thread failed, through no fault of this image. */
    record Broken(Throwable failure) implements Result {}
}
