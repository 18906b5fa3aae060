package io.tensorfeed.cli.bench;

/** The kinds of row that can be chosen. */
enum Group {
    TENSORFEED(true),
    NAIVE(true),
    PYTORCH(true),
    NPP(true),
    /** Pillow too. */
    OPENCV(false),
    /** Our own CPU backend. */
    CPU(false),
    LIMITS(false),
    KAFKA(false);

    final boolean needsGpu;

    Group(boolean needsGpu) {
        this.needsGpu = needsGpu;
    }
}
