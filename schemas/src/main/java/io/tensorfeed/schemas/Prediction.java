package io.tensorfeed.schemas;

import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What a recipe's model made of one tensor. The detections are already in the picture's pixels. For the outputs, a
 * point of the picture lands at {@code x * scaleX + offsetX}, {@code y * scaleY + offsetY} in the model's input.
 *
 * @param source null where the frame did not come from Kafka; with {@code index}, the key for removing duplicates
 * @param index its place among the frame's tensors and predictions, of which there are {@code count}
 * @param region null for a whole picture, and for the merged boxes of its tiles
 * @param detections the best first
 */
public record Prediction(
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
        List<Detection> detections,
        List<ModelOutput> outputs) {

    /** The {@code layout} by which an event's {@code tensors} list a prediction. */
    public static final String LAYOUT = "prediction";

    public Prediction {
        attributes = Maps.orderedCopy(attributes);
        warnings = List.copyOf(warnings);
        detections = List.copyOf(detections);
        outputs = List.copyOf(outputs);
    }

    /** What the frame's event says of this prediction, given the type and shape of the model's input. */
    @Internal
    public TensorSummary summary(String dtype, List<Integer> shape) {
        return new TensorSummary(recipe, region, dtype, LAYOUT, shape, scaleX, scaleY, offsetX, offsetY);
    }
}
