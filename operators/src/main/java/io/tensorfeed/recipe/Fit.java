package io.tensorfeed.recipe;

/** How the picture is brought to the recipe's size. */
public enum Fit {
    STRETCH,
    LETTERBOX,
    CENTER_CROP,
    /** Keeps the picture's size. */
    NONE
}
