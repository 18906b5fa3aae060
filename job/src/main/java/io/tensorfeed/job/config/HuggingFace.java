package io.tensorfeed.job.config;

import com.fasterxml.jackson.databind.JsonNode;
import io.tensorfeed.recipe.Interpolation;
import io.tensorfeed.recipe.Recipe;
import io.tensorfeed.schemas.Text;
import io.tensorfeed.settings.Spelling;
import io.tensorfeed.text.Words;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Starts a recipe from a Hugging Face processor's file. What would not come out bit for bit is refused by name, unless
 * the recipe replaces that step with a key of its own.
 */
final class HuggingFace {
    private static final String FAST = "Fast";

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

    /** These change no pixel of an RGB picture. {@code pad_size} counts only under {@code do_pad}. */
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
        model.resample();
        new ProcessorGeometry(model.file, model.processor, section, recipe).apply();
        model.rescale();
        model.normalize();
    }

    private static ImageProcessor processorOf(ProcessorFile file) throws ConfigException {
        String type = file.processorType();
        if (type.isEmpty()) {
            // The oldest files name no processor, and transformers then goes by the model's type.
            return ImageProcessor.ofModel(file.modelType())
                    .orElseThrow(
                            () -> file.refuse(
                                    "the file has no image_processor_type or feature_extractor_type, and what its keys"
                                            + " mean depends on the processor; add one, as in \"image_processor_type\": \"ViTImageProcessor\""));
        }
        Optional<ImageProcessor> processor =
                ImageProcessor.named(type.endsWith(FAST) ? type.substring(0, type.length() - FAST.length()) : type);
        if (processor.isPresent()) {
            return processor.get();
        }
        List<String> known = Arrays.stream(ImageProcessor.values())
                .map(ImageProcessor::className)
                .toList();
        throw file.refuse("cannot reproduce the processor " + Text.quote(type)
                + "; write the recipe's keys yourself, or use one of " + String.join(", ", known));
    }

    private void refuseOtherKeys() throws ConfigException {
        List<String> read =
                Stream.concat(READ_KEYS.stream(), processor.steps.keys.stream()).toList();
        for (var entry : file.entries()) {
            String key = entry.getKey();
            JsonNode value = entry.getValue();
            if (read.contains(key) || HARMLESS_KEYS.contains(key) || value.isNull() || isIgnoredByBlip(key)) {
                continue;
            }
            // A step that is switched off does nothing, but a misspelt do_normalize leaves its step on.
            Optional<String> meant =
                    read.stream().filter(known -> Words.isTypoOf(key, known)).findFirst();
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

    private void resample() throws ConfigException {
        if (overrides.has("interpolation")) {
            return;
        }
        Interpolation filter = file.flag("do_resize", true) ? interpolation() : Interpolation.OPENCV_LINEAR;
        if (file.processorType().endsWith(FAST)) {
            throw file.refuse(Text.quote(file.processorType()) + " computes with torchvision, whose values differ"
                    + " slightly from its PIL backend's; to accept the PIL backend's, add interpolation: "
                    + Spelling.of(filter) + " to the recipe");
        }
        recipe.interpolation(filter);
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
        if (file.flag("do_normalize", processor.normalizes())) {
            recipe.mean(file.perChannel("image_mean", processor.statistics.mean()))
                    .std(file.perChannel("image_std", processor.statistics.std()));
        }
    }
}
