package io.tensorfeed.plan;

/** How taps are applied. The kernels know these by ordinal. */
public enum Arithmetic {
    /** OpenCV's two taps of 11 bits, with its shifts. A first tap of full weight copies a pixel exactly. */
    OPENCV,
    /** Pillow's taps of 22 bits, rounded to 8 bits after each pass. */
    PILLOW,
    /** Floats, summed in the taps' order, with no rounding between the passes. */
    FLOAT
}
