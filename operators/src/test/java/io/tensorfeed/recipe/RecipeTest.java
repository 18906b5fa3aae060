package io.tensorfeed.recipe;

import static org.assertj.core.api.Assertions.assertThat;

import io.tensorfeed.plan.BoundedCache;
import io.tensorfeed.plan.Filter;
import io.tensorfeed.plan.Geometry;
import io.tensorfeed.plan.Plan;
import io.tensorfeed.plan.Span;
import io.tensorfeed.plan.ValueTable;
import io.tensorfeed.schemas.Region;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

class RecipeTest {
    private static Recipe.Builder yolo() {
        return Recipe.builder("detector").preset(Preset.YOLO);
    }

    @ParameterizedTest
    @CsvSource({
        "dock-*,dock-,true",
        "dock-*,dock,false",
        "*a*b,xaxab,true",
        "*a*b,xaxabc,false",
        "cam?,cam😀,true",
        "cam?,cam,false",
        "line.1,linex1,false",
        "[a],[a],true",
        "*,*x,true",
        "a,A,false"
    })
    void onlyStarAndQuestionMarkAreSpecialInAGlob(String glob, String streamId, boolean matches) {
        assertThat(yolo().streams(List.of(glob)).build().matches(streamId)).isEqualTo(matches);
    }

    @Test
    void theHashFollowsTheSettingsThatAffectTheBytesAndNoOthers() {
        String hash = yolo().build().hash();
        assertThat(hash).as("records carry it, so it may never change").isEqualTo("0678b331e7bdc35e");
        assertThat(Recipe.builder("other")
                        .preset(Preset.YOLO)
                        .every(3)
                        .fps(5)
                        .keyframes(true)
                        .motion(MotionSettings.DEFAULT)
                        .quality(5)
                        .streams(List.of("x"))
                        .shortSide(9)
                        .longSide(9)
                        .multipleOf(9)
                        .padTo(9)
                        .padToMultipleOf(1)
                        .build()
                        .hash())
                .isEqualTo(hash);
        ModelSettings model = ModelSettings.of("a.onnx");
        assertThat(yolo().model(ModelSettings.of("moved.onnx").withBatch(1))
                        .build()
                        .hash())
                .isEqualTo(yolo().model(model).build().hash());
        assertThat(Stream.of(
                                yolo(),
                                yolo().width(641),
                                yolo().height(641),
                                yolo().fit(Fit.STRETCH),
                                yolo().align(Align.TOP_LEFT),
                                yolo().stride(32),
                                yolo().upscale(false),
                                yolo().border(new Border(1, 0, 0, 0)),
                                yolo().border(new Border(0, 1, 0, 0)),
                                yolo().padValue(0),
                                yolo().normalizePadding(false),
                                yolo().sizeRounding(SizeRounding.FLOOR),
                                yolo().padToMultipleOf(7),
                                yolo().fit(Fit.LEAST_CHANGE),
                                yolo().fit(Fit.LEAST_CHANGE).multipleOf(7),
                                yolo().fit(Fit.SHORT_SIDE).shortSide(7),
                                yolo().fit(Fit.SHORT_SIDE).shortSide(7).longSide(9),
                                yolo().fit(Fit.SHORT_SIDE)
                                        .shortSide(7)
                                        .longSide(9)
                                        .padTo(9),
                                yolo().interpolation(Interpolation.OPENCV_AREA),
                                yolo().channels(Channels.BGR),
                                yolo().divisor(256),
                                yolo().mean(0.5),
                                yolo().std(0.5),
                                yolo().dtype(Dtype.FLOAT16),
                                yolo().layout(TensorLayout.HWC),
                                yolo().encoding(Encoding.JPEG),
                                yolo().encoding(Encoding.JPEG).quality(89),
                                yolo().dtype(Dtype.UINT8).layout(TensorLayout.HWC),
                                yolo().each(Each.TILE).tiles(new Tiles(64, 64, 0)),
                                yolo().each(Each.TILE).tiles(new Tiles(64, 64, 0.2)),
                                yolo().model(model),
                                yolo().model(model.withOutputs(List.of("a b"))),
                                yolo().model(model.withOutputs(List.of("a", "b"))),
                                yolo().model(model.withDetections(DetectionSettings.of(BoxFormat.YOLO))),
                                yolo().each(Each.REGION).margin(0.1),
                                yolo().each(Each.REGION),
                                yolo().each(Each.REGION).regions(List.of(new Region(0, 0, 1, 1, null))))
                        .map(recipe -> recipe.build().hash()))
                .doesNotHaveDuplicates();
    }

    @Test
    void aStrideShrinksTheLetterbox() {
        Geometry geometry = Geometry.of(yolo().stride(32).build().sizing(), 1920, 1080);
        assertThat(geometry.down()).isEqualTo(new Span(1080, 360, 0, 360, 12, 12));
    }

    @Test
    void aPictureThatComesOutPastLongSideStillFitsItsSquare() {
        Recipe.Builder detr =
                Recipe.builder("detr").fit(Fit.SHORT_SIDE).shortSide(800).longSide(1333);
        assertThat(Geometry.of(detr.build().sizing(), 1335, 100).across().total())
                .isEqualTo(1335);
        assertThat(Geometry.of(detr.padTo(1333).build().sizing(), 1335, 100))
                .isEqualTo(new Geometry(new Span(1335, 1333, 0, 1333, 0, 0), new Span(100, 100, 0, 100, 0, 1233)));
    }

    @Test
    void aSideIsNeverRoundedDownToNothing() {
        Recipe recipe = Recipe.builder("a")
                .fit(Fit.SHORT_SIDE)
                .shortSide(64)
                .longSide(100)
                .multipleOf(32)
                .build();
        assertThat(Geometry.of(recipe.sizing(), 1000, 1).shape(recipe.values())).containsExactly(3, 32, 96);
    }

    @Test
    void paddingThatIsNotNormalisedIsStoredAsItIs() {
        Values values = yolo().normalizePadding(false).padValue(0, 1, 2).build().values();
        assertThat(new ValueTable(values).padding(2)).isEqualTo(Float.floatToIntBits(2));
    }

    @Test
    void theTwoCropRoundingsDifferOnAnOddMargin() {
        Recipe.Builder crop =
                Recipe.builder("crop").fit(Fit.CENTER_CROP).size(10, 10).shortSide(10);
        assertThat(Geometry.of(crop.build().sizing(), 13, 10).across().skipped())
                .isEqualTo(2);
        assertThat(Geometry.of(crop.cropRounding(CropRounding.FLOOR).build().sizing(), 13, 10)
                        .across()
                        .skipped())
                .isEqualTo(1);
    }

    @Test
    void aCenterCropOfASliverPlansOnlyWhatItKeeps() {
        Recipe clip = Recipe.builder("clip").preset(Preset.CLIP).build();
        Plan plan = new Plan(clip, new ValueTable(clip.values()), Geometry.of(clip.sizing(), 1, 16_384));
        assertThat(plan.geometry().down().resized()).isEqualTo(224 * 16_384);
        assertThat(plan.heapBytes()).isLessThan(20_000);
    }

    @ParameterizedTest
    @CsvSource({
        "1, 3c00",
        "-2, c000",
        "2049, 6800",
        "2051, 6802",
        "65519, 7bff",
        "65520, 7c00",
        "1e30, 7c00",
        "0x1p-24, 0001",
        "0x1p-25, 0000",
        "0x3p-25, 0002",
        "0x1.ffep-15, 0400",
        "-0.0, 8000"
    })
    void float16RoundsToNearestEven(float value, String bits) {
        assertThat(ValueTable.encode(Dtype.FLOAT16, value)).isEqualTo(Integer.parseInt(bits, 16));
    }

    @ParameterizedTest
    @EnumSource(Filter.class)
    void theCountOfWeightsIsNeverTooLow(Filter filter) {
        for (int[] sizes : new int[][] {{1, 640}, {7680, 32}, {100, 99}, {99, 100}, {1000, 1}, {10, 4}}) {
            Span span = new Span(sizes[0], sizes[1], 0, sizes[1], 0, 0);
            assertThat(filter.weightCount(span))
                    .isGreaterThanOrEqualTo(
                            (long) sizes[1] * filter.taps(span, true).stride());
        }
    }

    @Test
    void theCacheDropsWhatWasUsedLongestAgo() {
        BoundedCache<String, String> cache = new BoundedCache<>(4, String::length);
        cache.get("a", () -> "aa");
        cache.get("b", () -> "bb");
        assertThat(cache.get("a", () -> "new")).isEqualTo("aa");
        cache.get("c", () -> "c");
        assertThat(cache.get("a", () -> "new")).isEqualTo("aa");
        assertThat(cache.get("b", () -> "too heavy to keep")).isEqualTo("too heavy to keep");
        assertThat(cache.get("b", () -> "new")).isEqualTo("new");
    }
}
