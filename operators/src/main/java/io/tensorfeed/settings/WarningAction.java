package io.tensorfeed.settings;

/** What follows from a warning. */
public enum WarningAction {
    /** The frame is converted, and its event and tensors name the warning. */
    WARN,
    /** The warning becomes the frame's error. */
    REJECT,
    /** The warning is not reported. */
    OFF
}
