package io.tensorfeed.cli.demo;

import io.tensorfeed.schemas.Finding;
import io.tensorfeed.schemas.FrameEvent;
import io.tensorfeed.schemas.Prediction;
import io.tensorfeed.schemas.Source;
import io.tensorfeed.schemas.Tensor;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Checks that each record that was sent gets one event, in its stream's order, with the right status. */
final class DeliveryCheck {
    private final Map<Source, DemoRecord> sent;
    private final String backend;
    private final Map<Source, FrameEvent> events = new LinkedHashMap<>();
    private final Set<Source> tensors = new HashSet<>();
    private final Set<Source> predictions = new HashSet<>();
    private final Map<String, Long> lastPrediction = new HashMap<>();
    private final Map<String, Long> lastEvent = new HashMap<>();
    private final Map<String, Long> lastTensor = new HashMap<>();
    private final List<String> problems = new ArrayList<>();

    /** {@code backend} is the one that every event must name. */
    DeliveryCheck(Map<Source, DemoRecord> sent, String backend) {
        this.sent = sent;
        this.backend = backend;
    }

    void add(FrameEvent event) {
        if (event.kind().equals(FrameEvent.KIND_STREAM)) {
            return;
        }
        DemoRecord shot = sent.get(event.source());
        if (shot == null) {
            problems.add("an event came for " + event.source() + ", which was not sent");
            return;
        }
        if (events.putIfAbsent(event.source(), event) != null) {
            fail(shot, "it has a second event");
        }
        // The event of an unreadable record has no stream id, and so no key and no order.
        if (shot.fault() != ProducerFault.JSON_FOR_AVRO) {
            follow(shot, "event", event.streamId(), event.sequence(), lastEvent);
        }
        String verdict = event.status() + " "
                + event.findings().stream().map(Finding::code).toList() + " with "
                + event.tensors().size() + " output(s) on " + event.backend();
        String expected = (shot.fault() == null
                        ? FrameEvent.ACCEPTED + " [] with 2"
                        : FrameEvent.REJECTED + " [" + shot.fault().code + "] with 0")
                + " output(s) on " + backend;
        if (!verdict.equals(expected)) {
            fail(shot, "it is " + verdict + ", not " + expected);
        }
    }

    /** Returns the record that the tensor was made from, unless that record should have no tensor. */
    Optional<DemoRecord> add(Tensor tensor) {
        Optional<DemoRecord> shot = claim("tensor", tensor.source(), tensors);
        shot.ifPresent(its -> follow(its, "tensor", tensor.streamId(), tensor.sequence(), lastTensor));
        return shot;
    }

    /** As {@link #add(Tensor)}. */
    Optional<DemoRecord> add(Prediction prediction) {
        Optional<DemoRecord> shot = claim("prediction", prediction.source(), predictions);
        shot.ifPresent(its -> follow(its, "prediction", prediction.streamId(), prediction.sequence(), lastPrediction));
        return shot;
    }

    private Optional<DemoRecord> claim(String what, @Nullable Source source, Set<Source> seen) {
        DemoRecord shot = sent.get(source);
        if (shot == null || shot.fault() != null) {
            problems.add("a " + what + " came for " + source + ", which is no sound frame");
            return Optional.empty();
        }
        if (!seen.add(source)) {
            fail(shot, "it has a second " + what);
        }
        return Optional.of(shot);
    }

    private void follow(
            DemoRecord shot, String what, @Nullable String streamId, @Nullable Long sequence, Map<String, Long> last) {
        if (!shot.camera().streamId().equals(streamId) || !Objects.equals(sequence, shot.sequence())) {
            fail(shot, "its " + what + " names " + streamId + " #" + sequence);
        }
        Long before = last.put(shot.camera().streamId(), shot.sequence());
        if (before != null && before > shot.sequence()) {
            fail(shot, "its " + what + " came after that of #" + before);
        }
    }

    void fail(DemoRecord shot, String problem) {
        problems.add(shot.name() + ": " + problem);
    }

    boolean hasAllEvents() {
        return events.size() == sent.size();
    }

    /** Whether every tensor that an event lists has come. */
    boolean hasListedTensors() {
        return hasListed(tensors);
    }

    boolean hasListedPredictions() {
        return hasListed(predictions);
    }

    private boolean hasListed(Set<Source> seen) {
        return events.entrySet().stream()
                .allMatch(entry -> entry.getValue().tensors().isEmpty() || seen.contains(entry.getKey()));
    }

    List<FrameEvent> events() {
        return List.copyOf(events.values());
    }

    int tensorCount() {
        return tensors.size();
    }

    int predictionCount() {
        return predictions.size();
    }

    DemoRecord shotOf(FrameEvent event) {
        return Objects.requireNonNull(sent.get(event.source()));
    }

    /** How many partitions had frames answered. With a partition for each slot, Flink gives each slot one. */
    long busyPartitions() {
        return events.keySet().stream().map(Source::partition).distinct().count();
    }

    /** All that is wrong, and all that is still missing. */
    List<String> problems() {
        List<String> all = new ArrayList<>(problems);
        sent.forEach((source, shot) -> {
            if (!events.containsKey(source)) {
                all.add(shot.name() + ": it has no event");
            }
            if (shot.fault() == null && !tensors.contains(source)) {
                all.add(shot.name() + ": it has no tensor");
            }
            if (shot.fault() == null && !predictions.contains(source)) {
                all.add(shot.name() + ": it has no prediction");
            }
        });
        return all;
    }
}
