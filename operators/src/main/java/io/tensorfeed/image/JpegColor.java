package io.tensorfeed.image;

/** What a JPEG's components are. */
public enum JpegColor {
    GRAY,
    YCBCR,
    RGB,
    CMYK,
    YCCK
}
