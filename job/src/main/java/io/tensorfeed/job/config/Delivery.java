package io.tensorfeed.job.config;

/** How often a frame's tensors and event may be seen after a failure. */
public enum Delivery {
    AT_LEAST_ONCE,
    /** A frame's tensors and event are one transaction, visible at the next checkpoint. */
    EXACTLY_ONCE
}
