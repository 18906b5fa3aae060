package io.tensorfeed.model;

import static io.tensorfeed.model.TinyModels.BATCH_OF_4;
import static io.tensorfeed.model.TinyModels.COLOURS;
import static io.tensorfeed.model.TinyModels.EMBEDDER;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.tensorfeed.engine.BackendUnavailableException;
import io.tensorfeed.model.onnx.Place;
import io.tensorfeed.recipe.BoxFormat;
import io.tensorfeed.recipe.DetectionSettings;
import io.tensorfeed.recipe.Dtype;
import io.tensorfeed.recipe.Fit;
import io.tensorfeed.recipe.ModelSettings;
import io.tensorfeed.recipe.Recipe;
import io.tensorfeed.recipe.TensorLayout;
import io.tensorfeed.settings.InvalidSettingException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ModelTest {
    @TempDir
    Path folder;

    private static Recipe.Builder recipe(ModelSettings model) {
        return Recipe.builder("things").size(64, 64).model(model);
    }

    private static void assertRefused(Recipe.Builder recipe, String... words) {
        assertThatThrownBy(() -> Model.check(recipe.build()))
                .isInstanceOf(InvalidSettingException.class)
                .hasMessageContaining("things")
                .hasMessageContainingAll(words);
    }

    private ModelSettings written(String name, byte[] bytes) throws IOException {
        return ModelSettings.of(Files.write(folder.resolve(name), bytes).toString());
    }

    private static byte[] bytesOf(ModelSettings model) throws IOException {
        return Files.readAllBytes(Path.of(model.file()));
    }

    @Test
    void aFileThatIsNoModelIsRefusedWithTheCause() throws IOException {
        assertRefused(recipe(ModelSettings.of(folder.resolve("gone.onnx").toString())), "gone.onnx", "no such file");
        assertRefused(recipe(written("empty.onnx", new byte[0])), "0 bytes");
        assertRefused(recipe(written("cut.onnx", Arrays.copyOf(bytesOf(COLOURS), 500))), "not a whole ONNX model");
        assertRefused(recipe(TinyModels.named("two-inputs")), "one input", "left", "right");
    }

    @Test
    void aRecipeThatDoesNotFitIsRefusedWithBothShapes() {
        assertRefused(recipe(BATCH_OF_4).size(64, 32), "float32 [4, 3, 64, 64]", "float32 [3, 32, 64]");
        assertRefused(recipe(COLOURS).layout(TensorLayout.HWC), "[?, 3, ?, ?]", "[64, 64, 3]");
        assertRefused(recipe(COLOURS).dtype(Dtype.FLOAT16), "float32 [", "float16 [");
        assertRefused(recipe(BATCH_OF_4).fit(Fit.LETTERBOX).stride(32), "[3, ?, ?]", "stride");
    }

    @Test
    void outputsThatTheModelLacksAreRefused() {
        assertRefused(recipe(EMBEDDER.withOutputs(List.of("logits"))), "logits", "embedding", "peak");
        assertRefused(recipe(EMBEDDER.withDetections(COLOURS.detections())), "[batch, 4 + classes, n]", "[1, 3]");
        assertRefused(recipe(COLOURS.withDetections(DetectionSettings.of(BoxFormat.XYXY))), "[batch, n, 6]");
        DetectionSettings fourth = new DetectionSettings(BoxFormat.YOLO, 0.25, 0.45, 9, List.of(3), List.of());
        assertRefused(recipe(COLOURS.withDetections(fourth)), "3 classes", "classes is [3]");
    }

    @Test
    void theHashCoversTheFilesBytesAndTheRecipeButNotThePath() throws IOException {
        String hash = Model.check(recipe(EMBEDDER).build());

        assertThat(hash)
                .isEqualTo("7de616fa1d76562a")
                .isEqualTo(Model.check(
                        recipe(written("copy.onnx", bytesOf(EMBEDDER))).build()))
                .isNotEqualTo(Model.check(
                        recipe(written("other.onnx", bytesOf(COLOURS))).build()))
                .isNotEqualTo(Model.check(recipe(EMBEDDER).size(8, 8).build()));
    }

    @Test
    void filesWithTheSameBytesShareASessionUntilTheLastUserLetsGo() throws IOException {
        Path copy = Path.of(written("copy.onnx", bytesOf(EMBEDDER)).file());
        SharedSession first = SharedSession.acquire(Path.of(EMBEDDER.file()), Place.CPU);
        SharedSession second = SharedSession.acquire(copy, Place.CPU);
        assertThat(second).isSameAs(first);

        first.release();
        assertThat(second.onnx.inputs()).hasSize(1);
        assertRefused(recipe(EMBEDDER).dtype(Dtype.FLOAT16), "float16");
        second.release();

        SharedSession third = SharedSession.acquire(copy, Place.CPU);
        third.release();
        assertThat(third).isNotSameAs(first);
    }

    @Test
    void withoutTheCudaProviderAGpuIsRefusedWithTheStepToTake() {
        assertThatThrownBy(() -> Model.open(recipe(COLOURS).build(), Place.gpu(0)))
                .isInstanceOf(BackendUnavailableException.class)
                .hasMessageContainingAll("org.bytedeco:onnxruntime", "linux-x86_64-gpu", "backend: cpu");
    }

    @Test
    void labelsComeFromTheRecipeOrElseFromAPythonDict() {
        String names = "{0: 'fork lift', 1: \"potter's wheel\", 2: 'a, 3: \\'b\\' \"c\"', 7: 'tür'}";

        assertThat(Labels.of(List.of(), names))
                .isEqualTo(Map.of(0, "fork lift", 1, "potter's wheel", 2, "a, 3: 'b' \"c\"", 7, "tür"));
        assertThat(Labels.of(List.of("x"), names)).isEqualTo(Map.of(0, "x"));
        assertThat(Labels.of(List.of(), "")).isEmpty();
    }
}
