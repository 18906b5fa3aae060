package io.tensorfeed.stream;

import io.tensorfeed.health.Look;
import io.tensorfeed.health.Verdict;
import io.tensorfeed.health.Vitals;
import io.tensorfeed.schemas.Finding;
import io.tensorfeed.schemas.FindingCode;
import io.tensorfeed.schemas.Text;
import io.tensorfeed.schemas.status.StreamStatus;
import io.tensorfeed.settings.Checks;
import io.tensorfeed.settings.Glob;
import io.tensorfeed.settings.StreamChecks;
import io.tensorfeed.settings.WarningAction;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Begins and ends the streams' faults, and says how the streams stand. For one thread. */
public final class HealthWatch {
    private static final String RECOVERED = "has ended";
    private static final String UNWATCHED = "is no longer watched";

    private final StreamTable table;
    private final Checks checks;
    private boolean watchesRates;

    public HealthWatch(StreamTable table, Checks checks) {
        this.table = table;
        this.checks = checks;
    }

    /** Without this, the only news is of silence, which a caller that never says it has caught up does not get. */
    public void watchRates() {
        watchesRates = true;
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
        Optional<Verdict> rate = state.vitals.hear(table.nowMillis(), recordMillis);
        end(streamId, state, FindingCode.STREAM_SILENT, RECOVERED, news);
        rate.filter(verdict -> watchesRates).ifPresent(verdict -> follow(verdict, streamId, state, news));
        Map.Entry<String, StreamState> oldest =
                table.streams(partition).entrySet().iterator().next();
        forgetIfGone(
                partition,
                oldest.getKey(),
                oldest.getValue(),
                table.nowMillis() - oldest.getValue().heardAtMillis,
                news);
        return news;
    }

    public List<StreamNews> judge(Partition partition, String streamId, Look look, boolean isVideo) {
        List<StreamNews> news = new ArrayList<>();
        StreamState state = table.streams(partition).get(streamId);
        if (state != null) {
            state.vitals.pictures.judge(look, isVideo).forEach(verdict -> follow(verdict, streamId, state, news));
        }
        return news;
    }

    /**
     * Finds the streams of a partition that are now known to be silent. One that has no {@code silence} is judged by
     * its own pace, and is down without an event. Those that have been gone for long are forgotten.
     *
     * @param sinceMillis silence before this time does not count
     * @param untilMillis every record that the partition had by this time has been counted
     */
    public List<StreamNews> findSilent(Partition partition, long sinceMillis, long untilMillis) {
        List<StreamNews> news = new ArrayList<>();
        new LinkedHashMap<>(table.streams(partition)).forEach((streamId, state) -> {
            boolean excused = mayBeSilent(streamId, state);
            if ((excused || state.vitals.has(FindingCode.STREAM_SILENT))
                    && forgetIfGone(partition, streamId, state, untilMillis - state.vitals.lastFrameMillis(), news)) {
                return;
            }
            if (excused) {
                end(streamId, state, FindingCode.STREAM_SILENT, UNWATCHED, news);
            } else {
                noteSilence(streamId, state, untilMillis - Math.max(sinceMillis, state.heardAtMillis), news);
            }
            if (untilMillis - state.vitals.lastFrameMillis() >= StreamTable.MEMORY.toMillis()) {
                // Its keeper no longer saves it.
                state.change();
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

    /** Whether a stream with no {@code silence} has ended, or has had it turned off and not just left unset. */
    private boolean mayBeSilent(String streamId, StreamState state) {
        return checks.silence(streamId) == null
                && (state.vitals.hasEnded()
                        || checks.action(FindingCode.STREAM_SILENT, streamId) == WarningAction.OFF
                        || Glob.anyMatches(
                                checks.byStream().silences().stream()
                                        .map(StreamChecks.Silence::glob)
                                        .toList(),
                                streamId));
    }

    private void noteSilence(String streamId, StreamState state, long millis, List<StreamNews> news) {
        Duration silence = checks.silence(streamId);
        long allowed = silence == null ? state.vitals.pace.patienceMillis() : silence.toMillis();
        boolean known = silence == null ? state.vitals.has(FindingCode.STREAM_SILENT) : state.silent;
        if (known || millis < allowed) {
            return;
        }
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

    /** A fault that is open ends once its warning is turned off. */
    private void follow(Verdict verdict, String streamId, StreamState state, List<StreamNews> news) {
        Finding fault = verdict.finding();
        if (fault == null) {
            end(streamId, state, verdict.fault(), RECOVERED, news);
        } else if (checks.action(verdict.fault(), streamId) == WarningAction.OFF) {
            end(streamId, state, verdict.fault(), UNWATCHED, news);
        } else if (!state.vitals.has(verdict.fault())) {
            state.vitals.begin(fault, table.nowMillis());
            state.change();
            news.add(news(streamId, state, fault, null));
        }
    }

    /** Its faults end with it, since nothing could end them later. */
    private boolean forgetIfGone(
            Partition partition, String streamId, StreamState state, long goneMillis, List<StreamNews> news) {
        long past = goneMillis - StreamTable.MEMORY.toMillis();
        if (past < 0
                || state.pinned
                || past
                        < Objects.requireNonNullElse(checks.silence(streamId), Duration.ZERO)
                                .toMillis()) {
            return false;
        }
        Vitals.FAULTS.forEach(fault -> end(streamId, state, fault, "is forgotten with the stream", news));
        table.forget(partition, streamId);
        return true;
    }

    private void end(String streamId, StreamState state, FindingCode code, String how, List<StreamNews> news) {
        StreamStatus.Reason fault = state.vitals.end(code);
        if (fault == null) {
            return;
        }
        boolean announced = code != FindingCode.STREAM_SILENT || state.silent;
        state.silent &= code != FindingCode.STREAM_SILENT;
        state.change();
        if (announced && checks.action(FindingCode.STREAM_RECOVERED, streamId) != WarningAction.OFF) {
            long millis = table.nowMillis() - fault.sinceMillis();
            Finding end = Finding.of(
                            FindingCode.STREAM_RECOVERED,
                            code + " of stream " + Text.quote(streamId) + " " + how + " after " + millis + " ms")
                    .withNumbers(null, millis);
            news.add(news(streamId, state, end, code));
        }
    }

    private StreamNews news(String streamId, StreamState state, Finding finding, @Nullable FindingCode ended) {
        return new StreamNews(streamId, state.generation, state.sequence, table.nowMillis(), finding, ended);
    }
}
