package io.tensorfeed.recipe;

/** The library and filter whose resize is reproduced. */
public enum Interpolation {
    OPENCV_NEAREST,
    OPENCV_LINEAR,
    OPENCV_AREA,
    PILLOW_BILINEAR,
    PILLOW_BICUBIC,
    PILLOW_LANCZOS
}
