package io.tensorfeed.cuda;

import io.tensorfeed.engine.Decoder;
import io.tensorfeed.layout.ImageFrame;
import io.tensorfeed.schemas.Finding;
import java.util.concurrent.CompletableFuture;

/**
 * A compressed frame on its way to a surface on the device. Its lane is the decoding thread's until {@code result} is
 * complete, and no work on the lane is pending then.
 *
 * @param filterBytes of the scan filter's input, ready in the lane; 0 where the filter does not take the image
 */
record Decoding(ImageFrame frame, ImageRoom room, Lane lane, int filterBytes, CompletableFuture<Result> result) {
    /** How a decoding ended. */
    sealed interface Result {}

    record Decoded(Surface surface, Decoder decoder, long micros) implements Result {}

    record Corrupt(Finding error) implements Result {}
}
