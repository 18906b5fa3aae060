package io.tensorfeed.inspect.sampling;

/**
 * Chooses where to sample a picture. However few points are taken, they cover it evenly, and they follow no grid that
 * a regular pattern could match. Point n is at the fractional parts of n times two irrational numbers.
 */
public final class Spread {
    /** The square root of two, less one. */
    private static final int ACROSS = 0x6A09E667;

    /** The golden ratio, less one. */
    private static final int DOWN = 0x9E3779B9;

    private Spread() {}

    /**
     * How many rows of a plane are sampled by the checks that run on every frame. Their cost is cache misses, and
     * several spots in one row are cheaper than as many rows.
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
