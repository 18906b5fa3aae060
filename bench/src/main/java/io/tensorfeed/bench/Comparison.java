package io.tensorfeed.bench;

import io.tensorfeed.cuda.driver.Resources;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Times a workload's contenders in turns, so that noise on the machine hits all alike. A failure stops only one. */
final class Comparison implements AutoCloseable {
    private interface Step {
        void take(Contender contender) throws Exception;
    }

    private static final class Entry {
        final String name;
        final int threads;
        final List<TimedRound> samples = new ArrayList<>();

        @Nullable
        Contender contender;

        @Nullable
        Exception problem;

        Entry(String name, int threads) {
            this.name = name;
            this.threads = threads;
        }

        void attempt(Step step) {
            try {
                if (contender != null && problem == null) {
                    step.take(contender);
                }
            } catch (Exception e) {
                problem = e;
            }
        }
    }

    private final Workload workload;
    private final List<Entry> entries = new ArrayList<>();
    private final Resources open = new Resources();

    Comparison(Workload workload) {
        this.workload = workload;
    }

    void enter(String name, int threads, Contender.Opener opener) {
        Entry entry = new Entry(name, threads);
        entries.add(entry);
        try {
            Contender contender = opener.open();
            open.add(contender::close);
            entry.contender = contender;
        } catch (Exception e) {
            entry.problem = e;
        }
    }

    List<Row> run(double seconds, int rounds) {
        // Contenders with more threads warm up first: they get the shared code compiled sooner.
        entries.stream()
                .sorted(Comparator.comparingInt(entry -> -entry.threads))
                .forEach(entry -> entry.attempt(contender -> contender.warmUp(seconds)));
        for (int round = 0; round < rounds; round++) {
            entries.forEach(entry -> entry.attempt(contender -> entry.samples.add(contender.run(seconds))));
        }
        return entries.stream().map(this::row).toList();
    }

    @Override
    public void close() {
        open.close();
    }

    private Row row(Entry entry) {
        return entry.problem != null
                ? Row.without(workload, entry.name, entry.threads, entry.problem)
                : Row.of(
                        workload,
                        entry.name,
                        entry.threads,
                        entry.samples,
                        Objects.requireNonNull(entry.contender).levelsOff());
    }
}
