package io.tensorfeed.cli.chaos;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.function.ToLongFunction;
import java.util.stream.IntStream;

/**
 * Finds what keeps growing in a run's samples. Pools grow to fit during the first third. The last third's median may
 * then not pass the second's peak.
 */
final class Growth<S> {
    private final List<S> samples;
    private final List<String> growing = new ArrayList<>();

    Growth(List<S> samples) {
        this.samples = samples;
    }

    Growth<S> judge(String what, ToLongFunction<S> value, long slack) {
        List<long[]> thirds = IntStream.range(0, 3)
                .mapToObj(third -> samples.subList(third * samples.size() / 3, (third + 1) * samples.size() / 3))
                .map(part -> part.stream().mapToLong(value).sorted().toArray())
                .toList();
        System.out.println(what + ", least to most in each third: "
                + thirds.stream()
                        .map(sorted -> sorted[0] + " to " + sorted[sorted.length - 1])
                        .toList());
        long[] second = thirds.get(1);
        long[] last = thirds.get(2);
        if (last[last.length / 2] > second[second.length - 1] + slack) {
            growing.add(what);
        }
        return this;
    }

    void requireNone() {
        assertThat(growing).as("what grows").isEmpty();
    }
}
