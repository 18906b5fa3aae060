package io.tensorfeed.recipe;

/** How a letterboxed picture's size is rounded to whole pixels. */
public enum SizeRounding {
    /** As Ultralytics does. */
    HALF_EVEN,
    /** As Hugging Face's SAM does. */
    HALF_UP,
    /** As Hugging Face does for a {@code max_height} and {@code max_width}. */
    FLOOR
}
