package io.tensorfeed.bench;

import java.util.stream.DoubleStream;

/**
 * One timed round, in totals. What a contender does not measure is NaN.
 *
 * @param cpuSeconds of the whole process
 * @param garbageBytes allocated on the Java heap
 * @param allocations of native buffers
 * @param latencySeconds the median from a frame's going in to its tensor's coming out
 */
record TimedRound(
        double frames,
        double seconds,
        double cpuSeconds,
        double bytesUp,
        double bytesDown,
        double garbageBytes,
        double allocations,
        double latencySeconds) {
    double rate() {
        return frames / seconds;
    }

    static double median(DoubleStream values) {
        double[] sorted = values.sorted().toArray();
        return sorted.length == 0 ? Double.NaN : (sorted[(sorted.length - 1) / 2] + sorted[sorted.length / 2]) / 2;
    }

    static double percentile(DoubleStream values, double share) {
        double[] sorted = values.sorted().toArray();
        return sorted.length == 0 ? Double.NaN : sorted[Math.min(sorted.length - 1, (int) (sorted.length * share))];
    }

    /** The CPU time of this process so far. */
    static double cpuNow() {
        return ProcessHandle.current()
                .info()
                .totalCpuDuration()
                .map(time -> time.toNanos() / 1e9)
                .orElse(Double.NaN);
    }
}
