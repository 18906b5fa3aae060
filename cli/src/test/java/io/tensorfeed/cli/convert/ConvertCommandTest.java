package io.tensorfeed.cli.convert;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.tensorfeed.cli.Main;
import io.tensorfeed.schemas.FrameEventCodec;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.stream.Stream;
import org.apache.avro.Schema;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ConvertCommandTest {
    private static final String CONFIG = "backend: cpu\nrecipes: {raw: {fit: none, channels: gray}}\n";
    private static final String LINE =
            "{'streamId': 'cam', 'sequence': 7, 'format': 'gray8', 'width': 2, 'height': 1, 'file': 'a.bin'}\n";

    @TempDir
    Path directory;

    private final StringWriter stdout = new StringWriter();
    private final StringWriter stderr = new StringWriter();
    private Path out;

    @BeforeEach
    void writeData() throws IOException {
        Files.write(directory.resolve("a.bin"), new byte[] {0, (byte) 255});
        out = directory.resolve("deep/out");
    }

    @ParameterizedTest
    @CsvSource({"float32, <f4, 000000000000803f", "float16, <f2, 0000003c", "bf16, <u2, 0000803f", "uint8, |u1, 00ff"})
    void aTensorIsAnNpyFile(String dtype, String descriptor, String data) throws IOException {
        assertThat(convert(CONFIG.replace("gray", "gray, dtype: " + dtype), LINE))
                .isZero();
        byte[] npy = Files.readAllBytes(
                out.resolve(events().get(0).at("/tensors/0/file").asText()));
        String fields = "{'descr': '" + descriptor + "', 'fortran_order': False, 'shape': (1, 1, 2), }";
        assertThat(new String(npy, 0, 128, StandardCharsets.ISO_8859_1))
                .isEqualTo("\u0093NUMPY\1\0v\0%-117s\n".formatted(fields));
        assertThat(HexFormat.of().formatHex(npy, 128, npy.length)).isEqualTo(data);
        assertThat(stdout.toString()).isEmpty();
        assertThat(stderr.toString()).contains("backend: cpu", "1 frame: 1 accepted, 0 rejected; 1 tensor");
    }

    @Test
    void everyLineGetsAnEventInOrderWithTheSchemasFields() throws IOException {
        assertThat(convert(CONFIG, LINE + "\n{\n" + LINE.replace("gray8", "rgb24") + LINE))
                .isOne();
        List<JsonNode> events = events();
        assertThat(events)
                .extracting(event -> event.path("status").asText() + " "
                        + event.at("/findings/0/code").asText())
                .containsExactly(
                        "accepted ",
                        "rejected UNREADABLE_RECORD",
                        "rejected PLANE_OUT_OF_BOUNDS",
                        "accepted SEQUENCE_REPEAT");
        assertThat(stderr.toString()).contains("line 3: error UNREADABLE_RECORD", "line 4: error PLANE_OUT_OF_BOUNDS");
        Schema schema = FrameEventCodec.schema();
        assertFields(events.get(0), schema);
        assertFields(
                events.get(1).at("/findings/0"),
                schema.getField("findings").schema().getElementType());
        assertFields(
                events.get(0).at("/tensors/0"),
                schema.getField("tensors").schema().getElementType(),
                "file");
    }

    @Test
    void namesNeitherLeaveTheDirectoryNorCollide() throws IOException {
        String config = "backend: cpu\nrecipes: {../../x: &r {fit: none}, ..\\..\\x: *r, ../../X: *r}";
        String list = Stream.of("../../up", "../../up", "/abs\\u0000\\u2028", "é".repeat(400))
                .map(id -> LINE.replace("cam", id))
                .reduce("", String::concat);
        assertThat(convert(config, list)).isZero();
        assertThat(events().stream().flatMap(event -> event.findValuesAsText("file").stream()))
                .hasSize(12)
                .doesNotHaveDuplicates()
                .allMatch(name -> name.matches("\\d[\\w-]{1,120}\\.npy") && Files.exists(out.resolve(name)));
        assertThat(events().get(2).path("streamId").asText()).isEqualTo("/abs\0\u2028");
    }

    @Test
    void aFrameWhoseFileIsTooLargeKeepsItsIdentity() throws IOException {
        assertThat(convert(CONFIG + "limits: {maxDataBytes: 2}", LINE)).isZero();
        assertThat(convert(CONFIG + "limits: {maxDataBytes: 1}", LINE)).isOne();
        assertThat(Stream.of("/streamId", "/sequence", "/findings/0/code").map(events().get(0)::at))
                .extracting(JsonNode::asText)
                .containsExactly("cam", "7", "TOO_LARGE");
    }

    @Test
    void aJobsChecksApplyButForItsMaximumAge() throws IOException {
        String checks = "warnings: {SEQUENCE_GAP: reject, FROZEN: off}\nmaxAge: 1s\nmaxAgeClock: camera";
        String old = LINE.replace("7,", "7, 'captureTimeMicros': 1,");

        assertThat(convert(CONFIG + checks, old + LINE.replace("7", "9"))).isOne();
        assertThat(stderr.toString())
                .contains("line 2: error SEQUENCE_GAP", "1 accepted, 1 rejected; 1 tensor")
                .doesNotContain("FROZEN");
    }

    @Test
    void theFlagOverridesTheFilesBackendAndKafkaNeedsNoVariables() throws IOException {
        String config = CONFIG.replace("cpu", "cuda") + "kafka:\n  bootstrap: ${TENSORFEED_NEVER_SET}";
        assertThat(convert(config, LINE, "--backend", "CPU")).isZero();
        assertThat(events().get(0).path("backend").asText()).isEqualTo("cpu");
    }

    @Test
    void aWrongCallOrConfigurationLeavesEarlierResultsAlone() throws IOException {
        assertThat(convert(CONFIG, LINE)).isZero();
        assertThat(convert(CONFIG.replace("fit", "fti"), LINE)).isEqualTo(2);
        assertThat(convert(CONFIG, LINE, "--backend", "tpu")).isEqualTo(2);
        assertThat(run(arguments(directory.resolve("absent.jsonl")))).isEqualTo(2);
        assertThat(run(arguments(out.resolve("events.jsonl")))).isEqualTo(2);
        assertThat(events()).hasSize(1);
        out = directory.resolve("a.bin");
        assertThat(convert(CONFIG, LINE)).isEqualTo(2);
        assertThat(stderr.toString())
                .contains("c.yaml:2:", "did you mean fit?", "tpu", "no such file", "overwrite", "a file is in the way")
                .doesNotContain("Exception");
    }

    @Test
    void plainJavaUnderTheCLocaleSaysWhyItCannotOpenANameThatIsNotAscii() throws Exception {
        assertThat(convert(CONFIG, LINE.replace("cam", "é").replace("a.bin", "é.bin")))
                .isOne();
        List<String> command = new ArrayList<>(List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-cp",
                System.getProperty("java.class.path"),
                Main.class.getName()));
        command.addAll(arguments(Path.of("frames.jsonl")));
        ProcessBuilder builder =
                new ProcessBuilder(command).directory(directory.toFile()).redirectErrorStream(true);
        builder.environment().put("LC_ALL", "C");
        Process process = builder.start();
        String said = new String(process.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
        assertThat(process.waitFor()).as(said).isOne();
        assertThat(said).contains("é.bin", "needs a UTF-8 locale");
    }

    private static void assertFields(JsonNode object, Schema schema, String... extra) {
        assertThat(object.fieldNames())
                .toIterable()
                .containsExactlyInAnyOrderElementsOf(
                        Stream.concat(schema.getFields().stream().map(Schema.Field::name), Stream.of(extra))
                                .toList());
    }

    private int convert(String config, String lines, String... options) throws IOException {
        Files.writeString(directory.resolve("c.yaml"), config);
        List<String> arguments =
                arguments(Files.writeString(directory.resolve("frames.jsonl"), lines.replace('\'', '"')));
        arguments.addAll(List.of(options));
        return run(arguments);
    }

    private List<String> arguments(Path list) {
        return new ArrayList<>(List.of(
                "convert",
                list.toString(),
                "--config",
                directory.resolve("c.yaml").toString(),
                "--out",
                out.toString()));
    }

    private int run(List<String> arguments) {
        return Main.run(new PrintWriter(stdout), new PrintWriter(stderr), arguments.toArray(String[]::new));
    }

    private List<JsonNode> events() throws IOException {
        List<JsonNode> events = new ArrayList<>();
        for (String line : Files.readAllLines(out.resolve("events.jsonl"), StandardCharsets.US_ASCII)) {
            events.add(new ObjectMapper().readTree(line));
        }
        return events;
    }
}
