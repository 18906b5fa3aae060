package io.tensorfeed.convert;

import io.tensorfeed.schemas.Finding;
import io.tensorfeed.schemas.Frame;
import org.jspecify.annotations.Nullable;

/** One input record, readable or not, which gets exactly one {@link FrameResult}; or else {@link CaughtUp}. */
public sealed interface FrameInput {
    Envelope envelope();

    static FrameInput of(Frame frame) {
        return new Parsed(frame, Envelope.NONE);
    }

    /** A frame, not yet validated. */
    record Parsed(Frame frame, Envelope envelope) implements FrameInput {}

    /**
     * A record that was refused before it became a frame, most often as {@code UNREADABLE_RECORD}.
     *
     * @param head the frame without its data, where that much is known; it gives the event its identity
     */
    record Refused(
            Finding error, Envelope envelope, @Nullable Frame head) implements FrameInput {
        public Refused(Finding error, Envelope envelope) {
            this(error, envelope, null);
        }
    }

    /**
     * A source's word that it has handed on all that a partition held at {@code untilMillis}. Only this can tell a
     * silent stream from a backlog. It has no result of its own, but one of kind {@code stream} for each stream of the
     * partition that it shows to be silent. Times are since the epoch.
     *
     * @param topic null for the frames that have no source
     * @param sinceMillis since when frames could have been written without a break; silence before it does not count
     */
    record CaughtUp(@Nullable String topic, int partition, long sinceMillis, long untilMillis) implements FrameInput {
        @Override
        public Envelope envelope() {
            return Envelope.NONE;
        }
    }
}
