package io.tensorfeed.model;

import io.tensorfeed.recipe.DetectionSettings;
import io.tensorfeed.schemas.Detection;
import io.tensorfeed.schemas.Prediction;
import io.tensorfeed.schemas.Tensor;
import java.util.List;

/** Makes the records that a recipe with a model publishes. */
public final class Predictions {
    private Predictions() {}

    /** Takes everything but the results from the tensor that the model was given, whose data is not read. */
    public static Prediction of(Tensor tensor, Inference.Done inference) {
        return new Prediction(
                tensor.streamId(),
                tensor.sequence(),
                tensor.generation(),
                tensor.captureTimeMicros(),
                tensor.attributes(),
                tensor.source(),
                tensor.index(),
                tensor.count(),
                tensor.recipe(),
                tensor.recipeHash(),
                tensor.region(),
                tensor.regionId(),
                tensor.pictureWidth(),
                tensor.pictureHeight(),
                tensor.crop(),
                tensor.rotation(),
                tensor.mirror(),
                tensor.scaleX(),
                tensor.scaleY(),
                tensor.offsetX(),
                tensor.offsetY(),
                tensor.warnings(),
                Detections.inPicture(inference.boxes(), tensor),
                inference.outputs());
    }

    /**
     * Merges the predictions of a picture's tiles into one, with the first one's index and count. No one tile's mapping
     * holds for it, so its scale is 1 and its offset 0.
     */
    public static Prediction ofTiles(List<Prediction> tiles, DetectionSettings settings) {
        Prediction first = tiles.get(0);
        List<Detection> boxes =
                tiles.stream().flatMap(tile -> tile.detections().stream()).toList();
        return new Prediction(
                first.streamId(),
                first.sequence(),
                first.generation(),
                first.captureTimeMicros(),
                first.attributes(),
                first.source(),
                first.index(),
                first.count(),
                first.recipe(),
                first.recipeHash(),
                null,
                null,
                first.pictureWidth(),
                first.pictureHeight(),
                first.crop(),
                first.rotation(),
                first.mirror(),
                1,
                1,
                0,
                0,
                first.warnings(),
                Detections.suppress(boxes, settings),
                List.of());
    }
}
