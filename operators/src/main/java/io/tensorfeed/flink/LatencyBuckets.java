package io.tensorfeed.flink;

import java.time.Duration;
import org.apache.flink.metrics.Counter;
import org.apache.flink.metrics.MetricGroup;

/**
 * A histogram made of counters, as Prometheus has them. Flink's own would be reported as each subtask's quantiles, which
 * cannot be added up. The bounds are whole and the last is "Inf", since the reporter rewrites a '.' or '+' in a label.
 */
final class LatencyBuckets {
    private static final long[] BOUNDS = {5, 10, 25, 50, 100, 250, 500, 1000, 2500, 5000, 10_000, 30_000, 60_000};

    /** A camera whose clock says 1970 must not overflow the sum. */
    private static final long LONGEST = Duration.ofDays(1).toMillis();

    private final Counter[] buckets = new Counter[BOUNDS.length + 1];
    private final Counter sum;

    LatencyBuckets(MetricGroup group) {
        for (int index = 0; index < buckets.length; index++) {
            String bound = index < BOUNDS.length ? String.valueOf(BOUNDS[index]) : "Inf";
            buckets[index] = group.addGroup("le", bound).counter("latencyMillis");
        }
        sum = group.counter("latencyMillisSum");
    }

    void add(long millis) {
        sum.inc(Math.max(0, Math.min(millis, LONGEST)));
        buckets[BOUNDS.length].inc();
        for (int index = BOUNDS.length - 1; index >= 0 && millis <= BOUNDS[index]; index--) {
            buckets[index].inc();
        }
    }
}
