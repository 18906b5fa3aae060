package io.tensorfeed.schemas.client;

/** Ends the future of a frame that {@link WhenFull} dropped. No part of the frame was sent. */
public final class FrameDroppedException extends Exception {
    private static final long serialVersionUID = 1L;

    FrameDroppedException() {
        super("the frame was dropped, since the producer's queue was full", null, false, false);
    }
}
