package io.tensorfeed.job.config;

import static io.tensorfeed.job.config.Configs.parse;
import static io.tensorfeed.job.config.Configs.recipe;
import static io.tensorfeed.job.config.Configs.refusal;
import static io.tensorfeed.job.config.Configs.withRecipe;
import static org.assertj.core.api.Assertions.assertThat;

import io.tensorfeed.recipe.BoxFormat;
import io.tensorfeed.recipe.DetectionSettings;
import io.tensorfeed.recipe.Encoding;
import io.tensorfeed.recipe.ModelSettings;
import io.tensorfeed.recipe.MotionSettings;
import io.tensorfeed.recipe.OutputSettings;
import io.tensorfeed.recipe.PictureChoice;
import io.tensorfeed.recipe.PictureParts;
import io.tensorfeed.recipe.Recipe;
import io.tensorfeed.recipe.Tiles;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ChoosingAndOutputKeysTest {
    private static final String DETECTOR = "  people: {preset: yolo, model: {file: a.onnx, detections: yolo}}\n";
    private static final String LOOKS =
            "  looks: {preset: clip, each: region, regions: people, margin: 0.1, minSize: 24}\n";

    @Test
    void theChoosersAndTilesReachTheRecipe() throws ConfigException {
        Recipe recipe = recipe("preset: yolo; keyframes: true; fps: 0.5; each: tile;"
                + " motion: {threshold: 9, area: 0.25, atLeastEvery: 2m}; tiles: {width: 64, height: 48, overlap: 0}");
        assertThat(recipe.choice())
                .isEqualTo(new PictureChoice(true, 0.5, new MotionSettings(9, 0.25, Duration.ofMinutes(2))));
        assertThat(recipe.parts().tiles()).isEqualTo(new Tiles(64, 48, 0));
    }

    @Test
    void everyModelKeyReachesTheRecipeAndTheFileIsBesideTheConfiguration() throws ConfigException {
        String yaml = withRecipe("preset: yolo; model: {file: m/a.onnx, outputs: [x, y], batch: 4, detections: xyxy,"
                + " minScore: 0.5, iou: 0.7, maxDetections: 9, classes: [1, 0], labels: [cat, hot dog]}");
        Recipe recipe =
                ConfigLoader.parse(yaml, Path.of("site"), Map.of()).recipes().get(0);
        assertThat(recipe.output().model())
                .isEqualTo(new ModelSettings(
                        Path.of("site/m/a.onnx").toAbsolutePath().toString(),
                        List.of("x", "y"),
                        4,
                        new DetectionSettings(BoxFormat.XYXY, 0.5, 0.7, 9, List.of(0, 1), List.of("cat", "hot dog"))));
    }

    @Test
    void aJpegHasAQuality() throws ConfigException {
        assertThat(recipe("fit: none; encoding: jpeg; quality: 70").output())
                .isEqualTo(new OutputSettings(Encoding.JPEG, 70, null));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
        motion: true                             | motion: {threshold: 25, area: 0.005, atLeastEvery: 10s}
        motion: false; keyframes: no             | every: 1
        fps: 1/4                                 | fps: 0.25
        each: tile; tiles: {width: 8, height: 8} | each: tile; tiles: {width: 8, height: 8, overlap: 0.2}
        encoding: JPG                            | encoding: jpeg; quality: 90; dtype: uint8; layout: hwc
        model: a.onnx                            | model: {file: a.onnx, batch: 16, detections: none}
        model: {file: a, detections: yolo}       | model: {file: a, detections: yolo, minScore: 0.25, iou: 0.45, maxDetections: 300, outputs: []}
        """)
    void shortFormsMeanTheirDefaults(String brief, String full) throws ConfigException {
        assertThat(recipe("preset: yolo; " + brief)).isEqualTo(recipe("preset: yolo; " + full));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
        fps: 0                                              | must be above 0
        fps: 1/0                                            | from 0 to 1000000
        fps: fast                                           | not a number
        motion: {treshold: 3}                               | did you mean threshold?
        motion: {threshold: 255}                            | from 0 to 254
        motion: {area: 5}                                   | a fraction of the picture
        motion: {atLeastEvery: 0s}                          | from 1ms
        each: tile                                          | each: tile needs tiles
        tiles: {width: 8, height: 8}                        | tiles needs each: tile
        tiles: 640; each: tile                              | as in {width: 640, height: 640}
        tiles: {width: 8}; each: tile                       | height is missing
        tiles: {width: 8, height: 8, overlap: 1}; each: tile | below 1
        margin: 0.1                                         | margin needs each: region
        margin: 20; each: region                            | from 0 to 4
        minSize: 8                                          | minSize needs each: region
        regions: people                                     | regions needs each: region
        regions: a; each: region                            | not an earlier recipe
        dtype: float16; encoding: jpeg                      | needs dtype: uint8, not float16
        layout: chw; encoding: jpeg                         | needs layout: hwc
        channels: bgr; encoding: jpeg                       | needs channels: rgb or gray
        quality: 0; encoding: jpeg                          | from 1 to 100
        quality: 80                                         | quality needs encoding: jpeg
        encoding: jpeg; model: a.onnx                       | publishes no tensor
        model: {batch: 2}                                   | file is missing
        model: {file: a, batch: 0}                          | from 1 to 4096
        model: {file: a, outputs: []}                       | the list is empty
        model: {file: a, outputs: [x, x]}                   | a name twice
        model: {file: a, minScore: 0.5}                     | minScore needs detections
        model: {file: a, detections: yolo, minScore: 50}    | from 0 to 1
        model: {file: a, detections: yolo, classes: []}     | the list is empty
        model: {file: a, detections: yolo, classes: 1, labels: [x]} | from 0 to 0, not 1
        model: {file: a, detections: yolo, outputs: x}; each: tile; tiles: {width: 8, height: 8} | merged
        """)
    void aFaultGetsItsLineAndItsCause(String keys, String cause) {
        assertThat(refusal(withRecipe("preset: yolo; " + keys)))
                .startsWith("configuration:4: recipes.a.")
                .contains(cause);
    }

    @Test
    void regionsComeOnlyFromAnEarlierDetector() throws ConfigException {
        assertThat(parse("recipes:\n" + DETECTOR + LOOKS).recipes().get(1).parts())
                .isEqualTo(new PictureParts(null, "people", 0.1, 24));
        assertThat(refusal("recipes:\n" + LOOKS + DETECTOR)).contains(":2:", "put one before");
        assertThat(refusal("recipes:\n" + DETECTOR.replace(", detections: yolo", "") + LOOKS))
                .contains(":3:", "whose model has detections");
        assertThat(refusal("recipes:\n" + DETECTOR.replace("people", "persons") + LOOKS))
                .contains("use one of persons");
    }
}
