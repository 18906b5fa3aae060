package io.tensorfeed.job.config;

import java.util.Arrays;
import java.util.List;
import java.util.Optional;

/**
 * The Hugging Face image processors that do nothing but resize, crop, rescale and normalise, each with the defaults
 * of its PIL backend in transformers 5.18.
 */
enum ImageProcessor {
    CLIP("CLIP", Geometry.CROP, 224, 3, Statistics.CLIP),
    CHINESE_CLIP("ChineseCLIP", Geometry.CROP, 224, 3, Statistics.CLIP),
    BIT("Bit", Geometry.CROP, 224, 3, Statistics.CLIP),
    MOBILENET_V1("MobileNetV1", Geometry.CROP, 256, 2, Statistics.HALF),
    MOBILENET_V2("MobileNetV2", Geometry.CROP, 256, 2, Statistics.HALF),
    VIT("ViT", Geometry.SQUARE, 224, 2, Statistics.HALF),
    BLIP("Blip", Geometry.SQUARE, 384, 3, Statistics.CLIP),
    SIGLIP("Siglip", Geometry.SQUARE_BY_DEFAULT, 224, 3, Statistics.HALF);

    /** The side of the crop, for every processor that crops by default. */
    static final int CROP_SIDE = 224;

    private static final List<String> SUFFIXES = List.of("ImageProcessor", "ImageProcessorPil", "FeatureExtractor");

    private final String family;
    final Geometry geometry;
    final int size;
    final int resample;
    final Statistics statistics;

    ImageProcessor(String family, Geometry geometry, int size, int resample, Statistics statistics) {
        this.family = family;
        this.geometry = geometry;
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

    /** What {@code size} means, and whether a crop follows. */
    enum Geometry {
        /** The default and a number are the shortest edge, and the centre is cropped. */
        CROP,
        /** The default and a number are a square's side. */
        SQUARE,
        /** The default is a square's side, but a number is the shortest edge. */
        SQUARE_BY_DEFAULT
    }

    enum Statistics {
        CLIP,
        HALF;

        double[] mean() {
            return this == CLIP ? new double[] {0.48145466, 0.4578275, 0.40821073} : new double[] {0.5};
        }

        double[] std() {
            return this == CLIP ? new double[] {0.26862954, 0.26130258, 0.27577711} : new double[] {0.5};
        }
    }
}
