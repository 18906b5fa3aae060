package io.tensorfeed.layout;

/** A frame that {@link Validator} has passed. Nothing else can make one, so no unproved layout reaches an engine. */
public sealed interface ValidFrame permits RawFrame, ImageFrame, VideoFrame {
    View picture();
}
