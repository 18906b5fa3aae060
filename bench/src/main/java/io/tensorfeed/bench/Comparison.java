package io.tensorfeed.bench;

import io.tensorfeed.cuda.driver.Resources;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.Callable;
import org.apache.commons.lang3.function.FailableConsumer;
import org.jspecify.annotations.Nullable;

/** Times a workload's contenders in turns, so that noise on the machine hits all alike. A failure stops only one. */
final class Comparison implements AutoCloseable {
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

        void attempt(FailableConsumer<Contender, Exception> step) {
            try {
                if (contender != null && problem == null) {
                    step.accept(contender);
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

    void enter(String name, int threads, Callable<Contender> opener) {
        Entry entry = new Entry(name, threads);
        entries.add(entry);
        try {
            entry.contender = open.add(opener.call());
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
        if (entry.problem != null) {
            return Row.without(workload, entry.name, entry.threads, entry.problem);
        }
        double levelsOff = Objects.requireNonNull(entry.contender).levelsOff();
        return Row.of(workload, entry.name, entry.threads, entry.samples, levelsOff, Double.NaN);
    }
}
