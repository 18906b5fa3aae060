package io.tensorfeed.schemas;

import org.jspecify.annotations.Nullable;

/**
 * A box that a model found, in the picture's pixels and cut to its edges.
 *
 * @param x the left edge, as {@code y} is the top one
 * @param label null where the class has no name
 */
public record Detection(
        float x,
        float y,
        float width,
        float height,
        float score,
        int classId,
        @Nullable String label) {}
