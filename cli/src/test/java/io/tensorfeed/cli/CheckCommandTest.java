package io.tensorfeed.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.tensorfeed.job.config.ConfigLoader;
import io.tensorfeed.model.Model;
import io.tensorfeed.recipe.Recipe;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class CheckCommandTest {
    private static final Path MODELS =
            Path.of("../operators/src/test/resources/io/tensorfeed/model").toAbsolutePath();

    private final StringWriter out = new StringWriter();
    private final StringWriter err = new StringWriter();

    @TempDir
    Path folder;

    @Test
    void eachRecipeHasItsShapeAndHashAndNoSecretIsNeeded() throws IOException {
        assertThat(check("""
                kafka: {bootstrap: "${UNSET}"}
                recipes:
                  fixed: {preset: yolo}
                  free: {fit: short-side, shortSide: 800, longSide: 1333, layout: hwc}
                  tiled: {fit: none, each: tile, tiles: {width: 64, height: 48}}
                """)).as("%s", err).isZero();
        assertThat(out.toString())
                .contains(
                        "# shape [3, 640, 640]; hash 0678b331e7bdc35e",
                        "padValue: [114, 114, 114]",
                        "# shape [750, 1333, 3] for 1920x1080 pixels",
                        "# shape [3, 48, 64] for 64x48 pixels");
    }

    @Test
    void whatIsPrintedLoadsAsTheSameRecipes() throws Exception {
        Files.writeString(folder.resolve("sam.json"), "{\"image_processor_type\": \"SamImageProcessor\"}");
        assertThat(check("""
                recipes:
                  "yes: #1":
                    {preset: yolo, width: 64, height: 64, streams: ["*a", "007"], topic: boxes, keyframes: true, every: 2, fps: 1/60,
                     motion: {atLeastEvery: 90m}, each: tile, tiles: {width: 64, height: 48}, upscale: false,
                     model: {file: MODELS/colours.onnx, detections: yolo, classes: 1, labels: ["null", "a, b", c], iou: 0.5}}
                  looks: {width: 32, height: 32, each: region, regions: "yes: #1", margin: 0.1, minSize: 9, model: {file: MODELS/embedder.onnx, outputs: embedding, batch: 2}}
                  zones: {fit: none, each: region, regions: [{x: 1, y: 2, width: 3, height: 4, id: "~"}], encoding: jpeg, quality: 5}
                  sam: {huggingface: sam.json, border: {left: 1}, divisor: 1e7, std: 1e-5}
                  crop: {preset: clip}
                  boxed: {preset: yolo, stride: 32}
                  depth: {fit: least-change, width: 518, height: 518, multipleOf: 14, padToMultipleOf: 32, channels: gray}
                  detr: {fit: short-side, shortSide: 80, longSide: 133, padTo: 140, padValue: 3, dtype: float16}
                """.replace("MODELS", MODELS.toString())))
                .as("%s", err)
                .isZero();
        assertThat(ConfigLoader.loadWithoutKafka(Files.writeString(folder.resolve("printed.yaml"), out.toString())))
                .isEqualTo(ConfigLoader.loadWithoutKafka(folder.resolve("c.yaml")));
    }

    @Test
    void aFaultGetsStatusTwoAndNoRecipeIsPrinted() throws IOException {
        assertThat(check("recipes:\n  a: {preset: yolo, fsp: 5}")).isEqualTo(2);
        assertThat(check("recipes:\n  a: {preset: yolo}\n  b: {preset: yolo, model: absent.onnx}"))
                .isEqualTo(2);
        assertThat(err.toString())
                .contains(
                        "c.yaml:2:",
                        "did you mean fps?",
                        folder.resolve("absent.onnx").toString());
        assertThat(out.toString()).isEmpty();
    }

    @Test
    void aModelMustFitItsRecipeAndTheHashCoversItsBytes() throws Exception {
        String recipe = "recipes: {a: {width: 32, height: 32, model: " + MODELS.resolve("embedder.onnx");
        assertThat(check(recipe + ", channels: gray}}")).isEqualTo(2);
        assertThat(check(recipe + "}}")).isZero();
        Recipe loaded = ConfigLoader.loadWithoutKafka(folder.resolve("c.yaml"))
                .recipes()
                .get(0);
        assertThat(out.toString()).contains(Model.check(loaded)).doesNotContain(loaded.hash());
    }

    private int check(String yaml) throws IOException {
        Path file = Files.writeString(folder.resolve("c.yaml"), yaml);
        return Main.run(new PrintWriter(out), new PrintWriter(err), "check", file.toString());
    }
}
