package io.tensorfeed.recipe;

/** How a published tensor's {@code data} holds its elements. */
public enum Encoding {
    /** One after the other. */
    RAW,
    /** As a baseline JPEG file. */
    JPEG
}
