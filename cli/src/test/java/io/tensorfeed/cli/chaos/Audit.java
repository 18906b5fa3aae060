package io.tensorfeed.cli.chaos;

import io.tensorfeed.schemas.Finding;
import io.tensorfeed.schemas.FindingCode;
import io.tensorfeed.schemas.FrameEvent;
import io.tensorfeed.schemas.Prediction;
import io.tensorfeed.schemas.Source;
import io.tensorfeed.schemas.Tensor;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/** Holds the output against what was sent. Give it each topic's records in their partitions' order. */
final class Audit {
    private static final Set<String> CONTINUITY = Set.of("SEQUENCE_GAP", "SEQUENCE_REPEAT", "STALE_GENERATION");

    /** A tensor or a prediction, or with the index {@link #EVENT} a frame's event. */
    private record Output(Source source, int index) {
        static final int EVENT = -1;
    }

    private final Map<Source, Sent> sent;
    private final boolean exactlyOnce;
    private final Set<Output> seen = new HashSet<>();
    private final Map<String, Output> newest = new HashMap<>();
    private final Map<String, List<String>> problems = new TreeMap<>();
    private final Map<String, Integer> decoders = new TreeMap<>();
    private final Map<String, Integer> predictions = new TreeMap<>();
    private int repeats;

    Audit(Map<Source, Sent> sent, boolean exactlyOnce) {
        this.sent = sent;
        this.exactlyOnce = exactlyOnce;
    }

    void event(FrameEvent event) {
        if (event.kind().equals(FrameEvent.KIND_STREAM)) {
            return;
        }
        Sent frame = arrive("event", new Output(event.source(), Output.EVENT));
        if (frame == null) {
            return;
        }
        List<String> errors = event.findings().stream()
                .filter(finding -> finding.severity().equals(Finding.ERROR))
                .map(Finding::code)
                .toList();
        boolean right = frame.error() == null
                ? event.status().equals(FrameEvent.ACCEPTED) && errors.isEmpty()
                : event.status().equals(FrameEvent.REJECTED)
                        && errors.equals(List.of(frame.error().name()));
        if (!right
                || !Objects.equals(event.sequence(), frame.sequence())
                || (frame.sequence() != null && !frame.streamId().equals(event.streamId()))
                || event.tensors().size() != frame.tensors().size()
                || !TestBackend.NAME.equals(event.backend())) {
            report("wrong event", event);
        }
        List<String> continuity = event.findings().stream()
                .map(Finding::code)
                .filter(CONTINUITY::contains)
                .toList();
        if (!continuity.isEmpty() && !(frame.gap() && continuity.equals(List.of(FindingCode.SEQUENCE_GAP.name())))) {
            report("false warning", continuity + " at " + event.source());
        } else if (continuity.isEmpty() && frame.gap()) {
            report("unnoticed gap", event.source());
        }
        if (event.decoder() != null) {
            decoders.merge(event.decoder(), 1, Integer::sum);
        }
    }

    void tensor(Tensor tensor) {
        Output output = new Output(tensor.source(), tensor.index());
        judge(
                "tensor",
                output,
                tensor.streamId(),
                tensor.sequence(),
                tensor.count(),
                expected -> expected.matches(tensor));
    }

    void prediction(Prediction prediction) {
        Output output = new Output(prediction.source(), prediction.index());
        judge(
                "prediction",
                output,
                prediction.streamId(),
                prediction.sequence(),
                prediction.count(),
                expected -> expected.matches(prediction));
        predictions.merge(prediction.recipe(), 1, Integer::sum);
    }

    private void judge(
            String kind, Output output, String streamId, long sequence, int count, Predicate<Expected> matches) {
        Sent frame = arrive(kind, output);
        if (frame != null
                && !(count == frame.tensors().size()
                        && output.index() < count
                        && streamId.equals(frame.streamId())
                        && Objects.equals(sequence, frame.sequence())
                        && matches.test(frame.tensors().get(output.index())))) {
            report("wrong " + kind, output);
        }
    }

    /** With at-least-once a crash may cut a tensor's segments short; the whole tensor then comes again. */
    void segments(Topics.Segments segments) {
        if (exactlyOnce && segments.broken() > 0) {
            report("broken-off segments", segments);
        }
    }

    private Sent arrive(String kind, Output output) {
        Sent frame = output.source() == null ? null : sent.get(output.source());
        if (frame == null) {
            report(kind + " of no frame", output);
        } else if (!seen.add(output)) {
            repeats++;
            if (exactlyOnce) {
                report("repeated " + kind, output);
            }
        } else if (frame.sequence() != null) {
            Output before = newest.put(kind + " " + frame.streamId(), output);
            if (before != null && !isBefore(before, output)) {
                report(kind + " out of order", output);
            }
        }
        return frame;
    }

    private boolean isBefore(Output first, Output second) {
        long apart = placeOf(first.source()) - placeOf(second.source());
        return apart < 0 || (apart == 0 && first.index() < second.index());
    }

    private long placeOf(Source source) {
        return Objects.requireNonNullElse(sent.get(source).place(), source.offset());
    }

    private void report(String problem, Object example) {
        problems.computeIfAbsent(problem, unused -> new ArrayList<>()).add(String.valueOf(example));
    }

    /** Call it once, after the last record. Each kind of problem has a line, with its count and an example. */
    List<String> verdict() {
        sent.forEach((source, frame) -> {
            for (int index = Output.EVENT; index < frame.tensors().size(); index++) {
                if (!seen.contains(new Output(source, index))) {
                    report(index == Output.EVENT ? "missing event" : "missing tensor", frame.streamId() + " " + source);
                }
            }
        });
        return problems.entrySet().stream()
                .map(entry -> entry.getKey() + ": " + entry.getValue().size() + ", such as "
                        + entry.getValue().get(0))
                .toList();
    }

    /** How many were read, by their recipe. */
    Map<String, Integer> predictions() {
        return predictions;
    }

    /** JPEG and video frames by their decoder. */
    Map<String, Integer> decoders() {
        return decoders;
    }

    @Override
    public String toString() {
        Map<Boolean, Long> bad = sent.values().stream()
                .collect(Collectors.partitioningBy(frame -> frame.error() != null, Collectors.counting()));
        long tensors = seen.stream().filter(output -> output.index() >= 0).count();
        return "%d frames sent (%d bad, %d after a gap); %d events, %d outputs, %d repeats; decoders %s; predictions %s"
                .formatted(
                        sent.size(),
                        bad.get(true),
                        sent.values().stream().filter(Sent::gap).count(),
                        seen.size() - tensors,
                        tensors,
                        repeats,
                        decoders,
                        predictions);
    }
}
