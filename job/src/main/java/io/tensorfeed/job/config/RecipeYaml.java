package io.tensorfeed.job.config;

import io.tensorfeed.recipe.Border;
import io.tensorfeed.recipe.DetectionSettings;
import io.tensorfeed.recipe.Dtype;
import io.tensorfeed.recipe.Encoding;
import io.tensorfeed.recipe.Fit;
import io.tensorfeed.recipe.ModelSettings;
import io.tensorfeed.recipe.MotionSettings;
import io.tensorfeed.recipe.PictureParts;
import io.tensorfeed.recipe.Recipe;
import io.tensorfeed.recipe.SizeRules;
import io.tensorfeed.recipe.Sizing;
import io.tensorfeed.recipe.Tiles;
import io.tensorfeed.recipe.Values;
import io.tensorfeed.schemas.Internal;
import io.tensorfeed.schemas.Region;
import io.tensorfeed.settings.Spelling;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.snakeyaml.engine.v2.api.Dump;
import org.snakeyaml.engine.v2.api.DumpSettings;
import org.snakeyaml.engine.v2.schema.CoreSchema;

/** Writes a recipe with every key that counts for it, and no preset or Hugging Face file, as YAML that loads again. */
public final class RecipeYaml {
    private RecipeYaml() {}

    /** A mapping of all of the configuration's recipes. */
    @Internal
    public static String of(JobConfig config) {
        return of(config, null);
    }

    /** The same, for machines that keep every model in the folder {@code models}, if that is not null. */
    @Internal
    public static String of(JobConfig config, @Nullable Path models) {
        return config.recipes().stream()
                .map(recipe -> write(recipe, config.recipeTopics().get(recipe.name()), models))
                .collect(Collectors.joining());
    }

    /** A mapping of one entry, whose key is the recipe's name. {@code topic} is null where it has none of its own. */
    public static String of(Recipe recipe, @Nullable String topic) {
        return write(recipe, topic, null);
    }

    private static String write(Recipe recipe, @Nullable String topic, @Nullable Path models) {
        Keys keys = new Keys().put("streams", recipe.streams()).put("topic", topic);
        choice(keys, recipe);
        parts(keys, recipe);
        sizing(keys, recipe.sizing());
        if (recipe.sizing().fit() != Fit.NONE) {
            keys.put("interpolation", recipe.interpolation());
        }
        values(keys, recipe.values(), recipe.sizing().pads());
        if (recipe.output().encoding() != Encoding.RAW) {
            keys.put("encoding", recipe.output().encoding())
                    .put("quality", recipe.output().quality());
        }
        ModelSettings model = recipe.output().model();
        keys.put("model", model == null ? null : model(model, models));
        return new Dump(DumpSettings.builder()
                        .setSchema(new CoreSchema())
                        .setSplitLines(false)
                        .build())
                .dumpToString(Map.of(recipe.name(), keys.map));
    }

    private static void choice(Keys keys, Recipe recipe) {
        keys.putUnless(false, "keyframes", recipe.choice().keyframes())
                .putUnless(1, "every", recipe.every())
                .putUnless(0.0, "fps", recipe.choice().fps());
        MotionSettings motion = recipe.choice().motion();
        if (motion != null) {
            keys.put(
                    "motion",
                    new Keys()
                            .put("threshold", motion.threshold())
                            .put("area", motion.area())
                            .put("atLeastEvery", motion.atLeastEvery().toMillis() + "ms")
                            .map);
        }
    }

    private static void parts(Keys keys, Recipe recipe) {
        PictureParts parts = recipe.parts();
        Tiles tiles = parts.tiles();
        keys.put("each", recipe.each());
        if (tiles != null) {
            keys.put(
                    "tiles",
                    new Keys()
                            .put("width", tiles.width())
                            .put("height", tiles.height())
                            .put("overlap", tiles.overlap())
                            .map);
        }
        keys.put("regions", recipe.regions().stream().map(RecipeYaml::zone).toList())
                .put("regions", parts.regionsFrom())
                .putUnless(0.0, "margin", parts.margin())
                .putUnless(0, "minSize", parts.minSize());
    }

    private static Map<String, Object> zone(Region zone) {
        return new Keys()
                .put("x", zone.x())
                .put("y", zone.y())
                .put("width", zone.width())
                .put("height", zone.height())
                .put("id", zone.id())
                .map;
    }

    private static void sizing(Keys keys, Sizing sizing) {
        SizeRules rules = sizing.rules();
        keys.put("fit", sizing.fit())
                .putUnless(0, "width", sizing.width())
                .putUnless(0, "height", sizing.height())
                .putUnless(0, "shortSide", sizing.shortSide())
                .putUnless(0, "longSide", rules.longSide())
                .putUnless(0, "multipleOf", rules.multipleOf());
        if (sizing.fit() == Fit.LETTERBOX) {
            keys.put("align", sizing.align())
                    .putUnless(0, "stride", sizing.stride())
                    .put("upscale", sizing.upscale())
                    .put("sizeRounding", rules.sizeRounding());
        } else if (sizing.fit() == Fit.CENTER_CROP) {
            keys.put("cropRounding", sizing.cropRounding());
        }
        keys.putUnless(0, "padTo", rules.padTo()).putUnless(0, "padToMultipleOf", rules.padToMultipleOf());
        Border border = sizing.border();
        if (!border.equals(Border.NONE)) {
            keys.put(
                    "border",
                    new Keys()
                            .put("left", border.left())
                            .put("top", border.top())
                            .put("right", border.right())
                            .put("bottom", border.bottom())
                            .map);
        }
    }

    private static void values(Keys keys, Values values, boolean pads) {
        if (pads) {
            keys.put("padValue", values.padValue()).putUnless(true, "normalizePadding", values.normalizePadding());
        }
        keys.put("channels", values.channels());
        if (values.dtype() != Dtype.UINT8) {
            keys.put("divisor", values.divisor()).put("mean", values.mean()).put("std", values.std());
        }
        keys.put("dtype", values.dtype()).put("layout", values.layout());
    }

    private static Map<String, Object> model(ModelSettings model, @Nullable Path folder) {
        Path file = Path.of(model.file());
        Keys keys = new Keys()
                .put(
                        "file",
                        folder == null
                                ? model.file()
                                : folder.resolve(file.getFileName()).toString())
                .put("outputs", model.outputs())
                .put("batch", model.batch());
        DetectionSettings boxes = model.detections();
        if (boxes != null) {
            keys.put("detections", boxes.format())
                    .put("minScore", boxes.minScore())
                    .put("iou", boxes.iou())
                    .put("maxDetections", boxes.maxDetections())
                    .put("classes", boxes.classes())
                    .put("labels", boxes.labels());
        }
        return keys.map;
    }

    /** A mapping in the order written, without its nulls and empty lists. */
    private static final class Keys {
        final Map<String, Object> map = new LinkedHashMap<>();

        Keys put(String key, @Nullable Object value) {
            if (value instanceof List<?> list) {
                // A copy, since one list under two keys would be written as an anchor and an alias.
                map.compute(key, (same, old) -> list.isEmpty() ? old : new ArrayList<>(list));
            } else if (value != null) {
                map.put(key, value instanceof Enum<?> constant ? Spelling.of(constant) : value);
            }
            return this;
        }

        Keys putUnless(Object unused, String key, Object value) {
            return put(key, value.equals(unused) ? null : value);
        }
    }
}
