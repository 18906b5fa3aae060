package io.tensorfeed.cli.status;

import io.tensorfeed.schemas.status.Status;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BinaryOperator;
import org.jspecify.annotations.Nullable;

/** An hour of one figure, in a fixed size. Values may come in any order. */
final class Series {
    static final long STEP_MILLIS = Status.PERIOD.toMillis();
    static final long SPAN_MILLIS = Duration.ofHours(1).toMillis();
    private static final int STEPS = (int) (SPAN_MILLIS / STEP_MILLIS);

    private final float[] ring = new float[STEPS];
    private long newestStep = -STEPS;

    void put(long millis, double value) {
        long step = millis / STEP_MILLIS;
        for (long fresh = Math.max(newestStep + 1, step - STEPS + 1); fresh <= step; fresh++) {
            ring[Math.floorMod(fresh, STEPS)] = Float.NaN;
        }
        newestStep = Math.max(newestStep, step);
        if (step > newestStep - STEPS) {
            ring[Math.floorMod(step, STEPS)] = (float) value;
        }
    }

    private float at(long step) {
        return step > newestStep || step <= newestStep - STEPS ? Float.NaN : ring[Math.floorMod(step, STEPS)];
    }

    /** Several series as one line, from the first value of the hour that ends with the newest. */
    static Line combine(List<Series> all, BinaryOperator<Float> how) {
        long end = all.stream().mapToLong(series -> series.newestStep).max().orElse(0);
        List<@Nullable Float> values = new ArrayList<>();
        for (long step = end - STEPS + 1; step <= end; step++) {
            Float value = null;
            for (Series series : all) {
                // Statuses do not keep exact time, so one empty step is no gap.
                float own = Float.isNaN(series.at(step)) ? series.at(step - 1) : series.at(step);
                if (!Float.isNaN(own)) {
                    value = value == null ? own : how.apply(value, own);
                }
            }
            if (value != null || !values.isEmpty()) {
                values.add(value);
            }
        }
        return new Line((end + 1 - values.size()) * STEP_MILLIS, STEP_MILLIS, values);
    }

    /** Values at even steps, with null where no status came. */
    record Line(long startMillis, long stepMillis, List<@Nullable Float> values) {}
}
