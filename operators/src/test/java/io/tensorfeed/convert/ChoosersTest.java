package io.tensorfeed.convert;

import static org.assertj.core.api.Assertions.assertThat;

import io.tensorfeed.recipe.MotionSettings;
import io.tensorfeed.recipe.Recipe;
import io.tensorfeed.schemas.Frame;
import io.tensorfeed.schemas.FrameEvent;
import io.tensorfeed.schemas.Tensor;
import io.tensorfeed.testing.ColouredScenes;
import io.tensorfeed.testing.PlantedEngine;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ChoosersTest {
    private static Recipe.Builder small(String name) {
        return Recipe.builder(name).size(4, 4);
    }

    private static List<Long> chosen(List<FrameResult> results, String recipe) {
        return results.stream()
                .flatMap(result -> result.tensors().stream())
                .filter(tensor -> tensor.recipe().equals(recipe))
                .map(Tensor::sequence)
                .toList();
    }

    /** The red box jumps at frames 7 and 30. */
    private static Frame.Builder frame(long sequence) {
        return ColouredScenes.frame("cam", sequence, sequence < 7 ? 0 : sequence < 30 ? 30 : 60, 0xff);
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 3, 100})
    void eachChoosesAmongWhatTheOneBeforeLetThroughHoweverOftenTheStateIsRestored(int restoreEvery) throws IOException {
        MotionSettings motion = new MotionSettings(25, 0.005, Duration.ofMillis(700));
        ConverterSettings settings = ConverterSettings.of(
                small("fps").fps(2.5).build(),
                small("motion").motion(motion).build(),
                small("all").every(2).fps(5).motion(motion).build());
        List<FrameResult> results = new ArrayList<>();
        List<byte[]> saved = List.of();
        for (int from = 0; from < 40; from += restoreEvery) {
            PlantedEngine engine = new PlantedEngine();
            engine.late = true;
            engine.depth = 3;
            Rig rig = new Rig(settings, engine);
            rig.converter.restoreStreams(saved);
            IntStream.range(from, Math.min(40, from + restoreEvery))
                    .forEach(sequence ->
                            rig.converter.submit(FrameInput.of(frame(sequence).build())));
            rig.converter.settle();
            saved = rig.converter.saveStreams(0, 1);
            results.addAll(rig.results);
        }

        assertThat(results)
                .hasSize(40)
                .allMatch(result -> result.event().status().equals(FrameEvent.ACCEPTED));
        assertThat(chosen(results, "fps")).containsExactly(0L, 10L, 20L, 30L);
        assertThat(chosen(results, "motion")).containsExactly(0L, 7L, 25L, 30L);
        assertThat(chosen(results, "all")).containsExactly(0L, 10L, 30L);
    }

    @Test
    void aPictureThatNothingChoosesIsNeverConvertedAndANewGenerationStartsAfresh() {
        PlantedEngine engine = new PlantedEngine();
        Rig rig = new Rig(ConverterSettings.of(small("fps").fps(1).build()), engine);
        rig.send(frame(0));
        rig.send(frame(1));
        rig.send(frame(2).generation(1));

        assertThat(chosen(rig.results, "fps")).containsExactly(0L, 2L);
        assertThat(engine.offered()).isEqualTo(2);
    }
}
