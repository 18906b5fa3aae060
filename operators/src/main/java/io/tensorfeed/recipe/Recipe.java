package io.tensorfeed.recipe;

import io.tensorfeed.schemas.Internal;
import io.tensorfeed.schemas.Region;
import io.tensorfeed.settings.Glob;
import io.tensorfeed.settings.InvalidSettingException;
import java.io.Serializable;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/**
 * How to turn a stream's pictures into one model's tensors. Make one with {@link #builder}. Immutable, so any thread
 * may use it. The constructor throws {@link InvalidSettingException}, which names the key to change.
 *
 * @param streams globs, of which one must match the stream id
 * @param regions fixed zones; empty for the frame's own regions, or for another recipe's detections
 */
public record Recipe(
        String name,
        List<String> streams,
        int every,
        Each each,
        List<Region> regions,
        Sizing sizing,
        Interpolation interpolation,
        Values values,
        PictureChoice choice,
        PictureParts parts,
        OutputSettings output)
        implements Serializable {
    private static final int MAX_NAME = 128;

    public Recipe {
        streams = List.copyOf(streams);
        regions = List.copyOf(regions);
        if (name.isBlank() || name.length() > MAX_NAME) {
            throw new InvalidSettingException("name", "a recipe's name must have 1 to " + MAX_NAME + " characters");
        }
        if (streams.isEmpty()) {
            throw new InvalidSettingException("streams", "streams is empty; leave it out to match every stream");
        }
        InvalidSettingException.requireRange("every", every, 1, Integer.MAX_VALUE);
        if (each != Each.REGION && !regions.isEmpty()) {
            throw new InvalidSettingException("regions", "regions needs each: region");
        }
        if (parts.regionsFrom() != null && !regions.isEmpty()) {
            throw new InvalidSettingException("regions", "regions is either a list of zones or a recipe, not both");
        }
        parts.requireFits(each);
        output.requireFits(each, values);
        for (Region zone : regions) {
            if (zone.width() < 1 || zone.height() < 1) {
                throw new InvalidSettingException(
                        "regions",
                        "a region's width and height must be 1 or more, not " + zone.width() + "x" + zone.height());
            }
        }
    }

    /** A recipe that publishes plain tensors, and chooses pictures by {@code every} alone. */
    public Recipe(
            String name,
            List<String> streams,
            int every,
            Each each,
            List<Region> regions,
            Sizing sizing,
            Interpolation interpolation,
            Values values) {
        this(
                name,
                streams,
                every,
                each,
                regions,
                sizing,
                interpolation,
                values,
                PictureChoice.ALL,
                PictureParts.DEFAULT,
                OutputSettings.TENSOR);
    }

    /** Starts a recipe with every key at the configuration file's default. */
    public static Builder builder(String name) {
        return new Builder(name);
    }

    /** Whether one of the globs in {@link #streams} matches the whole stream id. */
    public boolean matches(String streamId) {
        return Glob.anyMatches(streams, streamId);
    }

    /** The bytes of this recipe's largest tensor, or empty where that depends on the frame. */
    public OptionalLong largestTensorBytes() {
        long pixels = (long) sizing.largestWidth() * sizing.largestHeight();
        return pixels == 0
                ? OptionalLong.empty()
                : OptionalLong.of(
                        pixels * values.channels().count() * values.dtype().bytes());
    }

    /**
     * Sixteen hex digits over every setting that affects the bytes of a tensor or a prediction. It does not cover the
     * model's file. Releases must agree on it.
     */
    public String hash() {
        return RecipeHash.of(this);
    }

    /** Checks that the recipe that this one takes its regions from, if any, is a detector among {@code earlier}. */
    @Internal
    public void requireDetectorAmong(List<Recipe> earlier) {
        parts.requireDetectorAmong(earlier);
    }

    /**
     * Has a method for each key of a recipe in the configuration file. A later call overrides an earlier one. For one
     * thread. Values are checked, and lists copied, only in {@link #build}.
     */
    public static final class Builder {
        private final String name;
        private List<String> streams = List.of("*");
        private int every = 1;
        private boolean keyframes;
        private double fps;
        private @Nullable MotionSettings motion;
        private Each each = Each.FRAME;
        private List<Region> regions = List.of();
        private @Nullable String regionsFrom;
        private @Nullable Tiles tiles;
        private double margin;
        private int minSize;
        private Fit fit = Fit.STRETCH;
        private int width;
        private int height;
        private Align align = Align.CENTER;
        private int stride;
        private boolean upscale = true;
        private int shortSide;
        private CropRounding cropRounding = CropRounding.HALF_EVEN;
        private int longSide;
        private int multipleOf;
        private SizeRounding sizeRounding = SizeRounding.HALF_EVEN;
        private int padTo;
        private int padToMultipleOf;
        private boolean normalizePadding = true;
        private Border border = Border.NONE;
        private List<Integer> padValue = List.of(0);
        private Interpolation interpolation = Interpolation.OPENCV_LINEAR;
        private Channels channels = Channels.RGB;
        private float divisor = 255;
        private List<Float> mean = List.of(0f);
        private List<Float> std = List.of(1f);
        private @Nullable Dtype dtype;
        private @Nullable TensorLayout layout;
        private Encoding encoding = Encoding.RAW;
        private int quality = OutputSettings.DEFAULT_QUALITY;
        private @Nullable ModelSettings model;

        private Builder(String name) {
            this.name = name;
        }

        /** Sets the keys that the preset has; call it first. */
        public Builder preset(Preset preset) {
            return preset.applyTo(this);
        }

        public Builder size(int width, int height) {
            return width(width).height(height);
        }

        public Builder streams(List<String> streams) {
            this.streams = streams;
            return this;
        }

        public Builder every(int every) {
            this.every = every;
            return this;
        }

        public Builder keyframes(boolean keyframes) {
            this.keyframes = keyframes;
            return this;
        }

        public Builder fps(double fps) {
            this.fps = fps;
            return this;
        }

        public Builder motion(MotionSettings motion) {
            this.motion = motion;
            return this;
        }

        public Builder each(Each each) {
            this.each = each;
            return this;
        }

        public Builder regions(List<Region> regions) {
            this.regions = regions;
            return this;
        }

        /** The file's {@code regions: RECIPE}. */
        public Builder regionsFrom(String regionsFrom) {
            this.regionsFrom = regionsFrom;
            return this;
        }

        public Builder tiles(Tiles tiles) {
            this.tiles = tiles;
            return this;
        }

        public Builder margin(double margin) {
            this.margin = margin;
            return this;
        }

        public Builder minSize(int minSize) {
            this.minSize = minSize;
            return this;
        }

        public Builder fit(Fit fit) {
            this.fit = fit;
            return this;
        }

        public Builder width(int width) {
            this.width = width;
            return this;
        }

        public Builder height(int height) {
            this.height = height;
            return this;
        }

        public Builder align(Align align) {
            this.align = align;
            return this;
        }

        public Builder stride(int stride) {
            this.stride = stride;
            return this;
        }

        public Builder upscale(boolean upscale) {
            this.upscale = upscale;
            return this;
        }

        public Builder shortSide(int shortSide) {
            this.shortSide = shortSide;
            return this;
        }

        public Builder cropRounding(CropRounding cropRounding) {
            this.cropRounding = cropRounding;
            return this;
        }

        public Builder longSide(int longSide) {
            this.longSide = longSide;
            return this;
        }

        public Builder multipleOf(int multipleOf) {
            this.multipleOf = multipleOf;
            return this;
        }

        public Builder sizeRounding(SizeRounding sizeRounding) {
            this.sizeRounding = sizeRounding;
            return this;
        }

        public Builder padTo(int padTo) {
            this.padTo = padTo;
            return this;
        }

        public Builder padToMultipleOf(int padToMultipleOf) {
            this.padToMultipleOf = padToMultipleOf;
            return this;
        }

        public Builder normalizePadding(boolean normalizePadding) {
            this.normalizePadding = normalizePadding;
            return this;
        }

        public Builder border(Border border) {
            this.border = border;
            return this;
        }

        public Builder interpolation(Interpolation interpolation) {
            this.interpolation = interpolation;
            return this;
        }

        public Builder channels(Channels channels) {
            this.channels = channels;
            return this;
        }

        public Builder dtype(Dtype dtype) {
            this.dtype = dtype;
            return this;
        }

        public Builder layout(TensorLayout layout) {
            this.layout = layout;
            return this;
        }

        /** {@code JPEG} makes {@code uint8} and {@code hwc} the defaults. */
        public Builder encoding(Encoding encoding) {
            this.encoding = encoding;
            return this;
        }

        public Builder quality(int quality) {
            this.quality = quality;
            return this;
        }

        public Builder model(ModelSettings model) {
            this.model = model;
            return this;
        }

        public Builder padValue(int... padValue) {
            this.padValue = Arrays.stream(padValue).boxed().toList();
            return this;
        }

        public Builder divisor(double divisor) {
            this.divisor = (float) divisor;
            return this;
        }

        public Builder mean(double... mean) {
            this.mean = floats(mean);
            return this;
        }

        public Builder std(double... std) {
            this.std = floats(std);
            return this;
        }

        /**
         * Checks the settings and makes the recipe.
         *
         * @throws InvalidSettingException naming the key to change
         */
        public Recipe build() {
            Dtype type = Objects.requireNonNullElse(dtype, encoding == Encoding.JPEG ? Dtype.UINT8 : Dtype.FLOAT32);
            TensorLayout axes =
                    Objects.requireNonNullElse(layout, encoding == Encoding.JPEG ? TensorLayout.HWC : TensorLayout.CHW);
            SizeRules rules = new SizeRules(longSide, multipleOf, sizeRounding, padTo, padToMultipleOf);
            Sizing sizing =
                    new Sizing(fit, width, height, align, stride, upscale, shortSide, cropRounding, border, rules);
            return new Recipe(
                    name,
                    streams,
                    every,
                    each,
                    regions,
                    sizing,
                    interpolation,
                    new Values(channels, padValue, divisor, mean, std, type, axes, normalizePadding || !sizing.pads()),
                    new PictureChoice(keyframes, fps, motion),
                    new PictureParts(tiles, regionsFrom, margin, minSize),
                    new OutputSettings(encoding, quality, model));
        }

        private static List<Float> floats(double[] values) {
            return Arrays.stream(values).mapToObj(value -> (float) value).toList();
        }
    }
}
