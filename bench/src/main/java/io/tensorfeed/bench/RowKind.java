package io.tensorfeed.bench;

/** The kinds of row that can be chosen. */
enum RowKind {
    TENSORFEED(true),
    NAIVE(true),
    PYTORCH(true),
    NPP(true),
    /** OpenCV, and Pillow where the recipe reproduces that. */
    OPENCV(false),
    /** Our own CPU backend. */
    CPU(false),
    LIMITS(false),
    KAFKA(false);

    final boolean needsGpu;

    RowKind(boolean needsGpu) {
        this.needsGpu = needsGpu;
    }
}
