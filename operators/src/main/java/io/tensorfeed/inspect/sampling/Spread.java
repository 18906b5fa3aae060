package io.tensorfeed.inspect.sampling;

/**
 * Points of which any first few are spread evenly over a rectangle, and which follow no grid that a picture could hide
 * in: multiples of irrational numbers, in 32-bit fractions.
 */
public final class Spread {
    /** The square root of two, less one. */
    private static final int ACROSS = 0x6A09E667;

    /** The golden ratio, less one. */
    private static final int DOWN = 0x9E3779B9;

    private Spread() {}

    /**
     * How many of a plane's rows the checks on every frame read. Their cost is all in cache misses, and spots in one
     * row at least share their pages.
     */
    public static int sampledRows(int plane) {
        return plane == 0 ? 32 : 4;
    }

    /** The column of a point, below {@code count}. */
    public static int across(int point, int count) {
        return scale(point * ACROSS, count);
    }

    /** The row of a point, below {@code count}. */
    public static int down(int point, int count) {
        return scale(point * DOWN, count);
    }

    private static int scale(int fraction, int count) {
        return (int) ((Integer.toUnsignedLong(fraction ^ Integer.MIN_VALUE) * count) >>> Integer.SIZE);
    }
}
