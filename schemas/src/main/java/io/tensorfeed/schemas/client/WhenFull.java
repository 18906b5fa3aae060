package io.tensorfeed.schemas.client;

/**
 * What {@link FrameProducer} does with a frame for which its queue has no room. A frame is never dropped in part. With
 * a video frame go its stream's later ones, up to the next entry point.
 */
public enum WhenFull {
    /** The caller waits for room. */
    BLOCK,
    /** The frame is dropped, and the caller goes on. */
    DROP_NEWEST,
    /** The frames that have waited longest make room. If those already on their way leave none, this one is dropped. */
    DROP_OLDEST
}
