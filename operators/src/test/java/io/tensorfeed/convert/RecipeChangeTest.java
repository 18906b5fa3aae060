package io.tensorfeed.convert;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import io.tensorfeed.model.Model;
import io.tensorfeed.model.TinyModels;
import io.tensorfeed.recipe.Dtype;
import io.tensorfeed.recipe.Recipe;
import io.tensorfeed.schemas.FrameEvent;
import io.tensorfeed.schemas.Prediction;
import io.tensorfeed.schemas.Tensor;
import io.tensorfeed.settings.Backend;
import io.tensorfeed.settings.Slot;
import io.tensorfeed.testing.ColouredScenes;
import io.tensorfeed.testing.TestClip;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A converter that is given other recipes while pictures are in it. */
@Timeout(120)
class RecipeChangeTest {
    private final List<FrameResult> results = new ArrayList<>();

    private static Recipe.Builder wide(int width) {
        return Recipe.builder("small").size(width, 8).dtype(Dtype.UINT8);
    }

    private Converter open(Recipe... recipes) {
        return Converter.open(ConverterSettings.of(recipes).withBackend(Backend.CPU), Slot.named("slot"), results::add);
    }

    private static void change(Converter converter, Recipe... recipes) {
        converter.change(converter.load(List.of(recipes))).close();
    }

    private static void send(Converter converter, TestClip clip, int from, int to) {
        IntStream.range(from, to)
                .forEach(at ->
                        converter.submit(FrameInput.of(clip.frame("cam", at).build())));
    }

    /** Each record's tensors, by its sequence. */
    private List<List<Tensor>> takeTensors() {
        assertThat(results).allMatch(result -> result.event().status().equals(FrameEvent.ACCEPTED));
        List<List<Tensor>> tensors = results.stream()
                .sorted(Comparator.comparing(result -> result.event().sequence()))
                .map(FrameResult::tensors)
                .toList();
        results.clear();
        return tensors;
    }

    private List<List<Tensor>> undisturbed(TestClip clip, Recipe recipe) {
        try (Converter converter = open(recipe)) {
            send(converter, clip, 0, clip.size());
            converter.drain();
        }
        return takeTensors();
    }

    @ParameterizedTest
    @ValueSource(strings = {"b-frames.h264", "open-gop.hevc", "field-pairs.h264"})
    void everyPictureIsWhollyUnderTheOldRecipesOrTheNew(String name) {
        TestClip clip = TestClip.named(name);
        List<Recipe> recipes = List.of(wide(8).build(), wide(12).build());
        List<List<List<Tensor>>> expected =
                recipes.stream().map(recipe -> undisturbed(clip, recipe)).toList();
        try (Converter converter = open(recipes.get(0))) {
            send(converter, clip, 0, 7);
            change(converter, recipes.get(1));
            assertThat(converter.inFlight())
                    .as("pictures that the decoder holds back")
                    .isPositive();
            send(converter, clip, 7, clip.size());
            converter.drain();
        }

        assertThat(results.stream()
                        .flatMap(result -> result.tensors().stream())
                        .map(tensor -> tensor.shape().get(2))
                        .toList())
                .isSorted()
                .startsWith(8)
                .endsWith(12);
        List<List<Tensor>> actual = takeTensors();
        assertThat(actual.subList(7, actual.size())).isEqualTo(expected.get(1).subList(7, clip.size()));
        IntStream.range(0, 7)
                .forEach(at -> assertThat(actual.get(at))
                        .isIn(expected.get(0).get(at), expected.get(1).get(at)));
    }

    @Test
    void aStreamThatWasDecodedOnlyAtKeyframesIsWholeFromTheNext() {
        TestClip clip = TestClip.named("b-frames.h264");
        Recipe all = wide(8).build();
        Recipe keyframes = wide(8).keyframes(true).build();
        List<List<Tensor>> whole = undisturbed(clip, all);
        List<List<Tensor>> thin = undisturbed(clip, keyframes);
        int next = IntStream.range(4, clip.size())
                .filter(at -> !thin.get(at).isEmpty())
                .findFirst()
                .orElseThrow();
        try (Converter converter = open(all)) {
            send(converter, clip, 0, 1);
            change(converter, keyframes);
            send(converter, clip, 1, 3);
            change(converter, all);
            send(converter, clip, 3, next + 3);
            // No record is passed over between these two.
            change(converter, keyframes);
            change(converter, all);
            send(converter, clip, next + 3, clip.size());
            converter.drain();
        }

        List<List<Tensor>> actual = takeTensors();
        assertThat(actual.subList(0, next)).isEqualTo(thin.subList(0, next));
        assertThat(actual.subList(next, actual.size())).isEqualTo(whole.subList(next, clip.size()));
    }

    @Test
    void aChooserForgetsItsPastOnlyIfItsSettingsChange() {
        try (Converter converter = open(wide(8).fps(2).build())) {
            converter.submit(
                    FrameInput.of(Rig.gray("cam", 0).captureTimeMicros(500_000L).build()));
            change(converter, wide(12).fps(2).build());
            converter.submit(
                    FrameInput.of(Rig.gray("cam", 1).captureTimeMicros(600_000L).build()));
            // The last picture chosen and this one are each in interval 1 of their rate.
            change(converter, wide(12).fps(1).build());
            converter.submit(FrameInput.of(
                    Rig.gray("cam", 2).captureTimeMicros(1_000_000L).build()));
            converter.drain();
        }
        assertThat(takeTensors()).extracting(List::size).containsExactly(1, 0, 1);
    }

    @Test
    void aNameGetsAnotherModelAndTheOldOneIsReleased() {
        Recipe embedder =
                Recipe.builder("detector").size(8, 8).model(TinyModels.EMBEDDER).build();
        try (Converter converter = open(ColouredScenes.DETECTOR)) {
            converter.submit(
                    FrameInput.of(ColouredScenes.frame("cam", 0, 0, 0xff).build()));
            change(converter, embedder);
            converter.submit(
                    FrameInput.of(ColouredScenes.frame("cam", 1, 1, 0xff).build()));
            change(converter, wide(8).build());
            assertThat(Thread.getAllStackTraces().keySet())
                    .noneMatch(thread -> thread.getName().startsWith("tensorfeed-model"));
        }
        assertThat(results)
                .flatExtracting(FrameResult::predictions)
                .extracting(
                        Prediction::recipeHash,
                        prediction -> prediction.detections().size())
                .containsExactly(tuple(Model.check(ColouredScenes.DETECTOR), 2), tuple(Model.check(embedder), 0));
    }
}
