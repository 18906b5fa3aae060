package io.tensorfeed.cli.status;

import io.tensorfeed.cli.status.CameraRow.Health;
import io.tensorfeed.cli.status.Episodes.Episode;
import io.tensorfeed.schemas.FindingCode;
import io.tensorfeed.schemas.status.Preview;
import io.tensorfeed.schemas.status.Status;
import io.tensorfeed.schemas.status.StreamStatus;
import io.tensorfeed.schemas.status.StreamStatus.Reason;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.commons.lang3.ObjectUtils;
import org.jspecify.annotations.Nullable;

/** All that is kept of one camera. Statuses may come in any order. */
public final class CameraWatch {
    /** All that the console shows of a camera, but for its preview. */
    public record Detail(CameraRow camera, Series.Line rate, List<Episode> episodes) {}

    /** For this long, a preview with recipes is kept in place of later ones with none. */
    private static final long RECIPES_KEPT_MILLIS = 30_000;

    /** {@code ingest} repeats that a camera is down, so frames that come this much later show that it is back. */
    private static final long INGEST_REPEAT_MILLIS = 2 * Status.PERIOD.toMillis();

    private final String id;
    private final Series rate = new Series();
    private final Episodes episodes = new Episodes();
    private @Nullable Heard<StreamStatus> fromJob;
    private @Nullable Heard<StreamStatus> fromIngest;
    private @Nullable Preview preview;
    private long previewHeardMillis;
    private long heardMillis;

    /** The last frame of the status that last went into the history. */
    private long recordedFrameMillis;

    CameraWatch(String id) {
        this.id = id;
    }

    void add(Heard<StreamStatus> heard) {
        StreamStatus status = heard.status();
        long at = heard.millis();
        heardMillis = Math.max(heardMillis, at);
        // Only ingest knows that a camera cannot be read, and it reports no other cameras.
        if (status.faults().stream().anyMatch(fault -> fault.code().equals(FindingCode.CAMERA_DOWN.name()))) {
            fromIngest = heard.orNewer(fromIngest);
        } else {
            fromJob = fromJob == null ? heard : lastHeard(heard, fromJob);
            if (isLeftBehind(status)) {
                return;
            }
            recordedFrameMillis = status.lastFrameMillis();
            rate.put(at, status.rate());
        }
        Preview next = status.preview();
        if (next != null
                && at >= previewHeardMillis + (hasRecipes(preview) && !hasRecipes(next) ? RECIPES_KEPT_MILLIS : 0)) {
            preview = next;
            previewHeardMillis = at;
        }
        for (StreamStatus.Count count : status.findings()) {
            episodes.add(new Episode(count.code(), count.message(), at - Series.STEP_MILLIS, at, count.frames()));
        }
        for (Reason fault : status.faults()) {
            long from = at - Math.max(0, status.timeMillis() - fault.sinceMillis());
            episodes.add(new Episode(fault.code(), fault.message(), from, at, 0));
        }
    }

    /** A stream that has changed its partition is reported twice: as it is, and as dead where it was. */
    private static Heard<StreamStatus> lastHeard(Heard<StreamStatus> next, Heard<StreamStatus> known) {
        long later = next.status().lastFrameMillis() - known.status().lastFrameMillis();
        if (later == 0 || Math.abs(next.millis() - known.millis()) > Heard.STALE_MILLIS) {
            return next.orNewer(known);
        }
        return later > 0 ? next : known;
    }

    /** Whether it calls the camera dead, although another slot had had a later frame by then. */
    private boolean isLeftBehind(StreamStatus status) {
        return status.state() == StreamStatus.State.DOWN
                && status.lastFrameMillis() < recordedFrameMillis
                && recordedFrameMillis <= status.timeMillis();
    }

    private static boolean hasRecipes(@Nullable Preview preview) {
        return preview != null && ObjectUtils.isNotEmpty(preview.recipes());
    }

    boolean hasEnded() {
        return fromJob != null && fromJob.status().state() == StreamStatus.State.ENDED;
    }

    long heardMillis() {
        return heardMillis;
    }

    @Nullable
    Preview preview() {
        return preview;
    }

    /** Null for a stream that has ended, or that only {@code ingest} knew and no longer reports. */
    @Nullable
    CameraRow row(long now) {
        StreamStatus job = fromJob != null && fromJob.isFresh(now) ? fromJob.status() : null;
        StreamStatus ingest = fromIngest != null && fromIngest.isFresh(now) ? fromIngest.status() : null;
        if (ingest != null && (job == null || job.lastFrameMillis() <= ingest.timeMillis() + INGEST_REPEAT_MILLIS)) {
            return row(Health.DOWN, ingest.sinceMillis(), 0.0, ingest.faults(), null);
        } else if (hasEnded()) {
            return null;
        } else if (job != null) {
            Health health = Health.valueOf(job.state().name());
            return row(health, job.sinceMillis(), job.rate(), problems(job), job.lastReason());
        }
        return fromJob == null
                ? null
                : row(
                        Health.UNKNOWN,
                        fromJob.millis(),
                        null,
                        List.of(),
                        fromJob.status().lastReason());
    }

    private CameraRow row(
            Health health, long since, @Nullable Double rate, List<Reason> problems, @Nullable Reason ended) {
        Reason last = problems.isEmpty() ? ended : problems.get(0);
        return new CameraRow(id, health, since, rate, problems, last, preview == null ? null : preview.timeMillis());
    }

    /** What makes a camera fail is its frames' commonest finding. In the other states, its faults come first. */
    private static List<Reason> problems(StreamStatus status) {
        if (status.state() == StreamStatus.State.OK) {
            return List.of();
        }
        Stream<Reason> findings = status.findings().stream()
                .sorted(Comparator.comparingLong(StreamStatus.Count::frames).reversed())
                .map(count -> new Reason(count.code(), count.message(), status.sinceMillis()));
        Stream<Reason> faults = status.faults().stream();
        Map<String, Reason> byCode = new LinkedHashMap<>();
        (status.state() == StreamStatus.State.FAILING
                        ? Stream.concat(findings, faults)
                        : Stream.concat(faults, findings))
                .forEach(reason -> byCode.putIfAbsent(reason.code(), reason));
        return byCode.isEmpty() ? Stream.ofNullable(status.lastReason()).toList() : List.copyOf(byCode.values());
    }

    Optional<Detail> detail(long now) {
        return Optional.ofNullable(row(now))
                .map(row -> new Detail(row, Series.combine(List.of(rate), Float::sum), episodes.latestFirst()));
    }
}
