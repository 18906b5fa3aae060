package io.tensorfeed.job.config;

import io.tensorfeed.job.config.ProcessorSize.Longest;
import io.tensorfeed.job.config.ProcessorSize.Shortest;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;

/** The Hugging Face image processors that a recipe can reproduce, each with the defaults of its PIL backend. */
@SuppressWarnings("ImmutableEnumChecker") // The sizes are records of numbers, and the lists cannot be changed.
enum ImageProcessor {
    CLIP("CLIP", Steps.CROP, new Shortest(224, 0), 3, Statistics.CLIP),
    CHINESE_CLIP("ChineseCLIP", Steps.CROP, new Shortest(224, 0), 3, Statistics.CLIP),
    BIT("Bit", Steps.CROP, new Shortest(224, 0), 3, Statistics.CLIP),
    MOBILENET_V1("MobileNetV1", Steps.CROP, new Shortest(256, 0), 2, Statistics.HALF),
    MOBILENET_V2("MobileNetV2", Steps.CROP, new Shortest(256, 0), 2, Statistics.HALF),
    VIDEOMAE("VideoMAE", Steps.CROP, new Shortest(224, 0), 2, Statistics.HALF),
    VIT("ViT", Steps.RESIZE, ProcessorSize.square(224), 2, Statistics.HALF),
    BLIP("Blip", Steps.RESIZE, ProcessorSize.square(384), 3, Statistics.CLIP),
    SIGLIP("Siglip", Steps.RESIZE, ProcessorSize.square(224), 3, Statistics.HALF),
    CONVNEXT("ConvNext", Steps.CONVNEXT, new Shortest(384, 0), 3, Statistics.HALF),
    DETR("Detr", Steps.DETR, new Shortest(800, 1333), 2, Statistics.IMAGENET),
    RT_DETR("RTDetr", Steps.DETR, ProcessorSize.square(640), 2, Statistics.IMAGENET),
    DPT("DPT", Steps.DPT, ProcessorSize.square(384), 3, Statistics.HALF),
    SAM("Sam", Steps.SAM, new Longest(1024), 2, Statistics.IMAGENET);

    private static final List<String> SUFFIXES = List.of("ImageProcessor", "ImageProcessorPil", "FeatureExtractor");

    private final String family;
    final Steps steps;
    final ProcessorSize size;
    final int resample;
    final Statistics statistics;

    ImageProcessor(String family, Steps steps, ProcessorSize size, int resample, Statistics statistics) {
        this.family = family;
        this.steps = steps;
        this.size = size;
        this.resample = resample;
        this.statistics = statistics;
    }

    static Optional<ImageProcessor> named(String type) {
        return Arrays.stream(values())
                .filter(processor -> SUFFIXES.stream().anyMatch(end -> type.equalsIgnoreCase(processor.family + end)))
                .findFirst();
    }

    /** A model's type is its processor's family in lower case, with underscores between words. */
    static Optional<ImageProcessor> ofModel(String modelType) {
        return named(modelType.replace("_", "") + SUFFIXES.get(0));
    }

    String className() {
        return family + SUFFIXES.get(0);
    }

    /** Whether a {@code size} that is a number is a square's side, or else the shortest edge. */
    boolean numberIsSquare() {
        return this == VIT || this == BLIP || this == DPT;
    }

    boolean normalizes() {
        return this != RT_DETR;
    }

    /** How a processor gets from a picture's size to a tensor's, and the keys that only such processors have. */
    enum Steps {
        /** Resizes, and crops the centre unless the file says not to. */
        CROP,
        /** Resizes, and crops the centre if the file says so. */
        RESIZE,
        CONVNEXT("crop_pct"),
        /** The last two keys concern annotations alone. */
        DETR("do_pad", "pad_and_return_pixel_mask", "max_size", "format", "do_convert_annotations"),
        DPT("do_pad", "size_divisor", "ensure_multiple_of", "keep_aspect_ratio"),
        /** The last two keys concern masks alone. */
        SAM("do_pad", "mask_size", "mask_pad_size");

        final List<String> keys;

        Steps(String... keys) {
            this.keys = List.of(keys);
        }
    }

    enum Statistics {
        CLIP,
        IMAGENET,
        HALF;

        double[] mean() {
            return switch (this) {
                case CLIP -> new double[] {0.48145466, 0.4578275, 0.40821073};
                case IMAGENET -> new double[] {0.485, 0.456, 0.406};
                case HALF -> new double[] {0.5};
            };
        }

        double[] std() {
            return switch (this) {
                case CLIP -> new double[] {0.26862954, 0.26130258, 0.27577711};
                case IMAGENET -> new double[] {0.229, 0.224, 0.225};
                case HALF -> new double[] {0.5};
            };
        }
    }
}
