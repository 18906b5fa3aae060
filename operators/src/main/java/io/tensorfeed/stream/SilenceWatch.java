package io.tensorfeed.stream;

import io.tensorfeed.schemas.Finding;
import io.tensorfeed.schemas.FindingCode;
import io.tensorfeed.schemas.Text;
import io.tensorfeed.settings.Checks;
import io.tensorfeed.settings.WarningAction;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

/** Finds the streams that have stopped sending. For one thread. */
public final class SilenceWatch {
    /** A stream that has just been found silent, with the numbers of its last frame. */
    public record Silence(String streamId, long generation, long sequence, Finding warning) {}

    private final StreamTable table;
    private final Checks checks;

    public SilenceWatch(StreamTable table, Checks checks) {
        this.table = table;
        this.checks = checks;
    }

    /**
     * The streams of a partition that are now known to be silent, each only once until it is heard again.
     *
     *
     * @param sinceMillis silence before this time does not count
     * @param untilMillis every record that the partition had by this time has been counted
     */
    public List<Silence> find(Partition partition, long sinceMillis, long untilMillis) {
        Duration allowed = checks.silence();
        if (allowed == null || checks.action(FindingCode.STREAM_SILENT) == WarningAction.OFF) {
            return List.of();
        }
        List<Silence> silences = new ArrayList<>();
        table.streams(partition).forEach((streamId, state) -> {
            long millis = untilMillis - Math.max(sinceMillis, state.heardAtMillis);
            if (!state.silent && millis >= allowed.toMillis()) {
                state.silent = true;
                state.change();
                Finding warning = silent(streamId, state, allowed.toMillis(), millis);
                silences.add(new Silence(streamId, state.generation, state.sequence, warning));
            }
        });
        return silences;
    }

    private static Finding silent(String streamId, StreamState state, long allowedMillis, long millis) {
        return Finding.of(
                        FindingCode.STREAM_SILENT,
                        "stream " + Text.quote(streamId) + " has sent nothing after frame " + state.sequence + " for "
                                + millis + " ms, and silence is " + allowedMillis
                                + " ms; check the camera and its producer")
                .withNumbers(allowedMillis, millis);
    }
}
