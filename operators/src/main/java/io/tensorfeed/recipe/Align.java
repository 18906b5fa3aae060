package io.tensorfeed.recipe;

/** Where a letterboxed picture sits. */
public enum Align {
    CENTER,
    TOP_LEFT
}
