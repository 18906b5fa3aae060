package io.tensorfeed.job.config;

import static io.tensorfeed.job.config.Configs.recipe;
import static io.tensorfeed.job.config.Configs.withRecipe;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.tensorfeed.recipe.Recipe;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class HuggingFaceTest {
    private static final String FILE = "huggingface: model/preprocessor_config.json";

    @TempDir
    Path directory;

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
        CLIP        | 'do_convert_rgb': true                       | preset: clip
        ChineseCLIP | 'processor_class': 'x', 'do_pad': false      | preset: clip
        Bit         | 'size': {'shortest_edge': 256}               | preset: clip; shortSide: 256
        Siglip      | 'do_center_crop': null, 'crop_pct': null     | preset: siglip
        ViT         | 'data_format': 'channels_first'              | preset: vit
        MobileNetV1 | 'do_resize': true                            | preset: vit; fit: center-crop; shortSide: 256; cropRounding: floor
        MobileNetV2 | 'size': 300                                  | preset: vit; fit: center-crop; shortSide: 300; cropRounding: floor
        Blip        | 'do_resize': true                            | preset: clip; fit: stretch; width: 384; height: 384
        Blip        | 'do_pad': true, 'size_divisor': 32           | preset: clip; fit: stretch; width: 384; height: 384
        CLIP        | 'size': 336, 'crop_size': 320                | preset: clip; shortSide: 336; width: 320; height: 320
        CLIP        | 'crop_size': {'height': 80, 'width': 64}     | preset: clip; width: 64; height: 80
        CLIP        | 'size': {'height': 224, 'width': 224}        | preset: clip; fit: stretch
        CLIP        | 'size': 224, 'default_to_square': true       | preset: clip; fit: stretch
        ViT         | 'size': 384, 'resample': 1                   | preset: vit; width: 384; height: 384; interpolation: pillow-lanczos
        ViT         | 'size': [48, 72]                             | preset: vit; width: 72; height: 48
        ViT         | 'do_resize': false, 'resample': 0            | fit: none; mean: 0.5; std: 0.5
        ViT         | 'do_normalize': false, 'image_mean': 0.2     | preset: vit; mean: 0; std: 1
        ViT         | 'image_mean': [1, 2, 3], 'image_std': 2      | preset: vit; mean: [1, 2, 3]; std: 2
        ViT         | 'do_rescale': false, 'rescale_factor': 0.5   | preset: vit; divisor: 1
        ViT         | 'rescale_factor': 0.00392156862745098        | preset: vit
        ViT         | 'rescale_factor': 0.00784313725490196        | preset: vit; divisor: 127.5
        """)
    void eachProcessorHasItsOwnDefaultsAndMeaningOfSize(String family, String keys, String same) throws Exception {
        assertThat(load(json(family, keys), FILE)).isEqualTo(recipe(same));
        assertThat(load("{'feature_extractor_type': '" + family + "FeatureExtractor', " + keys + "}", FILE))
                .isEqualTo(recipe(same));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
        Donut    | 'size': 224                                      | "DonutImageProcessor"
        ConvNext | 'size': 224, 'crop_pct': 1.1                     | crop_pct of 1.1
        ConvNext | 'size': [224, 224]                               | needs a size that is a shortest_edge
        ConvNext | 'do_center_crop': true                           | do_center_crop for ConvNext
        Detr     | 'pad_size': [800, 1333]                          | not every picture fits
        Detr     | 'size': {'longest_edge': 9}                      | takes no size
        RTDetr   | 'do_pad': true, 'pad_size': 600                  | pad_size smaller than size
        DPT      | 'size': 400, 'ensure_multiple_of': 32            | halfway
        DPT      | 'size': {'shortest_edge': 9}                     | needs a size that is a height and width
        DPT      | 'keep_aspect_ration': false                      | did you mean keep_aspect_ratio?
        Sam      | 'size': 1024                                     | longest_edge alone
        Sam      | 'do_resize': false                               | pad_size without do_resize
        Blip     | 'do_pad': true, 'pad_size': 400                  | "do_pad"
        CLIP     | 'crop_pct': 0.875                                | "crop_pct"
        CLIP     | 'do_pad': true                                   | "do_pad"
        CLIP     | 'size_divisor': 32                               | "size_divisor"
        CLIP     | 'use_square_size': true                          | "use_square_size"
        CLIP     | 'data_format': 'channels_last'                   | "data_format"
        CLIP     | 'do_normalise': false                            | did you mean do_normalize?
        CLIP     | 'size': {'shortest_edge': 8, 'longest_edge': 9}  | longest_edge
        CLIP     | 'resample': 0                                    | resample 0
        CLIP     | 'resample': 4                                    | resample 4
        CLIP     | 'resample': 5                                    | resample 5
        CLIP     | 'do_resize': false                               | without do_resize
        CLIP     | 'size': 200                                      | crop_size larger than size
        CLIP     | 'size': {'height': 256, 'width': 256}            | after a size that is a height and width
        ViT      | 'do_center_crop': true                           | needs a crop_size
        CLIP     | 'rescale_factor': 0.00392157                     | rescale_factor 0.00392157
        CLIP     | 'rescale_factor': 0                              | above 0
        CLIP     | 'do_normalize': 'false'                          | true or false
        CLIP     | 'size': 0                                        | size must be from 1
        CLIP     | 'image_mean': [1, 2]                             | image_mean has 2 numbers
        CLIP     | 'size': 1, 'size': 2                             | a key twice
        CLIP     | 'size':                                          | not valid JSON
        """)
    void whatCannotBeReproducedIsRefusedByName(String family, String keys, String named) {
        assertThatThrownBy(() -> load(json(family, keys), FILE))
                .isInstanceOf(ConfigException.class)
                .hasMessageContainingAll(":3: recipes.a.huggingface: ", named);
    }

    @Test
    void aFileMustExistAndNameAProcessor() {
        assertThatThrownBy(() -> load("{'size': 224}", FILE)).hasMessageContaining("no image_processor_type");
        assertThatThrownBy(() -> load("{}", "huggingface: maker/model")).hasMessageContaining("no such file");
    }

    @Test
    void aFastTypeLoadsOnceTheRecipeNamesItsInterpolation() throws Exception {
        String fast = "{'image_processor_type': 'CLIPImageProcessorFast', 'device': null, 'default_to_square': false}";
        assertThatThrownBy(() -> load(fast, FILE))
                .hasMessageContainingAll("CLIPImageProcessorFast", "torchvision", "add interpolation: pillow-bicubic");
        assertThat(load(fast, FILE + "; interpolation: pillow-bicubic")).isEqualTo(recipe("preset: clip"));
    }

    @Test
    void inAFolderTheProcessorsFileWinsIfItHasTheSettings() throws Exception {
        Path newer = Files.createDirectories(directory.resolve("model")).resolve("processor_config.json");
        String stale = json("ViT", "'size': 224");
        Files.writeString(newer, "{\"processor_class\": \"ViTProcessor\"}");
        assertThat(load(stale, "huggingface: model")).isEqualTo(recipe("preset: vit"));
        Files.writeString(newer, "{\"image_processor\": {\"image_processor_type\": \"CLIPImageProcessor\"}}");
        assertThat(load(stale, "huggingface: model")).isEqualTo(recipe("preset: clip"));
        assertThat(load(stale, FILE)).isEqualTo(recipe("preset: vit"));
        Files.writeString(newer, "{");
        assertThatThrownBy(() -> load(stale, "huggingface: model"))
                .hasMessageContaining(": processor_config.json in \"model\" is not valid JSON");
    }

    @Test
    void paddingThatARecipeAddsIsTheProcessorsOwnKind() throws Exception {
        assertThat(load(json("Detr", "'do_pad': true"), FILE + "; padTo: 1333"))
                .isEqualTo(load(json("Detr", "'pad_size': 1333"), FILE));
    }

    @Test
    void aRecipesOwnKeyReplacesAStepThatWouldBeRefused() throws Exception {
        String keys = "; divisor: 255; interpolation: opencv-nearest; fit: stretch";
        String json = json("CLIP", "'rescale_factor': 0.00392157, 'resample': 0, 'do_center_crop': false");
        assertThat(load(json, FILE + keys)).isEqualTo(recipe("preset: clip" + keys));
    }

    @ParameterizedTest
    @ValueSource(strings = {"model", "./model/", "model/preprocessor_config.json"})
    void thePathMayBeAFolderAndTheKeysMayBeNested(String path) throws Exception {
        String json = "\uFEFF{'image_processor': " + json("ViT", "'size': 224") + "}\r\n";
        assertThat(load(json, "huggingface: " + path)).isEqualTo(recipe("preset: vit"));
    }

    @Test
    void aFileThatNamesNoProcessorGoesByTheModelBesideIt() throws Exception {
        Path model = Files.createDirectories(directory.resolve("model")).resolve("config.json");
        Files.writeString(model, "{\"model_type\": \"vit\"}");
        assertThat(load("{'do_resize': true, 'size': 224}", FILE)).isEqualTo(recipe("preset: vit"));
        Files.writeString(model, "{\"model_type\": \"donut\"}");
        assertThatThrownBy(() -> load("{'size': 224}", FILE)).hasMessageContaining("no image_processor_type");
    }

    private static String json(String family, String keys) {
        return "{'image_processor_type': '" + family + "ImageProcessor', " + keys + "}";
    }

    private Recipe load(String json, String recipeKeys) throws IOException, ConfigException {
        Path model = Files.createDirectories(directory.resolve("model"));
        Files.writeString(model.resolve("preprocessor_config.json"), json.replace('\'', '"'));
        Path config = Files.writeString(directory.resolve("c.yaml"), withRecipe(recipeKeys));
        return ConfigLoader.load(config, Map.of()).recipes().get(0);
    }
}
