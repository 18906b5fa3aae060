package io.tensorfeed.recipe;

/** What a recipe makes one tensor for. */
public enum Each {
    FRAME,
    REGION,
    TILE
}
