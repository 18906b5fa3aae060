package io.tensorfeed.cli.bench;

import java.util.List;
import java.util.Objects;
import java.util.function.ToDoubleFunction;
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
        List<Sample> samples,
        double levelsOff,
        double p99Seconds,
        @Nullable String problem,
        boolean failed) {

    static Row of(Workload workload, String contender, int threads, List<Sample> samples, double levelsOff) {
        return new Row(workload, contender, threads, samples, levelsOff, Double.NaN, null, false);
    }

    static Row without(Workload workload, String contender, int threads, Exception why) {
        String problem = Objects.requireNonNullElse(why.getMessage(), why.toString())
                        .lines()
                        .findFirst()
                        .orElse("")
                + (why.getCause() == null ? "" : ": " + why.getCause());
        return new Row(
                workload,
                contender,
                threads,
                List.of(),
                Double.NaN,
                Double.NaN,
                problem,
                !(why instanceof Contender.MissingException));
    }

    double rate() {
        return Sample.median(samples.stream().mapToDouble(Sample::rate));
    }

    double leastRate() {
        return samples.stream().mapToDouble(Sample::rate).min().orElse(Double.NaN);
    }

    double mostRate() {
        return samples.stream().mapToDouble(Sample::rate).max().orElse(Double.NaN);
    }

    double latencySeconds() {
        return Sample.median(samples.stream().mapToDouble(Sample::latencySeconds));
    }

    double total(ToDoubleFunction<Sample> figure) {
        return samples.stream().mapToDouble(figure).sum();
    }

    double perFrame(ToDoubleFunction<Sample> figure) {
        return total(figure) / total(Sample::frames);
    }
}
