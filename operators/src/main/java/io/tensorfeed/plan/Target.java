package io.tensorfeed.plan;

import io.tensorfeed.recipe.Recipe;
import io.tensorfeed.schemas.Rect;
import org.jspecify.annotations.Nullable;

/**
 * A tensor that a frame is to get.
 *
 * @param region its index among the regions, zones or tiles; null for the whole picture
 * @param window in the picture, and inside it
 */
public record Target(
        Recipe recipe, @Nullable Integer region, @Nullable String regionId, Rect window, Geometry geometry) {}
