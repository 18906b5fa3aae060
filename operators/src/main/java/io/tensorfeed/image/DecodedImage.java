package io.tensorfeed.image;

import io.tensorfeed.schemas.ByteSlice;

/** Tightly packed pixels, with a pixel's samples side by side. */
public record DecodedImage(Samples samples, ByteSlice data) {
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
