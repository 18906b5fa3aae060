package io.tensorfeed.schemas;

import java.io.Serializable;
import org.jspecify.annotations.Nullable;

/** A rectangle of the picture (after crop, rotation and mirror), with the user's name for it. */
public record Region(
        int x, int y, int width, int height, @Nullable String id) implements Serializable {}
