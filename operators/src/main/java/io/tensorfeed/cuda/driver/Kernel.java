package io.tensorfeed.cuda.driver;

/** The kernels. Each takes a buffer, and the offset in it of its work. */
public enum Kernel {
    FUSED(8),
    ACROSS(8),
    DOWN(8),
    PAD(8),
    SCAN_FILTER(32);

    public static final int BLOCK_WIDTH = 32;

    private final int blockHeight;

    Kernel(int blockHeight) {
        this.blockHeight = blockHeight;
    }

    public int blockHeight() {
        return blockHeight;
    }
}
