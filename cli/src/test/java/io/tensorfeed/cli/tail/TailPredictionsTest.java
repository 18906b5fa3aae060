package io.tensorfeed.cli.tail;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.tensorfeed.job.config.ConfigLoader;
import io.tensorfeed.job.config.JobConfig;
import io.tensorfeed.schemas.ByteSlice;
import io.tensorfeed.schemas.Detection;
import io.tensorfeed.schemas.ModelOutput;
import io.tensorfeed.schemas.Prediction;
import io.tensorfeed.schemas.PredictionCodec;
import io.tensorfeed.schemas.Tensor;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.ZoneOffset;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import org.apache.avro.Schema;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import picocli.CommandLine;

class TailPredictionsTest {
    private static final Detection PERSON = new Detection(10.2f, 20, 30, 40.6f, .912f, 0, "per\nson");
    private static final Detection NAMELESS = new Detection(1, 2, 3, 4, .5f, 7, null);
    private static final ModelOutput EMBEDS = new ModelOutput("embeds", "uint8", List.of(2), ByteSlice.of(new byte[2]));

    @TempDir
    Path directory;

    private static Prediction prediction(List<Detection> detections, ModelOutput... outputs) {
        return new Prediction(
                "dock-1",
                7,
                0,
                0L,
                Map.of(),
                null,
                0,
                1,
                "people",
                "",
                null,
                null,
                64,
                64,
                null,
                0,
                false,
                1,
                1,
                0,
                0,
                List.of(),
                detections,
                List.of(outputs));
    }

    @Test
    void aPredictionIsOneLineWithItsBestBoxes() throws Exception {
        RecordFormatter lines = new RecordFormatter(false, ZoneOffset.UTC);

        assertThat(lines.of(prediction(List.of(PERSON, NAMELESS), EMBEDS)))
                .isEqualTo("00:00:00.000  dock-1 #7  people  \"per\\u000ason\" 0.91 30x41 at 10,20"
                        + "  class 7 0.50 3x4 at 1,2  embeds uint8 2");
        assertThat(lines.of(prediction(Collections.nCopies(8, NAMELESS)))).endsWith("  and 3 more");
        assertThat(lines.of(prediction(List.of()))).endsWith("people  nothing found");
    }

    @Test
    void jsonHasTheSchemasFieldsButNoData() throws Exception {
        String line = new RecordFormatter(true, ZoneOffset.UTC).of(prediction(List.of(NAMELESS), EMBEDS));
        JsonNode json = new ObjectMapper().readTree(line);

        assertThat(json.fieldNames())
                .toIterable()
                .containsExactlyElementsOf(PredictionCodec.schema().getFields().stream()
                        .map(Schema.Field::name)
                        .toList());
        assertThat(json.at("/detections/0/classId").asInt()).isEqualTo(7);
        assertThat(json.at("/outputs/0").fieldNames()).toIterable().containsExactly("name", "dtype", "shape");
    }

    @ParameterizedTest
    @CsvSource({
        "--predictions, found looks",
        "--predictions --recipe=looks, looks",
        "--predictions --recipe=looks --recipe=other, looks found",
        "--tensors, small",
        "--json, predictions"
    })
    void eachKindOfRecordIsReadFromItsOwnTopics(String args, String topics) throws Exception {
        Files.createFile(directory.resolve("a.onnx"));
        JobConfig config = ConfigLoader.parse("""
                topics: {predictions: found, events: predictions}
                recipes:
                  people: {preset: yolo, model: a.onnx}
                  looks: {preset: clip, model: a.onnx, topic: looks}
                  small: {preset: vit, topic: small}
                """, directory, Map.of());

        assertThat(CommandLine.populateCommand(new TailCommand(), args.split(" "))
                        .configuredTopics(config))
                .containsExactly(topics.split(" "));
    }

    @Test
    void aJpegIsSavedAsItIs() throws Exception {
        byte[] file = {-1, -40, -1, -39};
        Tensor tensor = new Tensor(
                "a",
                7,
                0,
                null,
                Map.of(),
                null,
                0,
                1,
                "view",
                "",
                null,
                null,
                "uint8",
                "hwc",
                List.of(8, 8, 3),
                "rgb",
                1,
                List.of(),
                List.of(),
                8,
                8,
                null,
                0,
                false,
                1,
                1,
                0,
                0,
                List.of(),
                "jpeg",
                ByteSlice.of(file));

        assertThat(new TensorFiles(directory, false).save(tensor))
                .hasFileName("a-0-000007-0-view.jpg")
                .hasBinaryContent(file);
    }
}
