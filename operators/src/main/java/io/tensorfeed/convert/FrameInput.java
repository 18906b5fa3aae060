package io.tensorfeed.convert;

import io.tensorfeed.schemas.Finding;
import io.tensorfeed.schemas.Frame;

/** One input record, readable or not. Each gets exactly one {@link FrameResult}. */
public sealed interface FrameInput {
    Envelope envelope();

    static FrameInput of(Frame frame) {
        return new Parsed(frame, Envelope.NONE);
    }

    /** A frame, not yet validated. */
    record Parsed(Frame frame, Envelope envelope) implements FrameInput {}

    /** A record that was refused before it became a frame, most often as {@code UNREADABLE_RECORD}. */
    record Refused(Finding error, Envelope envelope) implements FrameInput {}
}
