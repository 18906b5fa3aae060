package io.tensorfeed.job.config;

/** Where a job with no saved state begins to read. */
public enum Start {
    /** At the consumer group's offsets, or the earliest where the group has none. */
    COMMITTED,
    EARLIEST,
    LATEST
}
