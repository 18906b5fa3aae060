package io.tensorfeed.recipe;

/** How the picture is brought to the recipe's size. */
public enum Fit {
    STRETCH,
    LETTERBOX,
    CENTER_CROP,
    /** Keeps the picture's size. */
    NONE,
    /** Keeps the aspect ratio, and brings the shorter side to {@code shortSide}. Nothing is cropped. */
    SHORT_SIDE,
    /** Keeps the aspect ratio, and meets {@code width} or {@code height}, whichever takes a scale nearer to 1. */
    LEAST_CHANGE
}
