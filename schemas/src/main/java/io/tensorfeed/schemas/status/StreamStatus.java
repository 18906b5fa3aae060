package io.tensorfeed.schemas.status;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * How one stream stands.
 *
 * @param sinceMillis when it entered its state
 * @param rate records a second, since its last status
 * @param faults those that have begun and not ended, worst first
 * @param findings what its frames' events said since its last status, one entry for each code
 * @param lastReason the latest fault, rejection or warning, even if it has ended
 * @param preview null if no picture was looked at since its last status
 */
public record StreamStatus(
        long timeMillis,
        String streamId,
        State state,
        long sinceMillis,
        long lastFrameMillis,
        double rate,
        List<Reason> faults,
        List<Count> findings,
        @Nullable Reason lastReason,
        @Nullable Preview preview)
        implements Status {

    /** Worst first. */
    public enum State {
        /** Nothing comes. */
        DOWN,
        /** Records come, but most are rejected or dropped. */
        FAILING,
        /** Frames are converted, but a fault is open or they get warnings. */
        WARNING,
        OK,
        /** Its last record was the one that ends a video. */
        ENDED
    }

    /** A finding, and when it began. */
    public record Reason(String code, String message, long sinceMillis) {}

    /** How many frames had a finding, with the last one's message. */
    public record Count(String code, String message, long frames) {}

    public StreamStatus with(@Nullable Preview picture) {
        return new StreamStatus(
                timeMillis, streamId, state, sinceMillis, lastFrameMillis, rate, faults, findings, lastReason, picture);
    }
}
