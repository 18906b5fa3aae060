package io.tensorfeed.schemas.client;

/** Ends the future of a frame that the producer's queue dropped. No part of its picture was sent. */
public final class FrameDroppedException extends Exception {
    private static final long serialVersionUID = 1L;

    FrameDroppedException() {
        super("the frame was dropped, since the producer's queue was full or Kafka was too slow", null, false, false);
    }
}
