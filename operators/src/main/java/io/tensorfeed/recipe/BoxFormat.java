package io.tensorfeed.recipe;

/** How a detector's first output holds its boxes, in the tensor's pixels. */
public enum BoxFormat {
    /** {@code [4 + classes, n]}: centre x, centre y, width, height, then the scores. Overlaps are then suppressed. */
    YOLO,
    /** {@code [n, 6]}: left, top, right, bottom, score and class. The model has suppressed overlaps itself. */
    XYXY
}
