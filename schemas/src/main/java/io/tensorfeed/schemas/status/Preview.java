package io.tensorfeed.schemas.status;

import io.tensorfeed.schemas.Detection;
import io.tensorfeed.schemas.TensorSummary;
import java.util.List;

/**
 * A small copy of one picture, and what the recipes made of that same picture.
 *
 * @param width of the picture itself, as {@code height} is
 */
@SuppressWarnings("ArrayRecordComponent") // JSON writes an array as Base64, and previews are not compared.
public record Preview(long timeMillis, int width, int height, byte[] jpeg, List<RecipeView> recipes) {
    /** One whole-picture tensor's shape and mapping, and the boxes that its model found, in the picture's pixels. */
    public record RecipeView(TensorSummary tensor, List<Detection> detections) {}
}
