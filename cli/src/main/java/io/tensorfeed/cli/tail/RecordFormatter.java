package io.tensorfeed.cli.tail;

import static io.tensorfeed.cli.terminal.TerminalText.visible;
import static io.tensorfeed.cli.terminal.TerminalText.word;

import com.fasterxml.jackson.core.JsonProcessingException;
import io.tensorfeed.cli.json.RecordJson;
import io.tensorfeed.schemas.Detection;
import io.tensorfeed.schemas.Finding;
import io.tensorfeed.schemas.FrameEvent;
import io.tensorfeed.schemas.Prediction;
import io.tensorfeed.schemas.Source;
import io.tensorfeed.schemas.Tensor;
import io.tensorfeed.schemas.TensorSummary;
import java.nio.file.Path;
import java.time.Instant;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.time.temporal.ChronoUnit;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.StringJoiner;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Puts a record on one line, for a person or as JSON. Whatever a record holds stays on that line, as text. */
final class RecordFormatter {
    private static final int MAX_BOXES = 5;

    private final boolean json;
    private final DateTimeFormatter clock;

    RecordFormatter(boolean json, ZoneId zone) {
        this.json = json;
        this.clock = DateTimeFormatter.ofPattern("HH:mm:ss.SSS", Locale.ROOT).withZone(zone);
    }

    String of(FrameEvent event) throws JsonProcessingException {
        if (json) {
            return RecordJson.ofEvent(event, List.of());
        }
        boolean frame = event.kind().equals(FrameEvent.KIND_FRAME);
        boolean ofJob = !frame && event.streamId() == null;
        StringJoiner line =
                start(event.captureTimeMicros(), ofJob ? "job" : event.streamId(), frame ? event.sequence() : null);
        if (!ofJob) {
            line.add(word(frame ? event.status() : event.kind()));
        }
        Source source = event.source();
        if (source != null && event.status().equals(FrameEvent.REJECTED)) {
            line.add("at " + word(source.topic()) + ":" + source.partition() + ":" + source.offset());
        }
        Map<String, Integer> counts = new LinkedHashMap<>();
        event.tensors().forEach(tensor -> counts.merge(describe(tensor), 1, Integer::sum));
        counts.forEach((tensor, count) -> line.add(count == 1 ? tensor : tensor + " (" + count + ")"));
        for (Finding finding : event.findings()) {
            line.add(word(finding.code()) + ": " + visible(finding.message()));
        }
        return line.toString();
    }

    /** {@code file} is where the tensor was saved, if it was. */
    String of(Tensor tensor, @Nullable Path file) throws JsonProcessingException {
        if (json) {
            return RecordJson.withFile(tensor, file == null ? null : file.toString());
        }
        StringJoiner line = start(tensor.captureTimeMicros(), tensor.streamId(), tensor.sequence());
        line.add(describe(tensor.summary()));
        addRegion(line, tensor.region(), tensor.regionId());
        tensor.warnings().forEach(code -> line.add(word(code)));
        return (file == null ? line : line.add(visible(file.toString()))).toString();
    }

    /** A person gets only the best boxes, and the number of the others. */
    String of(Prediction prediction) throws JsonProcessingException {
        if (json) {
            return RecordJson.withFile(prediction, null);
        }
        StringJoiner line = start(prediction.captureTimeMicros(), prediction.streamId(), prediction.sequence());
        line.add(word(prediction.recipe()));
        addRegion(line, prediction.region(), prediction.regionId());
        List<Detection> boxes = prediction.detections();
        boxes.stream().limit(MAX_BOXES).forEach(box -> line.add(describe(box)));
        if (boxes.size() > MAX_BOXES) {
            line.add("and " + (boxes.size() - MAX_BOXES) + " more");
        } else if (boxes.isEmpty() && prediction.outputs().isEmpty()) {
            line.add("nothing found");
        }
        prediction.outputs().forEach(output -> line.add(describe(output.name(), output.dtype(), output.shape())));
        prediction.warnings().forEach(code -> line.add(word(code)));
        return line.toString();
    }

    private static void addRegion(StringJoiner line, @Nullable Integer region, @Nullable String id) {
        if (region != null) {
            line.add("region " + (id == null ? region : word(id)));
        }
    }

    private StringJoiner start(@Nullable Long micros, @Nullable String streamId, @Nullable Long sequence) {
        return new StringJoiner("  ")
                .add(micros == null ? "--:--:--.---" : clock.format(Instant.EPOCH.plus(micros, ChronoUnit.MICROS)))
                .add((streamId == null ? "?" : word(streamId)) + (sequence == null ? "" : " #" + sequence));
    }

    private static String describe(TensorSummary tensor) {
        return tensor.layout().equals(Prediction.LAYOUT)
                ? word(tensor.recipe()) + " " + Prediction.LAYOUT
                : describe(tensor.recipe(), tensor.dtype(), tensor.shape());
    }

    private static String describe(String name, String dtype, List<Integer> shape) {
        return (word(name) + " " + word(dtype) + " "
                        + shape.stream().map(String::valueOf).collect(Collectors.joining("x")))
                .strip();
    }

    private static String describe(Detection box) {
        String label = box.label();
        return String.format(
                Locale.ROOT,
                "%s %.2f %.0fx%.0f at %.0f,%.0f",
                label == null ? "class " + box.classId() : word(label),
                box.score(),
                box.width(),
                box.height(),
                box.x(),
                box.y());
    }
}
