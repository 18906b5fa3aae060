package io.tensorfeed.bench;

import io.tensorfeed.job.config.Delivery;
import io.tensorfeed.settings.Spelling;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Divides Tensorfeed's rates by those of its peers and limits, wherever both rows were run. */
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
        Predicate<Row> one = named(ContenderList.OURS).and(threads(1));
        Predicate<Row> peers = row -> ContenderList.isPeer(row.contender());
        add("one slot against naive", one, named(ContenderList.NAIVE).and(threads(1)));
        add("one slot against the best peer on one thread", one, peers.and(threads(1)));
        add("the operator against the best peer on one thread", named(ContenderList.OPERATOR), peers.and(threads(1)));
        add(
                "the operator and encoding against the same",
                named(ContenderList.OPERATOR_ENCODING),
                peers.and(threads(1)));
        if (slots > 1) {
            add(
                    slots + " slots against the best peer on as many threads",
                    named(ContenderList.OURS).and(threads(slots)),
                    peers.and(threads(slots)));
        }
        add("the best number of slots against nvJPEG alone", named(ContenderList.OURS), named(ContenderList.NVJPEG));
        add("the best number of slots against NVDEC alone", named(ContenderList.OURS), named(ContenderList.NVDEC));
        add("one slot to clip against NVDEC alone", named(ContenderList.TO_CLIP), named(ContenderList.NVDEC));
        add("the depth against depth 1", one, named(ContenderList.DEPTH_1));
        add("pinned: overlapped against serial", named(ContenderList.OVERLAPPED), named(ContenderList.SERIAL));
        add("pinned: overlapped against the bus", named(ContenderList.OVERLAPPED), named(ContenderList.BUS));
        Predicate<Row> cpu = named(ContenderList.CPU);
        Predicate<Row> software = named(ContenderList.SOFTWARE_VIDEO);
        add(
                "the CPU backend on one core",
                cpu,
                named(ContenderList.OPENCV).or(named(ContenderList.PILLOW)).and(threads(1)));
        add("the CPU backend on all cores", cpu, software);
        if (workload.isVideo()) {
            add("the best number of slots against software on all cores", named(ContenderList.OURS), software.or(cpu));
        }
        for (Delivery delivery : Delivery.values()) {
            Predicate<Row> job = named(KafkaRows.job(delivery));
            for (String other : List.of(
                    KafkaRows.passThrough(delivery),
                    ContenderList.OPENCV_DECODE,
                    ContenderList.NVJPEG,
                    ContenderList.NVDEC,
                    ContenderList.MODEL_ALONE)) {
                add("Kafka to Kafka, " + Spelling.of(delivery), job, named(other));
            }
        }
        add("the model in the job", named(KafkaRows.job(Delivery.AT_LEAST_ONCE)), named(KafkaRows.CONSUMER));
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
