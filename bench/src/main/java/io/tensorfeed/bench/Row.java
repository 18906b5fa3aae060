package io.tensorfeed.bench;

import java.util.List;
import java.util.Objects;
import java.util.function.ToDoubleFunction;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.jspecify.annotations.Nullable;

/**
 * A line of the table. Figures are for one frame, and NaN where they were not measured.
 *
 * @param problem why the row has no figures; null if it has
 * @param failed whether the problem is a fault, and not only something that this machine lacks
 */
record Row(
        Workload workload,
        String contender,
        int threads,
        List<TimedRound> samples,
        double levelsOff,
        double p99Seconds,
        @Nullable String problem,
        boolean failed) {
    static Row of(
            Workload workload, String contender, int threads, List<TimedRound> samples, double levelsOff, double p99) {
        return new Row(workload, contender, threads, samples, levelsOff, p99, null, false);
    }

    static Row without(Workload workload, String contender, int threads, Exception why) {
        String problem = Objects.requireNonNullElse(why.getMessage(), why.toString())
                        .lines()
                        .findFirst()
                        .orElse("")
                + (why.getCause() == null ? "" : ": " + ExceptionUtils.getRootCause(why));
        boolean failed = !(why instanceof Contender.MissingException);
        return new Row(workload, contender, threads, List.of(), Double.NaN, Double.NaN, problem, failed);
    }

    double rate() {
        return TimedRound.median(samples.stream().mapToDouble(TimedRound::rate));
    }

    double leastRate() {
        return samples.stream().mapToDouble(TimedRound::rate).min().orElse(Double.NaN);
    }

    double mostRate() {
        return samples.stream().mapToDouble(TimedRound::rate).max().orElse(Double.NaN);
    }

    double latencySeconds() {
        return TimedRound.median(samples.stream().mapToDouble(TimedRound::latencySeconds));
    }

    double total(ToDoubleFunction<TimedRound> figure) {
        return samples.stream().mapToDouble(figure).sum();
    }

    double perFrame(ToDoubleFunction<TimedRound> figure) {
        return total(figure) / total(TimedRound::frames);
    }
}
