package io.tensorfeed.image;

import io.tensorfeed.schemas.ByteSlice;
import org.jspecify.annotations.Nullable;

/**
 * Tightly packed pixels, with a pixel's samples side by side.
 *
 * @param irregularity what was amiss in a file that had all of its pixels
 */
public record DecodedImage(
        Samples samples, ByteSlice data, @Nullable String irregularity) {
    /** What a pixel is made of. */
    public enum Samples {
        GRAY8,
        /** Little-endian. */
        GRAY16,
        RGB,
        /** A JPEG's, with chroma already at full size. */
        YCBCR
    }
}
