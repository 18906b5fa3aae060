package io.tensorfeed.settings;

/** What becomes of a video stream's pictures between a lost frame and the next entry point. */
public enum OnLoss {
    /** They are dropped, as {@code AWAITING_KEYFRAME}. */
    WAIT,
    /** They are converted as the decoder makes them, with the warning {@code PICTURE_DAMAGED}. */
    CONCEAL
}
