package io.tensorfeed.bench;

/** The kinds of row that can be chosen. */
enum RowKind {
    TENSORFEED,
    NAIVE,
    PYTORCH,
    NPP,
    /** OpenCV, and Pillow where the recipe reproduces that. */
    OPENCV,
    /** Our own CPU backend. */
    CPU,
    LIMITS,
    KAFKA;

    boolean needsGpu() {
        return this == TENSORFEED || this == NAIVE || this == PYTORCH || this == NPP;
    }
}
