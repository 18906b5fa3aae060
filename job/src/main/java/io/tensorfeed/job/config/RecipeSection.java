package io.tensorfeed.job.config;

import io.tensorfeed.recipe.Align;
import io.tensorfeed.recipe.Border;
import io.tensorfeed.recipe.Channels;
import io.tensorfeed.recipe.CropRounding;
import io.tensorfeed.recipe.Dtype;
import io.tensorfeed.recipe.Encoding;
import io.tensorfeed.recipe.Fit;
import io.tensorfeed.recipe.Interpolation;
import io.tensorfeed.recipe.Preset;
import io.tensorfeed.recipe.Recipe;
import io.tensorfeed.recipe.SizeRounding;
import io.tensorfeed.recipe.Sizing;
import io.tensorfeed.recipe.TensorLayout;
import io.tensorfeed.schemas.Text;
import io.tensorfeed.settings.InvalidSettingException;
import io.tensorfeed.settings.Limits;
import io.tensorfeed.settings.Spelling;
import io.tensorfeed.text.Words;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;

/** Reads one recipe. */
final class RecipeSection {
    static final List<String> KEYS = List.of(
            "preset",
            "huggingface",
            "streams",
            "topic",
            "keyframes",
            "every",
            "fps",
            "motion",
            "each",
            "tiles",
            "regions",
            "margin",
            "minSize",
            "fit",
            "width",
            "height",
            "align",
            "stride",
            "upscale",
            "shortSide",
            "cropRounding",
            "longSide",
            "multipleOf",
            "sizeRounding",
            "padTo",
            "padToMultipleOf",
            "border",
            "padValue",
            "normalizePadding",
            "interpolation",
            "channels",
            "divisor",
            "mean",
            "std",
            "dtype",
            "layout",
            "encoding",
            "quality",
            "model");

    private static final List<String> BORDER_KEYS = List.of("left", "top", "right", "bottom");

    private static final Map<String, Dtype> DTYPES = Map.of(
            "fp32", Dtype.FLOAT32,
            "f32", Dtype.FLOAT32,
            "float", Dtype.FLOAT32,
            "fp16", Dtype.FLOAT16,
            "f16", Dtype.FLOAT16,
            "half", Dtype.FLOAT16,
            "bf16", Dtype.BFLOAT16,
            "u8", Dtype.UINT8);
    private static final Map<String, Channels> CHANNELS =
            Map.of("grey", Channels.GRAY, "grayscale", Channels.GRAY, "greyscale", Channels.GRAY);
    private static final Map<String, TensorLayout> LAYOUTS =
            Map.of("channelsfirst", TensorLayout.CHW, "channelslast", TensorLayout.HWC);
    private static final Map<String, Interpolation> INTERPOLATIONS = Map.of(
            "opencvbilinear", Interpolation.OPENCV_LINEAR,
            "pilbilinear", Interpolation.PILLOW_BILINEAR,
            "pilbicubic", Interpolation.PILLOW_BICUBIC,
            "pillanczos", Interpolation.PILLOW_LANCZOS);

    private final Section section;

    RecipeSection(Section section) {
        this.section = section;
    }

    /** {@code directory} is where relative paths start, and {@code earlier} are the recipes above this one. */
    Recipe read(String name, Path directory, Limits limits, List<Recipe> earlier) throws ConfigException {
        Recipe.Builder builder = Recipe.builder(name);
        if (section.has("preset") && section.has("huggingface")) {
            throw section.error("huggingface", "preset and huggingface are both starting points; keep one");
        }
        section.ifPresent("preset", s -> s.choice(Preset.class), builder::preset);
        if (section.has("huggingface")) {
            HuggingFace.apply(section, directory, builder);
        }
        ChoosingKeys.apply(section, builder);
        override(builder);
        section.ifPresent("model", s -> ModelSection.read(s, directory), builder::model);
        Recipe recipe;
        try {
            recipe = builder.build();
            recipe.requireDetectorAmong(earlier);
        } catch (InvalidSettingException invalid) {
            throw section.error(invalid);
        }
        refuseIgnoredKeys(recipe);
        if (section.has("quality") && recipe.output().encoding() != Encoding.JPEG) {
            throw section.error("quality", "quality needs encoding: jpeg");
        }
        checkLimits(recipe, limits);
        return recipe;
    }

    private void override(Recipe.Builder recipe) throws ConfigException {
        section.ifPresent("fit", s -> s.choice(Fit.class, Map.of("centrecrop", Fit.CENTER_CROP)), recipe::fit);
        section.ifPresent("width", Setting::integer, recipe::width);
        section.ifPresent("height", Setting::integer, recipe::height);
        section.ifPresent("align", RecipeSection::align, recipe::align);
        section.ifPresent("stride", RecipeSection::numberOrNone, recipe::stride);
        section.ifPresent("upscale", Setting::flag, recipe::upscale);
        section.ifPresent("shortSide", Setting::integer, recipe::shortSide);
        section.ifPresent("cropRounding", s -> s.choice(CropRounding.class), recipe::cropRounding);
        section.ifPresent("longSide", RecipeSection::numberOrNone, recipe::longSide);
        section.ifPresent("multipleOf", RecipeSection::numberOrNone, recipe::multipleOf);
        section.ifPresent("padTo", RecipeSection::numberOrNone, recipe::padTo);
        section.ifPresent("padToMultipleOf", RecipeSection::numberOrNone, recipe::padToMultipleOf);
        section.ifPresent("sizeRounding", s -> s.choice(SizeRounding.class), recipe::sizeRounding);
        section.ifPresent("normalizePadding", Setting::flag, recipe::normalizePadding);
        section.ifPresent("border", RecipeSection::border, recipe::border);
        section.ifPresent("padValue", Setting::integers, recipe::padValue);
        section.ifPresent("interpolation", RecipeSection::interpolation, recipe::interpolation);
        section.ifPresent("channels", s -> s.choice(Channels.class, CHANNELS), recipe::channels);
        section.ifPresent("divisor", Setting::number, recipe::divisor);
        section.ifPresent("mean", Setting::numbers, recipe::mean);
        section.ifPresent("std", Setting::numbers, recipe::std);
        section.ifPresent("dtype", s -> s.choice(Dtype.class, DTYPES), recipe::dtype);
        section.ifPresent("layout", s -> s.choice(TensorLayout.class, LAYOUTS), recipe::layout);
        section.ifPresent("encoding", s -> s.choice(Encoding.class, Map.of("jpg", Encoding.JPEG)), recipe::encoding);
        section.ifPresent("quality", Setting::integer, recipe::quality);
    }

    /** Refuses keys that the recipe's fit ignores, such as {@code stride} with no letterbox, unless they say the default. */
    private void refuseIgnoredKeys(Recipe recipe) throws ConfigException {
        Sizing sizing = recipe.sizing();
        Fit fit = sizing.fit();
        if (fit == Fit.NONE || fit == Fit.SHORT_SIDE) {
            refuseIf("width", s -> true, fit, "a fit that resizes to it");
            refuseIf("height", s -> true, fit, "a fit that resizes to it");
        }
        if (fit != Fit.LETTERBOX) {
            refuseIf("align", s -> align(s) != Align.CENTER, fit, "fit: letterbox");
            refuseIf("stride", s -> numberOrNone(s) != 0, fit, "fit: letterbox");
            refuseIf("upscale", s -> !s.flag(), fit, "fit: letterbox");
            refuseIf(
                    "sizeRounding", s -> s.choice(SizeRounding.class) != SizeRounding.HALF_EVEN, fit, "fit: letterbox");
        }
        if (!sizing.pads()) {
            String padding = "fit: letterbox or a border";
            refuseIf("padValue", s -> Arrays.stream(s.integers()).anyMatch(value -> value != 0), fit, padding);
            refuseIf("normalizePadding", s -> !s.flag(), fit, padding);
        }
        if (fit != Fit.CENTER_CROP) {
            refuseIf(
                    "cropRounding",
                    s -> s.choice(CropRounding.class) != CropRounding.HALF_EVEN,
                    fit,
                    "fit: center-crop");
        }
        if (fit != Fit.SHORT_SIDE) {
            refuseIf("shortSide", s -> fit != Fit.CENTER_CROP, fit, "fit: center-crop or short-side");
            refuseIf("longSide", s -> numberOrNone(s) != 0, fit, "fit: short-side");
            refuseIf("padTo", s -> numberOrNone(s) != 0, fit, "fit: short-side");
            refuseIf(
                    "multipleOf",
                    s -> fit != Fit.LEAST_CHANGE && numberOrNone(s) > 1,
                    fit,
                    "fit: short-side or least-change");
        }
    }

    private void refuseIf(String key, Setting.Reader<Boolean> misleads, Fit fit, String needed) throws ConfigException {
        Setting setting = section.find(key);
        // Merged keys are a starting point like a preset: a recipe may choose a fit that leaves some of them idle.
        int fitMerges = section.get("fit", Setting::merges, 0);
        if (setting != null && setting.merges() <= fitMerges && misleads.read(setting)) {
            throw setting.error(key + " has no effect with fit: " + Spelling.of(fit) + "; remove it, or use " + needed);
        }
    }

    private void checkLimits(Recipe recipe, Limits limits) throws ConfigException {
        long bytes = recipe.largestTensorBytes().orElse(0);
        if (bytes > limits.maxTensorBytes()) {
            throw section.error(
                    "width",
                    "one tensor takes " + bytes + " bytes, but limits.maxTensorBytes is " + limits.maxTensorBytes()
                            + "; raise the limit or make the tensor smaller");
        }
        if (recipe.regions().size() > limits.maxRegions()) {
            throw section.error(
                    "regions",
                    "there are " + recipe.regions().size() + " zones, but limits.maxRegions is " + limits.maxRegions());
        }
    }

    private static Border border(Setting setting) throws ConfigException {
        if (setting.isNone()) {
            return Border.NONE;
        }
        if (setting.isList()) {
            throw setting.error("name the sides, as in {left: 8, top: 0, right: 8, bottom: 0}");
        }
        if (!setting.isMapping()) {
            int all = setting.integer();
            return new Border(all, all, all, all);
        }
        Section sides = Section.of(setting, BORDER_KEYS);
        return new Border(
                sides.get("left", Setting::integer, 0),
                sides.get("top", Setting::integer, 0),
                sides.get("right", Setting::integer, 0),
                sides.get("bottom", Setting::integer, 0));
    }

    private static Align align(Setting setting) throws ConfigException {
        return setting.choice(Align.class, Map.of("centre", Align.CENTER));
    }

    private static int numberOrNone(Setting setting) throws ConfigException {
        return setting.isNone() ? 0 : setting.integer();
    }

    /** Plain "bilinear" gets no suggestion: OpenCV's and Pillow's differ, and the wrong one silently costs accuracy. */
    private static Interpolation interpolation(Setting setting) throws ConfigException {
        if (List.of("linear", "bilinear").contains(Words.fold(setting.text()))) {
            throw setting.error(Text.quote(setting.text()) + " differs between libraries; use opencv-linear or"
                    + " pillow-bilinear, whichever the model was trained with");
        }
        return setting.choice(Interpolation.class, INTERPOLATIONS);
    }
}
