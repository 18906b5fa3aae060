package io.tensorfeed.cuda.driver;

/** A kernel to run on {@code count} items that start at {@code offset}, with at least width x height threads each. */
public record Launch(Kernel kernel, int offset, int count, int width, int height) {
    /** CUDA's limit on a grid's depth. */
    public static final int MAX_COUNT = 65_535;
}
