package io.tensorfeed.inspect;

/**
 * Points of which any first few are spread evenly over a rectangle, and which follow no grid that a picture could hide
 * in: Roberts' R2 sequence, in 32-bit fractions.
 */
final class Spread {
    private static final int ACROSS = 0xC13FA9A9;
    private static final int DOWN = 0x91E10DA5;

    private Spread() {}

    /** The column of a point, below {@code count}. */
    static int across(int point, int count) {
        return scale(point * ACROSS, count);
    }

    /** The row of a point, below {@code count}. */
    static int down(int point, int count) {
        return scale(point * DOWN, count);
    }

    private static int scale(int fraction, int count) {
        return (int) (Integer.toUnsignedLong(fraction ^ Integer.MIN_VALUE) * count >>> Integer.SIZE);
    }
}
