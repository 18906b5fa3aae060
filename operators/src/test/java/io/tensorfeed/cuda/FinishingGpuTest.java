package io.tensorfeed.cuda;

import static io.tensorfeed.testing.ColouredScenes.CROPS;
import static io.tensorfeed.testing.ColouredScenes.DETECTOR;
import static io.tensorfeed.testing.ColouredScenes.EMBEDDER;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import io.tensorfeed.convert.Converter;
import io.tensorfeed.convert.ConverterSettings;
import io.tensorfeed.convert.FrameInput;
import io.tensorfeed.convert.FrameResult;
import io.tensorfeed.finish.Finishers;
import io.tensorfeed.model.TinyModels;
import io.tensorfeed.recipe.Channels;
import io.tensorfeed.recipe.Dtype;
import io.tensorfeed.recipe.Encoding;
import io.tensorfeed.recipe.Fit;
import io.tensorfeed.recipe.MotionSettings;
import io.tensorfeed.recipe.Recipe;
import io.tensorfeed.recipe.TensorLayout;
import io.tensorfeed.schemas.Frame;
import io.tensorfeed.settings.Backend;
import io.tensorfeed.settings.GpuSettings;
import io.tensorfeed.settings.Slot;
import io.tensorfeed.testing.ColouredScenes;
import io.tensorfeed.testing.TestClip;
import io.tensorfeed.testing.TestImages;
import io.tensorfeed.testing.Works;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Choosers, models and JPEG encoding on the GPU against the CPU. It needs ONNX Runtime's CUDA provider. */
@ExtendWith(RequiresGpu.class)
class FinishingGpuTest {
    private static List<FrameResult> run(Backend backend, String slot, List<Frame> frames, Recipe... recipes) {
        List<FrameResult> results = new ArrayList<>();
        ConverterSettings settings = ConverterSettings.of(recipes)
                .withBackend(backend)
                .withGpu(GpuSettings.DEFAULT.withContext(TestEngines.CONTEXT));
        try (Converter converter = Converter.open(settings, Slot.named(slot), results::add)) {
            frames.forEach(frame -> converter.submit(FrameInput.of(frame)));
            converter.drain();
        }
        results.sort(Comparator.comparing(result -> result.event().streamId()));
        return results;
    }

    @Test
    void slotsSideBySideGiveTheCpusPredictionsForRawFramesImagesAndVideo() {
        TestClip clip = TestClip.named("b-frames.h264");
        List<Frame> frames = IntStream.range(0, 60)
                .boxed()
                .flatMap(x -> Stream.of(
                        ColouredScenes.frame("raw", x, x, 0xff).build(),
                        Frame.builder("png", x, "png", 0, 0)
                                .data(TestImages.png(ColouredScenes.picture(x, 0xff00)))
                                .build(),
                        clip.frame("video", x).build()))
                .toList();
        Recipe moving = Recipe.builder("moving")
                .size(16, 16)
                .motion(MotionSettings.DEFAULT)
                .build();
        List<FrameResult> expected = run(Backend.CPU, "cpu", frames, DETECTOR, EMBEDDER, CROPS, moving);

        IntStream.range(0, 3).parallel().forEach(slot -> {
            List<FrameResult> actual = run(Backend.CUDA, "slot " + slot, frames, DETECTOR, EMBEDDER, CROPS, moving);
            assertThat(actual).hasSameSizeAs(expected);
            for (int index = 0; index < expected.size(); index++) {
                assertThat(actual.get(index).tensors())
                        .isEqualTo(expected.get(index).tensors());
                assertThat(numbers(actual.get(index))).containsExactly(numbers(expected.get(index)), within(1e-3));
            }
        });
        assertThat(expected.stream().flatMap(result -> result.predictions().stream()))
                .hasSizeGreaterThan(400);
    }

    @Test
    void modelsLoadedAndReleasedOnAnotherThreadTakeOverBetweenTwoFrames() {
        List<Frame> frames = IntStream.range(0, 60)
                .mapToObj(x -> ColouredScenes.frame("raw", x, x, 0xff).build())
                .toList();
        Recipe other = Recipe.builder(DETECTOR.name())
                .size(16, 16)
                .model(TinyModels.EMBEDDER)
                .build();
        List<Recipe[]> versions =
                List.of(new Recipe[] {DETECTOR}, new Recipe[] {other}, new Recipe[] {DETECTOR, EMBEDDER, CROPS});
        List<FrameResult> expected = new ArrayList<>();
        List<FrameResult> actual = new ArrayList<>();
        ConverterSettings settings = ConverterSettings.of()
                .withBackend(Backend.CUDA)
                .withGpu(GpuSettings.DEFAULT.withContext(TestEngines.CONTEXT));
        try (Converter converter = Converter.open(settings, Slot.named("changing"), actual::add)) {
            for (int version = 0; version < versions.size(); version++) {
                Recipe[] recipes = versions.get(version);
                List<Frame> part = frames.subList(20 * version, 20 * version + 20);
                expected.addAll(run(Backend.CPU, "cpu", part, recipes));
                Finishers old = converter.change(CompletableFuture.supplyAsync(() -> converter.load(List.of(recipes)))
                        .join());
                CompletableFuture<Void> released = CompletableFuture.runAsync(old::close);
                part.forEach(frame -> converter.submit(FrameInput.of(frame)));
                released.join();
            }
            converter.drain();
        }

        assertThat(actual).hasSize(frames.size());
        for (int index = 0; index < frames.size(); index++) {
            assertThat(actual.get(index).event().tensors())
                    .isNotEmpty()
                    .isEqualTo(expected.get(index).event().tensors());
            assertThat(numbers(actual.get(index))).containsExactly(numbers(expected.get(index)), within(1e-3));
        }
    }

    private static double[] numbers(FrameResult result) {
        return result.predictions().stream()
                .flatMap(prediction -> Stream.concat(
                        prediction.detections().stream()
                                .flatMap(box -> Stream.of(box.x(), box.y(), box.width(), box.height(), box.score())),
                        prediction.outputs().stream()
                                .map(output -> output.data()
                                        .asBuffer()
                                        .order(ByteOrder.LITTLE_ENDIAN)
                                        .getFloat())))
                .mapToDouble(Float::doubleValue)
                .toArray();
    }

    @ParameterizedTest
    @CsvSource({"RGB, 640, 360", "GRAY, 640, 360", "RGB, 75, 53", "GRAY, 75, 53", "RGB, 1, 1"})
    void nvjpegEncodesAboutAsWellAsLibjpeg(Channels channels, int width, int height) {
        Recipe.Builder recipe = Recipe.builder("small")
                .fit(Fit.LETTERBOX)
                .size(width, height)
                .padValue(114)
                .channels(channels)
                .dtype(Dtype.UINT8)
                .layout(TensorLayout.HWC);
        Frame frame = TestImages.frame(TestImages.png(TestImages.picture(500, 400, 1)))
                .build();
        Recipe plain = recipe.build();
        Recipe jpeg = recipe.encoding(Encoding.JPEG).build();
        List<byte[]> files = Stream.of(Backend.CUDA, Backend.CPU)
                .map(backend -> run(backend, "jpeg", List.of(frame), jpeg)
                        .get(0)
                        .tensors()
                        .get(0)
                        .data()
                        .toArray())
                .toList();
        List<Double> losses = files.stream()
                .map(file -> Works.meanDifference(
                        Works.tensor(TestImages.frame(file).build(), plain), Works.tensor(frame, plain)))
                .toList();

        assertThat(losses.get(0)).isLessThanOrEqualTo(1.3 * losses.get(1) + 1);
        assertThat(width == 1 || !Arrays.equals(files.get(0), files.get(1)))
                .as("nvJPEG made it")
                .isTrue();
    }
}
