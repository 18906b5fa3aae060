package io.tensorfeed.cli.convert;

import com.fasterxml.jackson.core.JsonGenerator;
import io.tensorfeed.schemas.Finding;
import io.tensorfeed.schemas.FrameEvent;
import io.tensorfeed.schemas.TensorSummary;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Writes an event as plain JSON, with every field of its schema, and a {@code file} for each tensor. */
final class EventJson {
    private final JsonGenerator json;

    EventJson(JsonGenerator json) {
        this.json = json;
    }

    void write(FrameEvent event, List<String> files) throws IOException {
        json.writeStartObject();
        field("kind", event.kind());
        field("streamId", event.streamId());
        field("sequence", event.sequence());
        field("generation", event.generation());
        field("captureTimeMicros", event.captureTimeMicros());
        map("attributes", event.attributes());
        // A source is a Kafka record, and a frame list has none.
        field("source", null);
        field("status", event.status());
        json.writeArrayFieldStart("findings");
        for (Finding finding : event.findings()) {
            write(finding);
        }
        json.writeEndArray();
        json.writeArrayFieldStart("tensors");
        for (int i = 0; i < files.size(); i++) {
            write(event.tensors().get(i), files.get(i));
        }
        json.writeEndArray();
        field("backend", event.backend());
        field("device", event.device());
        field("decoder", event.decoder());
        map("timings", event.timings());
        json.writeEndObject();
    }

    private void write(Finding finding) throws IOException {
        json.writeStartObject();
        field("code", finding.code());
        field("severity", finding.severity());
        field("message", finding.message());
        field("recipe", finding.recipe());
        field("region", finding.region());
        field("plane", finding.plane());
        field("expected", finding.expected());
        field("actual", finding.actual());
        json.writeEndObject();
    }

    private void write(TensorSummary tensor, String file) throws IOException {
        json.writeStartObject();
        field("recipe", tensor.recipe());
        field("region", tensor.region());
        field("dtype", tensor.dtype());
        field("layout", tensor.layout());
        json.writeArrayFieldStart("shape");
        for (int side : tensor.shape()) {
            json.writeNumber(side);
        }
        json.writeEndArray();
        field("scaleX", tensor.scaleX());
        field("scaleY", tensor.scaleY());
        field("offsetX", tensor.offsetX());
        field("offsetY", tensor.offsetY());
        field("file", file);
        json.writeEndObject();
    }

    private void map(String name, Map<String, ?> entries) throws IOException {
        json.writeObjectFieldStart(name);
        for (var entry : entries.entrySet()) {
            field(entry.getKey(), entry.getValue());
        }
        json.writeEndObject();
    }

    /** Takes a string, a number or null. */
    private void field(String name, @Nullable Object value) throws IOException {
        json.writeObjectField(name, value);
    }
}
