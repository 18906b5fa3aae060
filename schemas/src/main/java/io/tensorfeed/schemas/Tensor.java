package io.tensorfeed.schemas;

import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A model-ready tensor, with all that is needed to read it and to map results back to the picture: a point of the
 * picture lands at {@code x * scaleX + offsetX}, {@code y * scaleY + offsetY}.
 *
 * @param source null where the frame did not come from Kafka; with {@code index}, the key for removing duplicates
 * @param mean one value for each output channel, as is {@code std}
 */
public record Tensor(
        String streamId,
        long sequence,
        long generation,
        @Nullable Long captureTimeMicros,
        Map<String, String> attributes,
        @Nullable Source source,
        int index,
        int count,
        String recipe,
        String recipeHash,
        @Nullable Integer region,
        @Nullable String regionId,
        String dtype,
        String layout,
        List<Integer> shape,
        String channels,
        float divisor,
        List<Float> mean,
        List<Float> std,
        int pictureWidth,
        int pictureHeight,
        @Nullable Rect crop,
        int rotation,
        boolean mirror,
        double scaleX,
        double scaleY,
        double offsetX,
        double offsetY,
        List<String> warnings,
        String encoding,
        ByteSlice data) {

    /** The encoding of little-endian, contiguous data. */
    public static final String RAW = "raw";

    public Tensor {
        attributes = Maps.orderedCopy(attributes);
        shape = List.copyOf(shape);
        mean = List.copyOf(mean);
        std = List.copyOf(std);
        warnings = List.copyOf(warnings);
    }

    /** What the frame's event says of this tensor. */
    public TensorSummary summary() {
        return new TensorSummary(recipe, region, dtype, layout, shape, scaleX, scaleY, offsetX, offsetY);
    }
}
