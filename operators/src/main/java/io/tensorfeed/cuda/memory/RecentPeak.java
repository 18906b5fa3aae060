package io.tensorfeed.cuda.memory;

/** The largest of the sizes that have been asked for lately. One outsized frame is forgotten in time. */
public final class RecentPeak {
    public static final int MEMORY = 2048;

    private long peak;
    private int smallerSince;

    /** Notes a size, and returns the peak with a quarter to spare. */
    long roomAfter(long size) {
        if (size >= peak - peak / 4) {
            peak = Math.max(peak, size);
            smallerSince = 0;
        } else if (++smallerSince > MEMORY) {
            peak = size;
            smallerSince = 0;
        }
        return peak + peak / 4;
    }
}
