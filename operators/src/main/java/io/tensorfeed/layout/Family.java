package io.tensorfeed.layout;

/** What a format's samples mean. The kernels know these by ordinal. */
public enum Family {
    GRAY,
    RGB,
    /** Chroma is replicated. */
    YUV,
    BAYER,
    /** A JPEG's planes as a GPU decoder leaves them: chroma is interpolated as libjpeg does it. */
    JPEG_PLANES
}
