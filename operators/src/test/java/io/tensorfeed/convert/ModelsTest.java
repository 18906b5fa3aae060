package io.tensorfeed.convert;

import static io.tensorfeed.testing.ColouredScenes.CROPS;
import static io.tensorfeed.testing.ColouredScenes.DETECTOR;
import static io.tensorfeed.testing.ColouredScenes.EMBEDDER;
import static io.tensorfeed.testing.ColouredScenes.frame;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import io.tensorfeed.cpu.CpuEngine;
import io.tensorfeed.model.Model;
import io.tensorfeed.model.TinyModels;
import io.tensorfeed.output.TensorBuffers;
import io.tensorfeed.recipe.Channels;
import io.tensorfeed.recipe.Dtype;
import io.tensorfeed.recipe.Each;
import io.tensorfeed.recipe.Encoding;
import io.tensorfeed.recipe.Recipe;
import io.tensorfeed.recipe.TensorLayout;
import io.tensorfeed.schemas.Detection;
import io.tensorfeed.schemas.Frame;
import io.tensorfeed.schemas.Prediction;
import io.tensorfeed.schemas.Tensor;
import io.tensorfeed.schemas.TensorSummary;
import io.tensorfeed.settings.InvalidSettingException;
import io.tensorfeed.settings.Limits;
import io.tensorfeed.testing.PlantedEngine;
import io.tensorfeed.testing.TestImages;
import io.tensorfeed.testing.Works;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Recipes with models and JPEG encoding, through the whole converter. */
@Timeout(120)
class ModelsTest {
    private static List<FrameResult> run(List<Frame.Builder> frames, Recipe... recipes) {
        return run(frames, ConverterSettings.of(recipes));
    }

    private static List<FrameResult> run(List<Frame.Builder> frames, ConverterSettings settings) {
        List<FrameResult> results = new ArrayList<>();
        PlantedEngine engine = new PlantedEngine();
        engine.late = true;
        engine.depth = 2;
        try (Converter converter = new Converter(
                settings,
                new OpenEngine(engine, null),
                ConverterHost.of(Publisher.to(TensorBuffers.fresh(), (ticket, result) -> results.add(result))))) {
            frames.forEach(frame -> converter.submit(FrameInput.of(frame.build())));
            converter.settle();
        }
        return results;
    }

    @Test
    void aDetectorsBoxesAreCroppedForLaterRecipesAndEveryRecordKnowsItsPlace() {
        List<FrameResult> results = run(
                IntStream.range(0, 40)
                        .mapToObj(x -> frame("cam-" + x % 3, x / 3, x, 0xff))
                        .toList(),
                DETECTOR,
                EMBEDDER,
                Works.AS_IS,
                CROPS);

        assertThat(results).hasSize(40);
        for (int x = 0; x < 40; x++) {
            FrameResult result = results.get(x);
            assertThat(result.event().tensors())
                    .extracting(TensorSummary::recipe)
                    .containsExactly("detector", "embedder", "embedder", "as-is", "crops", "crops");
            assertThat(result.predictions())
                    .extracting(Prediction::index, Prediction::count)
                    .containsExactly(tuple(0, 6), tuple(1, 6), tuple(2, 6));
            assertThat(result.tensors())
                    .extracting(Tensor::index, Tensor::count)
                    .containsExactly(tuple(3, 6), tuple(4, 6), tuple(5, 6));
            assertThat(result.predictions().get(0).detections())
                    .extracting(Detection::label, Detection::x, Detection::y, Detection::width)
                    .containsExactly(tuple("red", (float) x, 8f, 10f), tuple("blue", 40f, 40f, 10f));
            assertThat(result.predictions()
                            .get(2)
                            .outputs()
                            .get(0)
                            .data()
                            .asBuffer()
                            .order(ByteOrder.LITTLE_ENDIAN)
                            .getFloat(8))
                    .as("the blue box's mean of blue")
                    .isOne();
            assertThat(result.tensors().get(1).data().toArray())
                    .hasSize(180)
                    .startsWith(255, 0, 0)
                    .endsWith(255, 0, 0);
        }
        assertThat(results.get(0).predictions().get(0).recipeHash())
                .isEqualTo(Model.check(DETECTOR))
                .isNotEqualTo(DETECTOR.hash());
    }

    @ParameterizedTest
    @ValueSource(ints = {0x00ffff, 0xff00ff})
    void aPictureThatTheModelFailsOnIsRejectedAlone(int poison) {
        Recipe faulty =
                Recipe.builder("faulty").size(96, 64).model(TinyModels.FAULTY).build();
        List<FrameResult> results = run(
                IntStream.range(0, 9)
                        .mapToObj(x -> frame("cam", x, x, x == 4 ? poison : 0xff))
                        .toList(),
                faulty,
                Works.AS_IS);

        assertThat(results)
                .extracting(result -> result.event().tensors().size())
                .containsExactly(2, 2, 2, 2, 0, 2, 2, 2, 2);
        assertThat(Rig.codes(results.get(4))).containsExactly("MODEL_FAILED");
    }

    /** A checkpoint waits for all of them, and a model on the CPU may take seconds for each. */
    @Test
    void onlyThreeBatchesAreInHandBehindAModelOnTheCpu() {
        Recipe single = Recipe.builder("single")
                .size(96, 64)
                .model(TinyModels.COLOURS.withBatch(1))
                .build();
        Rig rig = new Rig(ConverterSettings.of(single), new CpuEngine());
        try (Converter converter = rig.converter) {
            for (int sequence = 0; sequence < 500; sequence++) {
                converter.submit(FrameInput.of(
                        frame("cam", sequence, sequence % 40, 0xff).build()));
                assertThat(converter.inFlight()).isLessThanOrEqualTo(3);
            }
            converter.drain();
        }

        assertThat(rig.results.stream().flatMap(result -> result.predictions().stream()))
                .hasSize(500);
    }

    @Test
    void aModelThatDoesNotFitStopsTheStartAndClosesTheEngine() {
        PlantedEngine engine = new PlantedEngine();
        Recipe misfit = Recipe.builder("misfit")
                .size(32, 32)
                .model(TinyModels.BATCH_OF_4)
                .build();

        assertThatThrownBy(() -> new Rig(ConverterSettings.of(DETECTOR, misfit), engine))
                .isInstanceOf(InvalidSettingException.class)
                .hasMessageContainingAll("32", "64");
        assertThat(engine.closes).isOne();
    }

    @ParameterizedTest
    @EnumSource(names = {"RGB", "GRAY"})
    void aJpegShowsItsTensor(Channels channels) {
        Recipe.Builder recipe = Recipe.builder("small")
                .size(48, 31)
                .channels(channels)
                .dtype(Dtype.UINT8)
                .layout(TensorLayout.HWC);
        Frame.Builder frame = TestImages.frame(TestImages.png(TestImages.picture(96, 64, 1)));
        byte[] plain = Works.tensor(frame.build(), recipe.build());
        Tensor jpeg = run(
                        List.of(frame),
                        recipe.encoding(Encoding.JPEG).quality(98).build())
                .get(0)
                .tensors()
                .get(0);

        assertThat(jpeg.encoding()).isEqualTo("jpeg");
        assertThat(Works.meanDifference(
                        Works.tensor(
                                TestImages.frame(jpeg.data().toArray()).build(),
                                recipe.encoding(Encoding.RAW).build()),
                        plain))
                .isLessThan(channels == Channels.GRAY ? 1 : 8);
    }

    @Test
    void theLimitOnTensorsCoversAllOfAFramesPasses() {
        Recipe large = Recipe.builder("large").size(500, 500).dtype(Dtype.UINT8).build();
        Recipe crops = Recipe.builder("crops")
                .size(300, 300)
                .dtype(Dtype.UINT8)
                .each(Each.REGION)
                .regionsFrom(DETECTOR.name())
                .build();
        Limits limits = new Limits(16_384, 1 << 20, 256, 100, 100, 1_000_000);

        assertThat(Stream.of(
                        ConverterSettings.of(DETECTOR, large),
                        ConverterSettings.of(DETECTOR, crops),
                        ConverterSettings.of(DETECTOR, large, crops)))
                .map(settings -> run(List.of(frame("cam", 0, 0, 0xff)), settings.withLimits(limits))
                        .get(0)
                        .event()
                        .status())
                .containsExactly("accepted", "accepted", "rejected");
    }
}
