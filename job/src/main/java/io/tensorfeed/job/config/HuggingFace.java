package io.tensorfeed.job.config;

import com.fasterxml.jackson.databind.JsonNode;
import io.tensorfeed.recipe.CropRounding;
import io.tensorfeed.recipe.Fit;
import io.tensorfeed.recipe.Interpolation;
import io.tensorfeed.recipe.Recipe;
import io.tensorfeed.recipe.Sizing;
import io.tensorfeed.schemas.Text;
import io.tensorfeed.text.Words;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * Starts a recipe from a Hugging Face processor's file. What would not come out bit for bit is refused by name, unless
 * the recipe replaces that step with a key of its own.
 */
final class HuggingFace {
    private static final List<String> READ_KEYS = List.of(
            "image_processor_type",
            "feature_extractor_type",
            "do_resize",
            "size",
            "default_to_square",
            "resample",
            "do_center_crop",
            "crop_size",
            "do_rescale",
            "rescale_factor",
            "do_normalize",
            "image_mean",
            "image_std");

    /** These change no pixel of an RGB picture. {@code pad_size} counts only under {@code do_pad}, which is refused. */
    private static final Set<String> HARMLESS_KEYS = Set.of(
            "processor_class",
            "_processor_class",
            "_valid_processor_keys",
            "transformers_version",
            "do_convert_rgb",
            "device",
            "return_tensors",
            "disable_grouping",
            "input_data_format",
            "image_seq_length",
            "do_reduce_labels",
            "reduce_labels",
            "pad_size");

    private final ProcessorFile file;
    private final ImageProcessor processor;
    private final Section overrides;
    private final Recipe.Builder recipe;

    private HuggingFace(ProcessorFile file, Section overrides, Recipe.Builder recipe) throws ConfigException {
        this.file = file;
        this.processor = processorOf(file);
        this.overrides = overrides;
        this.recipe = recipe;
    }

    static void apply(Section section, Path directory, Recipe.Builder recipe) throws ConfigException {
        HuggingFace model =
                new HuggingFace(ProcessorFile.open(section.require("huggingface"), directory), section, recipe);
        model.refuseOtherKeys();
        model.geometry();
        model.rescale();
        model.normalize();
    }

    private static ImageProcessor processorOf(ProcessorFile file) throws ConfigException {
        String key = file.has("image_processor_type") ? "image_processor_type" : "feature_extractor_type";
        if (!file.has(key)) {
            // The oldest files name no processor, and transformers then goes by the model's type.
            return ImageProcessor.ofModel(file.modelType())
                    .orElseThrow(
                            () -> file.refuse(
                                    "the file has no image_processor_type or feature_extractor_type, and what its keys"
                                            + " mean depends on the processor; add one, as in \"image_processor_type\": \"ViTImageProcessor\""));
        }
        String type = file.get(key).asText().strip();
        Optional<ImageProcessor> processor = ImageProcessor.named(type);
        if (processor.isPresent()) {
            return processor.get();
        }
        String refusal = "cannot reproduce the processor " + Text.quote(type);
        if (type.endsWith("Fast")
                && ImageProcessor.named(type.substring(0, type.length() - 4)).isPresent()) {
            throw file.refuse(refusal + ", which resizes with torchvision; remove Fast from " + key
                    + " to get what its PIL backend gives");
        }
        List<String> known = Arrays.stream(ImageProcessor.values())
                .map(ImageProcessor::className)
                .toList();
        throw file.refuse(refusal + "; write the recipe's keys yourself, or use one of " + String.join(", ", known));
    }

    private void refuseOtherKeys() throws ConfigException {
        for (var entry : file.entries()) {
            String key = entry.getKey();
            JsonNode value = entry.getValue();
            if (READ_KEYS.contains(key) || HARMLESS_KEYS.contains(key) || value.isNull() || isIgnoredByBlip(key)) {
                continue;
            }
            // A step that is switched off does nothing, but a misspelt do_normalize leaves its step on.
            Optional<String> meant = READ_KEYS.stream()
                    .filter(known -> Words.isTypoOf(key, known))
                    .findFirst();
            boolean off = value.isBoolean() && !value.booleanValue() && meant.isEmpty();
            if (!off && !(key.equals("data_format") && value.asText().equals("channels_first"))) {
                throw file.refuse("cannot reproduce the key " + Text.quote(key) + "; "
                        + meant.map(known -> "did you mean " + known + "?")
                                .orElse("remove it from the file if the model does without it"));
            }
        }
    }

    /** BLIP's files carry these. It never reads the divisor, and pads only up to a batch's largest image. */
    private boolean isIgnoredByBlip(String key) {
        return processor == ImageProcessor.BLIP
                && (key.equals("size_divisor") || (key.equals("do_pad") && !file.has("pad_size")));
    }

    private void geometry() throws ConfigException {
        boolean crops = file.flag("do_center_crop", processor.geometry == ImageProcessor.Geometry.CROP);
        if (!file.flag("do_resize", true)) {
            recipe.fit(Fit.NONE);
            refuseFitIf(crops, "do_center_crop without do_resize");
            return;
        }
        if (!overrides.has("interpolation")) {
            recipe.interpolation(interpolation());
        }
        Size size = size();
        Size crop = crops ? cropSize() : size;
        if (size.shortestEdge()) {
            recipe.fit(Fit.CENTER_CROP).shortSide(size.width()).cropRounding(CropRounding.FLOOR);
            refuseFitIf(!crops, "a size that is a shortest_edge without do_center_crop");
            refuseFitIf(
                    Math.max(crop.width(), crop.height()) > size.width() && !overrides.has("shortSide"),
                    "a crop_size larger than size, which pads");
        } else {
            recipe.fit(Fit.STRETCH);
            refuseFitIf(!crop.equals(size), "do_center_crop to a crop_size after a size that is a height and width");
        }
        recipe.size(crop.width(), crop.height());
    }

    private void refuseFitIf(boolean unsupported, String what) throws ConfigException {
        if (unsupported && !overrides.has("fit")) {
            throw file.refuse("cannot reproduce " + what + "; set fit in the recipe to choose another geometry");
        }
    }

    private Interpolation interpolation() throws ConfigException {
        int resample = file.has("resample") ? file.integer("resample", file.get("resample")) : processor.resample;
        return switch (resample) {
            case 1 -> Interpolation.PILLOW_LANCZOS;
            case 2 -> Interpolation.PILLOW_BILINEAR;
            case 3 -> Interpolation.PILLOW_BICUBIC;
            default ->
                throw file.refuse("cannot reproduce resample " + resample + ", only 1 (Lanczos), 2 (bilinear) and 3"
                        + " (bicubic); set interpolation in the recipe to choose another filter");
        };
    }

    private Size size() throws ConfigException {
        if (!file.has("size")) {
            return new Size(processor.size, processor.size, processor.geometry == ImageProcessor.Geometry.CROP);
        }
        return parseSize("size", !file.flag("default_to_square", processor.geometry == ImageProcessor.Geometry.SQUARE));
    }

    private Size cropSize() throws ConfigException {
        if (!file.has("crop_size") && processor.geometry == ImageProcessor.Geometry.CROP) {
            return new Size(ImageProcessor.CROP_SIDE, ImageProcessor.CROP_SIDE, false);
        }
        Size crop = file.has("crop_size") ? parseSize("crop_size", false) : null;
        if (crop == null || crop.shortestEdge()) {
            throw file.refuse("do_center_crop needs a crop_size that is a number, or a height and width");
        }
        return crop;
    }

    private Size parseSize(String key, boolean numberIsShortestEdge) throws ConfigException {
        JsonNode value = file.get(key);
        if (value.isValueNode()) {
            return new Size(side(key, value), side(key, value), numberIsShortestEdge);
        }
        if (value.isArray() && value.size() == 2) {
            return new Size(side(key, value.get(1)), side(key, value.get(0)), false);
        }
        List<String> parts = value.properties().stream()
                .filter(part -> !part.getValue().isNull())
                .map(part -> part.getKey())
                .sorted()
                .toList();
        if (parts.equals(List.of("height", "width"))) {
            return new Size(side(key, value.path("width")), side(key, value.path("height")), false);
        }
        if (parts.equals(List.of("shortest_edge"))) {
            int edge = side(key, value.path("shortest_edge"));
            return new Size(edge, edge, true);
        }
        throw file.refuse("cannot reproduce a " + key + " of "
                + Text.quote(parts.isEmpty() ? value.toString() : String.join(", ", parts))
                + "; it must be a number, a shortest_edge, or a height and width");
    }

    private int side(String key, JsonNode value) throws ConfigException {
        int side = file.integer(key, value);
        if (side < 1 || side > Sizing.MAX_SIDE) {
            throw file.refuse(key + " must be from 1 to " + Sizing.MAX_SIDE + ", not " + side);
        }
        return side;
    }

    /** Hugging Face multiplies in float64 and rounds; we divide in float32. For some factors the two differ. */
    private void rescale() throws ConfigException {
        if (overrides.has("divisor")) {
            return;
        }
        double factor = 1;
        if (file.flag("do_rescale", true)) {
            factor = file.has("rescale_factor") ? file.number("rescale_factor", file.get("rescale_factor")) : 1 / 255.0;
        }
        float divisor = (float) (1 / factor);
        if (!(divisor > 0 && Float.isFinite(divisor))) {
            throw file.refuse("rescale_factor must be a finite number above 0, not " + factor);
        }
        for (int pixel = 0; pixel < 256; pixel++) {
            if (Float.compare((float) (pixel * factor), pixel / divisor) != 0) {
                throw file.refuse("cannot reproduce rescale_factor " + factor + ": dividing by " + divisor
                        + " rounds the pixel value " + pixel
                        + " differently; set divisor in the recipe to accept that");
            }
        }
        recipe.divisor(divisor);
    }

    private void normalize() throws ConfigException {
        if (file.flag("do_normalize", true)) {
            recipe.mean(file.perChannel("image_mean", processor.statistics.mean()))
                    .std(file.perChannel("image_std", processor.statistics.std()));
        }
    }

    /** For a shortest edge, both sides hold it. */
    private record Size(int width, int height, boolean shortestEdge) {}
}
