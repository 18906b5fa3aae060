package io.tensorfeed.cli.bench;

import io.tensorfeed.cuda.driver.Resources;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Times one workload's contenders in turns, so that a slow spell hits them all. One that fails stops no other. */
final class Race implements AutoCloseable {
    private interface Step {
        void take(Contender contender) throws Exception;
    }

    private static final class Entry {
        final String name;
        final int threads;
        final List<Sample> samples = new ArrayList<>();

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

    Race(Workload workload) {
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
        // Those with the most threads first, since they get the code that all share compiled soonest.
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
