package io.tensorfeed.settings;

/** The time from which a frame's age is counted. */
public enum AgeClock {
    /** The record's timestamp: the broker's clock under {@code LogAppendTime}, and the producer's otherwise. */
    BROKER,
    /** The frame's capture time, or the record's timestamp where it has none. */
    CAMERA
}
