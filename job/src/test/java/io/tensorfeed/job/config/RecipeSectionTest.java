package io.tensorfeed.job.config;

import static io.tensorfeed.job.config.Configs.parse;
import static io.tensorfeed.job.config.Configs.recipe;
import static io.tensorfeed.job.config.Configs.refusal;
import static io.tensorfeed.job.config.Configs.withRecipe;
import static org.assertj.core.api.Assertions.assertThat;

import io.tensorfeed.recipe.Align;
import io.tensorfeed.recipe.Border;
import io.tensorfeed.recipe.Channels;
import io.tensorfeed.recipe.CropRounding;
import io.tensorfeed.recipe.Dtype;
import io.tensorfeed.recipe.Each;
import io.tensorfeed.recipe.Fit;
import io.tensorfeed.recipe.Interpolation;
import io.tensorfeed.recipe.Preset;
import io.tensorfeed.recipe.Recipe;
import io.tensorfeed.recipe.Sizing;
import io.tensorfeed.recipe.TensorLayout;
import io.tensorfeed.recipe.Values;
import io.tensorfeed.schemas.Region;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

class RecipeSectionTest {
    @Test
    void everyKeyReachesTheRecipe() throws ConfigException {
        assertThat(recipe("streams: [dock-*, gate-?]; every: 5; each: region;"
                        + " regions: [{x: 1, y: 2, width: 3, height: 4, id: door}]; fit: letterbox; width: 320;"
                        + " height: 192; align: top-left; stride: 32; upscale: false;"
                        + " border: {left: 1, top: 2, right: 3, bottom: 4}; padValue: [7, 8, 9];"
                        + " interpolation: opencv-area; channels: bgr; divisor: 2; mean: [1, 2, 3]; std: 0.5;"
                        + " dtype: bfloat16; layout: hwc"))
                .isEqualTo(new Recipe(
                        "a",
                        List.of("dock-*", "gate-?"),
                        5,
                        Each.REGION,
                        List.of(new Region(1, 2, 3, 4, "door")),
                        new Sizing(
                                Fit.LETTERBOX,
                                320,
                                192,
                                Align.TOP_LEFT,
                                32,
                                false,
                                0,
                                CropRounding.HALF_EVEN,
                                new Border(1, 2, 3, 4)),
                        Interpolation.OPENCV_AREA,
                        new Values(
                                Channels.BGR,
                                List.of(7, 8, 9),
                                2,
                                List.of(1f, 2f, 3f),
                                List.of(0.5f),
                                Dtype.BFLOAT16,
                                TensorLayout.HWC)));
    }

    @ParameterizedTest
    @EnumSource
    void otherKeysOverrideAPresetWhereverItStands(Preset preset) throws ConfigException {
        assertThat(recipe("fit: center-crop; width: 64; shortSide: 700; cropRounding: floor; preset: " + preset))
                .isEqualTo(Recipe.builder("a")
                        .preset(preset)
                        .fit(Fit.CENTER_CROP)
                        .width(64)
                        .shortSide(700)
                        .cropRounding(CropRounding.FLOOR)
                        .build());
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
        dtype: FP16                        | dtype: float16
        dtype: half                        | dtype: float16
        DType: BF16                        | dtype: bfloat16
        fit: Center_Crop; shortSide: 700   | fit: center-crop; shortSide: 700
        align: " Top Left "                | align: top-left
        height: "1080"                     | height: 1080
        height: 1080.0                     | height: 1080
        height: 01080                      | height: 1080
        upscale: No                        | upscale: false
        upscale: yes                       | upscale: true
        streams: dock-*                    | streams: ["dock-*"]
        streams: [007, no]                 | streams: ["007", "no"]
        mean: (0.1, .2, 3e-1)              | mean: [0.1, 0.2, 0.3]
        border: 4                          | border: {left: 4, top: 4, right: 4, bottom: 4}
        border: none; stride: none         | every: 1
        channels: Grey                     | channels: gray
        dtype: uint8; mean: 0.5; std: 0.5  | dtype: uint8
        fit: stretch; upscale: true        | fit: stretch
        """)
    void valuesWorkAsPeopleTypeThem(String typed, String proper) throws ConfigException {
        assertThat(recipe("preset: yolo; " + typed)).isEqualTo(recipe("preset: yolo; " + proper));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
        preset: yolo; widht: 5                   | 4 | did you mean width?
        preset: yolo; pad_value: 5               | 4 | did you mean padValue?
        preset: yolov8                           | 3 | did you mean yolo?
        preset: yolo; dtype: flaot16             | 4 | did you mean float16?
        preset: yolo; layout: xyz                | 4 | use one of chw, hwc
        preset: yolo; interpolation: bilinear    | 4 | opencv-linear or pillow-bilinear
        preset: yolo; width: 64.5                | 4 | not a whole number
        preset: yolo; width: 4294967936          | 4 | does not fit
        preset: yolo; width: 1e999999999         | 4 | not a number
        preset: yolo; width: -1                  | 4 | from 1 to 16384
        preset: yolo; width:                     | 4 | the value is missing
        preset: yolo; width: [1, 2]              | 4 | found a list
        preset: yolo; divisor: 127,5             | 4 | decimal point
        preset: yolo; std: .nan                  | 4 | not a number
        preset: yolo; std: [1, 0, 1]             | 4 | above 0
        preset: yolo; mean: [1, 2]               | 4 | one or three
        preset: yolo; upscale: maybe             | 4 | neither true nor false
        preset: yolo; streams: a*, b*            | 4 | as a list
        preset: yolo; streams: []                | 4 | leave it out
        preset: yolo; regions: [{x: 1}]          | 4 | y is missing
        preset: yolo; border: {lfet: 1}          | 4 | did you mean left?
        preset: yolo; width: 1; Width: 2         | 5 | duplicate key; it is also on line 4
        preset: yolo; huggingface: a.json        | 4 | keep one
        preset: yolo; topic: a b                 | 4 | not a legal topic name
        preset: yolo; topic: frames              | 4 | both an input and an output
        preset: yolo; topic: frame-events        | 4 | both tensors and events
        width: 5                                 | 2 | needs a height
        preset: clip; shortSide: 100             | 4 | larger than the short side
        preset: vit; stride: 32                  | 4 | stride has no effect with fit: stretch
        preset: vit; align: top-left             | 4 | align has no effect
        preset: vit; upscale: no                 | 4 | upscale has no effect
        preset: vit; padValue: 114               | 4 | padValue has no effect
        preset: yolo; shortSide: 700             | 4 | shortSide has no effect with fit: letterbox
        preset: yolo; cropRounding: floor        | 4 | cropRounding has no effect
        preset: yolo; longSide: 700              | 4 | longSide has no effect
        preset: yolo; multipleOf: 32             | 4 | multipleOf has no effect
        preset: yolo; padTo: 700                 | 4 | padTo has no effect
        preset: vit; sizeRounding: floor         | 4 | sizeRounding has no effect
        preset: vit; normalizePadding: false     | 4 | normalizePadding has no effect
        fit: short-side                          | 2 | needs a shortSide
        fit: short-side; shortSide: 8; width: 8  | 5 | width has no effect
        fit: short-side; shortSide: 8; padTo: 9  | 5 | needs a longSide of 9 or less
        fit: none; width: 5                      | 4 | width has no effect with fit: none
        width: 16384; height: 16384              | 3 | 3221225472 bytes, but limits.maxTensorBytes is 268435456
        """)
    void aFaultGetsItsLineAndItsCause(String keys, int line, String cause) {
        assertThat(refusal(withRecipe(keys)))
                .startsWith("configuration:" + line + ": recipes.a")
                .contains(cause);
    }

    @Test
    void moreZonesThanTheLimitAreRefused() throws ConfigException {
        String zones = withRecipe("preset: vit; each: region; regions: [&z {x: 0, y: 0, width: 1, height: 1}, *z]");
        assertThat(parse(zones + "limits: {maxRegions: 2}").recipes().get(0).regions())
                .hasSize(2);
        assertThat(refusal(zones + "limits: {maxRegions: 1}")).contains(":5:", "2 zones", "maxRegions is 1");
    }

    @Test
    void ownKeysWinOverMergedOnesAndTheFirstMergeWinsOverTheSecond() throws ConfigException {
        JobConfig config = parse("""
                defaults: &small {width: 8, height: 8, fit: letterbox, stride: 4}
                x-half: &half {dtype: fp16, height: 99}
                recipes:
                  z: {width: 16, <<: [*small, *half]}
                  a: {<<: *small, fit: stretch}
                """);
        assertThat(config.recipes())
                .containsExactly(
                        Recipe.builder("z")
                                .size(16, 8)
                                .fit(Fit.LETTERBOX)
                                .stride(4)
                                .dtype(Dtype.FLOAT16)
                                .build(),
                        Recipe.builder("a").size(8, 8).build());
    }

    @Test
    void aFaultInMergedKeysPointsAtWhereTheyAreWritten() {
        assertThat(refusal("x-base: &base\n  prest: yolo\nrecipes:\n  a: {<<: *base}"))
                .contains(":2:", "did you mean preset?");
    }
}
