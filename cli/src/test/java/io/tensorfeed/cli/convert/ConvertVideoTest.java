package io.tensorfeed.cli.convert;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.tensorfeed.cli.Main;
import io.tensorfeed.cli.media.TestClips;
import java.awt.Color;
import java.awt.image.BufferedImage;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;
import javax.imageio.ImageIO;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ConvertVideoTest {
    private static final Path DEMO =
            Path.of("src/main/resources/io/tensorfeed/cli/demo").toAbsolutePath();
    private static final String WHOLE = "recipes: {whole: {fit: none, streams: [uneven, dock]}}";
    private static final String BALLS =
            "recipes: {balls: {preset: yolo, width: 320, height: 320, every: 6, model: {file: '"
                    + DEMO.resolve("ball.onnx") + "', detections: yolo}}}";

    @TempDir
    Path directory;

    private final StringWriter said = new StringWriter();

    @Test
    void picturesAreUprightAndNumberedAsTheyAreShown() throws IOException {
        assertThat(convert(TestClips.UNEVEN, WHOLE)).as(said::toString).isZero();

        List<JsonNode> events = events();
        assertThat(events)
                .extracting(event -> event.path("sequence").asInt())
                .hasSize(20)
                .isSorted();
        assertThat(events).allMatch(event -> event.path("findings").isEmpty());
        events.sort(
                Comparator.comparing(event -> event.path("captureTimeMicros").asLong()));
        assertThat(events)
                .extracting(event -> event.at("/tensors/0/file").asText())
                .isSorted()
                .startsWith("000001-0-uneven-whole.npy");
        assertThat(events.get(0).path("captureTimeMicros").asLong()).isZero();
        assertThat(events.get(0).at("/tensors/0/shape")).hasToString("[3,64,48]");
    }

    @Test
    void theStreamCanBeNamed() throws IOException {
        assertThat(convert(TestClips.bare("plain.hevc"), WHOLE, "--stream", "dock"))
                .isZero();
        assertThat(directory.resolve("out/000020-0-dock-whole.npy")).exists();
    }

    @Test
    void boxesAreDrawnOnThePicturesThatTheDetectorSawAndChangeNoResult() throws IOException {
        Path prediction = directory.resolve("out/000007-0-hevc-balls.json");
        assertThat(convert(DEMO.resolve("hevc.mkv"), BALLS)).as(said::toString).isZero();
        String plain = Files.readString(prediction);

        assertThat(convert(DEMO.resolve("hevc.mkv"), BALLS, "--draw")).isZero();

        assertThat(prediction).hasContent(plain);
        assertThat(said.toString())
                .contains("12 frames: 12 accepted, 0 rejected; 0 tensors, 2 predictions, 2 pictures");
        BufferedImage image =
                ImageIO.read(directory.resolve("out/000007-boxes-hevc.jpg").toFile());
        JsonNode box = new ObjectMapper().readTree(plain).at("/detections/0");
        int x = box.path("x").asInt();
        int y = box.path("y").asInt();
        int side = box.path("width").asInt();
        assertThat(image.getWidth()).isEqualTo(960);
        Color ball = new Color(image.getRGB(x + side / 2, y + side / 2));
        Color edge = new Color(image.getRGB(x + 1, y + side / 8));
        assertThat(ball.getRed() - ball.getBlue()).as("yellow inside").isGreaterThan(120);
        assertThat(edge.getGreen() - Math.max(edge.getRed(), edge.getBlue()))
                .as("green edge")
                .isGreaterThan(30);
    }

    @Test
    void aVideoThatBeginsInsideAGopGivesWhatCanBeDecoded() throws IOException {
        byte[] whole = Files.readAllBytes(TestClips.bare("plain.h264"));
        Path cut = Files.write(
                directory.resolve("dock.h264"),
                Arrays.copyOfRange(whole, TestClips.records("plain.h264").get(0).length, whole.length));

        assertThat(convert(cut, WHOLE)).as(said::toString).isZero();
        assertThat(said.toString()).contains("19 frames: 12 accepted, 0 rejected, 7 dropped; 12 tensors");
    }

    @Test
    void aWrongCallLeavesNoOutput() throws IOException {
        assertThat(convert(Files.writeString(directory.resolve("text.mp4"), "no video"), WHOLE))
                .isEqualTo(2);
        assertThat(convert(directory.resolve("absent.mp4"), WHOLE)).isEqualTo(2);
        assertThat(convert(TestClips.UNEVEN, WHOLE, "--draw")).isEqualTo(2);
        assertThat(convert(directory.resolve("list.jsonl"), WHOLE, "--stream", "dock"))
                .isEqualTo(2);

        assertThat(said.toString()).contains("cannot read the video", "--draw needs", "--stream does not apply");
        assertThat(directory.resolve("out")).doesNotExist();
    }

    private int convert(Path video, String recipes, String... options) throws IOException {
        Path config = Files.writeString(directory.resolve("c.yaml"), "backend: cpu\n" + recipes);
        Stream<Object> call = Stream.of("convert", video, "--config", config, "--out", directory.resolve("out"));
        PrintWriter printer = new PrintWriter(said);
        return Main.run(
                printer,
                printer,
                Stream.concat(call.map(String::valueOf), Stream.of(options)).toArray(String[]::new));
    }

    private List<JsonNode> events() throws IOException {
        return new ObjectMapper()
                .readerFor(JsonNode.class)
                .<JsonNode>readValues(Files.readString(directory.resolve("out/events.jsonl")))
                .readAll();
    }
}
