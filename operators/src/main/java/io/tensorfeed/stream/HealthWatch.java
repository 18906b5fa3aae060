package io.tensorfeed.stream;

import io.tensorfeed.health.Vitals;
import io.tensorfeed.schemas.Finding;
import io.tensorfeed.schemas.FindingCode;
import io.tensorfeed.schemas.Text;
import io.tensorfeed.schemas.status.StreamStatus;
import io.tensorfeed.settings.Checks;
import io.tensorfeed.settings.WarningAction;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Begins and ends the streams' faults, and says how the streams stand. For one thread. */
public final class HealthWatch {
    private final StreamTable table;
    private final Checks checks;

    public HealthWatch(StreamTable table, Checks checks) {
        this.table = table;
        this.checks = checks;
    }

    /** Null for a stream that was never counted, or has been forgotten. */
    public @Nullable Vitals vitals(Partition partition, String streamId) {
        StreamState state = table.streams(partition).get(streamId);
        return state == null ? null : state.vitals;
    }

    /** Takes a record that has just been counted, as a sign of life. */
    public List<StreamNews> hear(Partition partition, String streamId, long recordMillis) {
        StreamState state = table.streams(partition).get(streamId);
        if (state == null) {
            return List.of();
        }
        List<StreamNews> news = new ArrayList<>();
        state.vitals.hear(table.nowMillis(), recordMillis);
        end(streamId, state, FindingCode.STREAM_SILENT, news);
        return news;
    }

    /**
     * Finds the streams of a partition that are now known to be silent. One that has no {@code silence} is judged by
     * its own pace, and is down without an event.
     *
     * @param sinceMillis silence before this time does not count
     * @param untilMillis every record that the partition had by this time has been counted
     */
    public List<StreamNews> findSilent(Partition partition, long sinceMillis, long untilMillis) {
        List<StreamNews> news = new ArrayList<>();
        table.streams(partition).forEach((streamId, state) -> {
            Duration silence = checks.action(FindingCode.STREAM_SILENT) == WarningAction.OFF ? null : checks.silence();
            long allowed = silence == null ? state.vitals.pace.patienceMillis() : silence.toMillis();
            long millis = untilMillis - Math.max(sinceMillis, state.heardAtMillis);
            boolean known = silence == null ? state.vitals.has(FindingCode.STREAM_SILENT) : state.silent;
            if (millis >= allowed && !known) {
                Finding fault = Finding.of(
                                FindingCode.STREAM_SILENT,
                                "stream " + Text.quote(streamId) + " has sent nothing after frame " + state.sequence
                                        + " for " + millis + " ms, and "
                                        + (silence == null ? "its usual pace allows " : "silence is ") + allowed
                                        + " ms; check the camera and its producer")
                        .withNumbers(allowed, millis);
                state.vitals.begin(fault, state.vitals.lastFrameMillis());
                state.silent = silence != null;
                state.change();
                if (state.silent) {
                    news.add(news(streamId, state, fault, null));
                }
            }
        });
        return news;
    }

    /** How each of a partition's streams stands, with its counts of the last {@code seconds}. */
    public List<StreamStatus> report(Partition partition, double seconds) {
        return table.streams(partition).entrySet().stream()
                .map(stream -> stream.getValue().vitals.status(stream.getKey(), table.nowMillis(), seconds))
                .toList();
    }

    private void end(String streamId, StreamState state, FindingCode code, List<StreamNews> news) {
        StreamStatus.Reason fault = state.vitals.end(code);
        if (fault == null) {
            return;
        }
        boolean announced = code != FindingCode.STREAM_SILENT || state.silent;
        state.silent &= code != FindingCode.STREAM_SILENT;
        state.change();
        if (announced && checks.action(FindingCode.STREAM_RECOVERED) != WarningAction.OFF) {
            long millis = table.nowMillis() - fault.sinceMillis();
            Finding end = Finding.of(
                            FindingCode.STREAM_RECOVERED,
                            code + " of stream " + Text.quote(streamId) + " has ended after " + millis + " ms")
                    .withNumbers(null, millis);
            news.add(news(streamId, state, end, code));
        }
    }

    private StreamNews news(String streamId, StreamState state, Finding finding, @Nullable FindingCode ended) {
        return new StreamNews(streamId, state.generation, state.sequence, table.nowMillis(), finding, ended);
    }
}
