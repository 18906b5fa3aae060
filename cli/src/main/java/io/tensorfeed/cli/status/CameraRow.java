package io.tensorfeed.cli.status;

import io.tensorfeed.schemas.status.StreamStatus.Reason;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * How a camera stands now, by all that the job and {@code ingest} have said of it.
 *
 * @param rate null where the state is unknown
 * @param problems what is wrong now, worst first
 * @param lastReason the worst of those, or else the latest that has ended
 * @param previewMillis when its latest preview was taken; null if there is none
 */
public record CameraRow(
        String id,
        Health state,
        long sinceMillis,
        @Nullable Double rate,
        List<Reason> problems,
        @Nullable Reason lastReason,
        @Nullable Long previewMillis) {

    static final Comparator<CameraRow> WORST_FIRST =
            Comparator.comparing(CameraRow::state).thenComparing(CameraRow::id);

    /** The states that the job reports, and one for a camera that it has stopped reporting. Worst first. */
    public enum Health {
        DOWN,
        FAILING,
        UNKNOWN,
        WARNING,
        OK
    }
}
