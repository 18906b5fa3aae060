package io.tensorfeed.engine;

import io.tensorfeed.layout.ImageFrame;
import io.tensorfeed.layout.RejectedFrameException;
import io.tensorfeed.schemas.Internal;
import org.jspecify.annotations.Nullable;

/** Turns JPEG and PNG files into surfaces. For its engine's thread. */
@Internal
public interface ImageDecoder {
    /** An image on its way to a surface. */
    interface Decoding extends Step {
        /** Once the step is done. The surface must then be converted, which releases it. */
        Decoded finish() throws RejectedFrameException;
    }

    /** A surface, with what made it and how long that took. */
    record Decoded(Surface surface, DecoderKind decoder, long micros) {}

    /**
     * Starts to decode, and reserves what the work will need. Returns null if an earlier frame must be finished first.
     */
    @Nullable
    Decoding start(ImageFrame image, Work work) throws RejectedFrameException;
}
