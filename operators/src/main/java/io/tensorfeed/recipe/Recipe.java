package io.tensorfeed.recipe;

import io.tensorfeed.schemas.Region;
import io.tensorfeed.settings.InvalidSettingException;
import io.tensorfeed.settings.Spelling;
import java.io.Serializable;
import java.nio.charset.StandardCharsets;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.OptionalLong;
import java.util.StringJoiner;
import java.util.stream.Stream;

/**
 * How to turn a stream's pictures into one model's tensors. Make one with {@link #builder}. Immutable, so any thread
 * may use it. The constructor throws {@link InvalidSettingException}, which names the key to change.
 *
 * @param streams globs, of which one must match the stream id
 * @param regions fixed zones; empty for the frame's own regions
 */
public record Recipe(
        String name,
        List<String> streams,
        int every,
        Each each,
        List<Region> regions,
        Sizing sizing,
        Interpolation interpolation,
        Values values)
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
        if (each == Each.FRAME && !regions.isEmpty()) {
            throw new InvalidSettingException("regions", "regions needs each: region");
        }
        for (Region zone : regions) {
            if (zone.width() < 1 || zone.height() < 1) {
                throw new InvalidSettingException(
                        "regions",
                        "a region's width and height must be 1 or more, not " + zone.width() + "x" + zone.height());
            }
        }
    }

    /** Starts a recipe with every key at the configuration file's default. */
    public static Builder builder(String name) {
        return new Builder(name);
    }

    /** Whether one of the globs in {@link #streams} matches the whole stream id. */
    public boolean matches(String streamId) {
        for (String glob : streams) {
            if (Glob.matches(glob, streamId)) {
                return true;
            }
        }
        return false;
    }

    /** The bytes of this recipe's largest tensor, or empty where that depends on the frame. */
    public OptionalLong largestTensorBytes() {
        if (sizing.fit() == Fit.NONE) {
            return OptionalLong.empty();
        }
        Border border = sizing.border();
        long width = (long) sizing.width() + border.left() + border.right();
        long height = (long) sizing.height() + border.top() + border.bottom();
        return OptionalLong.of(
                width * height * values.channels().count() * values.dtype().bytes());
    }

    /** Sixteen hex digits over every setting that affects a tensor's bytes. Releases must agree on it. */
    public String hash() {
        Border border = sizing.border();
        StringJoiner text = new StringJoiner(" ");
        Stream.of(
                        each,
                        sizing.fit(),
                        sizing.align(),
                        sizing.cropRounding(),
                        values.channels(),
                        values.dtype(),
                        values.layout())
                .forEach(constant -> text.add(Spelling.of(constant)));
        text.add(sizing.fit() == Fit.NONE ? "none" : Spelling.of(interpolation));
        Stream.of(
                        sizing.width(),
                        sizing.height(),
                        sizing.stride(),
                        sizing.upscale(),
                        sizing.shortSide(),
                        border.left(),
                        border.top(),
                        border.right(),
                        border.bottom(),
                        values.padValue())
                .forEach(value -> text.add(value.toString()));
        // Bits, since JDKs differ in how they print a float.
        Stream.of(List.of(values.divisor()), values.mean(), values.std())
                .flatMap(List::stream)
                .forEach(value -> text.add(Integer.toHexString(Float.floatToIntBits(value))));
        regions.forEach(zone -> text.add(
                List.of(zone.x(), zone.y(), zone.width(), zone.height()).toString()));
        try {
            byte[] digest =
                    MessageDigest.getInstance("SHA-256").digest(text.toString().getBytes(StandardCharsets.UTF_8));
            return HexFormat.of().formatHex(digest, 0, 8);
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException("every JDK has SHA-256", e);
        }
    }

    /**
     * Has a method for each key of a recipe in the configuration file. A later call overrides an earlier one. For one
     * thread. Values are checked, and lists copied, only in {@link #build}.
     */
    public static final class Builder {
        private final String name;
        private List<String> streams = List.of("*");
        private int every = 1;
        private Each each = Each.FRAME;
        private List<Region> regions = List.of();
        private Fit fit = Fit.STRETCH;
        private int width;
        private int height;
        private Align align = Align.CENTER;
        private int stride;
        private boolean upscale = true;
        private int shortSide;
        private CropRounding cropRounding = CropRounding.HALF_EVEN;
        private Border border = Border.NONE;
        private List<Integer> padValue = List.of(0);
        private Interpolation interpolation = Interpolation.OPENCV_LINEAR;
        private Channels channels = Channels.RGB;
        private float divisor = 255;
        private List<Float> mean = List.of(0f);
        private List<Float> std = List.of(1f);
        private Dtype dtype = Dtype.FLOAT32;
        private TensorLayout layout = TensorLayout.CHW;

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

        public Builder each(Each each) {
            this.each = each;
            return this;
        }

        public Builder regions(List<Region> regions) {
            this.regions = regions;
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
            return new Recipe(
                    name,
                    streams,
                    every,
                    each,
                    regions,
                    new Sizing(fit, width, height, align, stride, upscale, shortSide, cropRounding, border),
                    interpolation,
                    new Values(channels, padValue, divisor, mean, std, dtype, layout));
        }

        private static List<Float> floats(double[] values) {
            return Arrays.stream(values).mapToObj(value -> (float) value).toList();
        }
    }
}
