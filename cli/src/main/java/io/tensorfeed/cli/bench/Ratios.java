package io.tensorfeed.cli.bench;

import io.tensorfeed.job.config.Delivery;
import io.tensorfeed.settings.Spelling;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** The comparisons that the rows allow. One whose rows were not run is left out. */
final class Ratios {
    /** Ours over theirs, in frames a second. */
    record Ratio(Workload workload, String measure, String against, double value) {}

    private final List<Row> rows;
    private final Workload workload;
    private final List<Ratio> ratios = new ArrayList<>();

    private Ratios(List<Row> rows, Workload workload) {
        this.rows = rows.stream()
                .filter(row -> row.workload() == workload && row.problem() == null)
                .toList();
        this.workload = workload;
    }

    static List<Ratio> of(List<Row> rows, int slots) {
        return Stream.of(Workload.values())
                .flatMap(workload -> new Ratios(rows, workload).all(slots).stream())
                .toList();
    }

    private List<Ratio> all(int slots) {
        Predicate<Row> one = named(Field.OURS).and(threads(1));
        Predicate<Row> peers = row -> Field.PEERS.contains(row.contender());
        add("one slot against naive", one, named(Field.NAIVE).and(threads(1)));
        add("one slot against the best peer on one thread", one, peers.and(threads(1)));
        if (slots > 1) {
            add(
                    slots + " slots against the best peer on as many threads",
                    named(Field.OURS).and(threads(slots)),
                    peers.and(threads(slots)));
        }
        add("the best number of slots against nvJPEG alone", named(Field.OURS), named(Field.NVJPEG));
        add("the depth against depth 1", one, named(Field.DEPTH_1));
        add("pinned: overlapped against serial", named(Field.OVERLAPPED), named(Field.SERIAL));
        add("pinned: overlapped against the bus", named(Field.OVERLAPPED), named(Field.BUS));
        add(
                "the CPU backend against OpenCV on one core",
                named(Field.CPU),
                named(Field.OPENCV).and(threads(1)));
        for (Delivery delivery : Delivery.values()) {
            Predicate<Row> job = named(KafkaRows.job(delivery));
            add("Kafka to Kafka, " + Spelling.of(delivery), job, named(KafkaRows.passThrough(delivery)));
            add("Kafka to Kafka, " + Spelling.of(delivery), job, named(Field.OPENCV_DECODE));
        }
        add("segments against whole records", named(KafkaRows.SEGMENTS), named(KafkaRows.job(Delivery.AT_LEAST_ONCE)));
        return ratios;
    }

    private void add(String measure, Predicate<Row> ours, Predicate<Row> theirs) {
        best(ours)
                .ifPresent(our -> best(theirs)
                        .ifPresent(their -> ratios.add(
                                new Ratio(workload, measure, their.contender(), our.rate() / their.rate()))));
    }

    private Optional<Row> best(Predicate<Row> wanted) {
        return rows.stream().filter(wanted).max(Comparator.comparingDouble(Row::rate));
    }

    private static Predicate<Row> named(String contender) {
        return row -> row.contender().equals(contender);
    }

    private static Predicate<Row> threads(int count) {
        return row -> row.threads() == count;
    }
}
