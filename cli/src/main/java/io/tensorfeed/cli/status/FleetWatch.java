package io.tensorfeed.cli.status;

import io.tensorfeed.cli.status.JobWatch.JobRow;
import io.tensorfeed.schemas.Text;
import io.tensorfeed.schemas.status.Preview;
import io.tensorfeed.schemas.status.SlotStatus;
import io.tensorfeed.schemas.status.Status;
import io.tensorfeed.schemas.status.StatusCodec;
import io.tensorfeed.schemas.status.StreamStatus;
import java.io.IOException;
import java.time.InstantSource;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.apache.commons.lang3.ObjectUtils;
import org.jspecify.annotations.Nullable;

/** The cameras and jobs of one status topic, with an hour of their history, in bounded memory. Thread-safe. */
public final class FleetWatch {
    static final int MAX_CAMERAS = 10_000;
    private static final int MAX_JOBS = 64;
    private static final int MAX_SLOTS = 1024;
    private static final int MAX_LAG_SECONDS = 20;

    /**
     * The fleet at one moment.
     *
     * @param cameras worst first
     */
    public record Overview(long nowMillis, @Nullable Notice notice, List<JobRow> jobs, List<CameraRow> cameras) {
        public Overview with(Notice other) {
            return new Overview(nowMillis, other, jobs, cameras);
        }

        /** For a reader who means one job, of which other jobs' statuses say nothing. */
        Overview expecting(String job) {
            return jobs.isEmpty()
                            || jobs.stream()
                                    .anyMatch(row -> row.name().equals(job)
                                            && !row.reporting().isEmpty())
                    ? this
                    : with(Notice.jobDown(job));
        }
    }

    private final InstantSource clock;
    private final Map<String, CameraWatch> cameras = new HashMap<>();
    private final Map<String, JobWatch> jobs = new TreeMap<>();
    private long forgotAtMillis;
    private long overflowMillis;

    /** When a stream was last said to be sending. */
    private long sendingMillis;

    private long unreadable;

    public FleetWatch(InstantSource clock) {
        this.clock = clock;
    }

    /**
     * Takes a record of the topic.
     *
     * @param notBeforeMillis it was written between then and now, whatever the writer's clock says
     */
    public synchronized void add(byte @Nullable [] value, long notBeforeMillis) {
        Status status = decode(value);
        if (status == null) {
            unreadable++;
            return;
        }
        long at = Math.min(clock.millis(), Math.max(notBeforeMillis, status.timeMillis()));
        forget(at);
        if (status instanceof StreamStatus stream) {
            if (stream.rate() > 0) {
                sendingMillis = Math.max(sendingMillis, at);
            }
            if (cameras.size() < MAX_CAMERAS || cameras.containsKey(stream.streamId())) {
                cameras.computeIfAbsent(stream.streamId(), CameraWatch::new).add(new Heard<>(stream, at));
            } else {
                overflowMillis = Math.max(overflowMillis, at);
            }
        } else if (status instanceof SlotStatus slot && (jobs.size() < MAX_JOBS || jobs.containsKey(slot.job()))) {
            Heard<SlotStatus> heard = new Heard<>(slot, at);
            jobs.computeIfAbsent(slot.job(), name -> new JobWatch(heard)).add(heard);
        }
    }

    /** Null for anything but a status with all of its required fields. */
    private static @Nullable Status decode(byte @Nullable [] value) {
        try {
            Status status = value == null ? null : StatusCodec.decode(value);
            return (status instanceof StreamStatus stream && isWhole(stream))
                            || (status instanceof SlotStatus slot && isWhole(slot))
                    ? status
                    : null;
        } catch (IOException e) {
            return null;
        }
    }

    private static boolean isWhole(StreamStatus stream) {
        return ObjectUtils.allNotNull(stream.streamId(), stream.state(), stream.faults(), stream.findings())
                && Stream.concat(stream.faults().stream(), Stream.ofNullable(stream.lastReason()))
                        .allMatch(fault -> fault != null && ObjectUtils.allNotNull(fault.code(), fault.message()))
                && stream.findings().stream()
                        .allMatch(count -> count != null && ObjectUtils.allNotNull(count.code(), count.message()));
    }

    private static boolean isWhole(SlotStatus slot) {
        return ObjectUtils.allNotNull(slot.job(), slot.backend(), slot.recipes())
                && slot.slot() >= 0
                && slot.slot() < MAX_SLOTS;
    }

    /** Drops the cameras and jobs that have had no status for an hour, or for less if their room is needed. */
    private void forget(long now) {
        if (now - forgotAtMillis >= Series.STEP_MILLIS) {
            forgotAtMillis = now;
            long kept = cameras.size() < MAX_CAMERAS ? Series.SPAN_MILLIS : Heard.STALE_MILLIS;
            cameras.values().removeIf(camera -> now - camera.heardMillis() > kept);
            jobs.values().removeIf(job -> now - job.heardMillis() > Series.SPAN_MILLIS);
        }
    }

    public synchronized Overview overview() {
        long now = clock.millis();
        List<JobRow> jobRows = jobs.values().stream().map(job -> job.row(now)).toList();
        List<CameraRow> rows = cameras.values().stream()
                .flatMap(camera -> Stream.ofNullable(camera.row(now)))
                .sorted(CameraRow.WORST_FIRST)
                .toList();
        return new Overview(now, notice(now, jobRows, rows), jobRows, rows);
    }

    private @Nullable Notice notice(long now, List<JobRow> jobRows, List<CameraRow> rows) {
        if (jobRows.isEmpty()) {
            return unreadable == 0
                    ? Notice.EMPTY
                    : Notice.incomplete(
                            "The topic's records are not statuses",
                            "Check that `topics.status` names the job's status topic, and no other.");
        }
        // A job that was renamed has stopped too, but its cameras are still reported.
        boolean allKnown = jobRows.stream().anyMatch(job -> !job.reporting().isEmpty())
                && rows.stream().noneMatch(row -> row.state() == CameraRow.Health.UNKNOWN);
        for (JobRow job : jobRows) {
            if (job.reporting().isEmpty() && !allKnown) {
                return Notice.jobDown(job.name());
            } else if (!job.reporting().isEmpty() && job.reporting().size() < job.slots()) {
                return Notice.incomplete(
                        "Only " + job.reporting().size() + " of the " + job.slots() + " slots of "
                                + Text.quote(job.name()) + " report",
                        "The others' cameras are unknown or missing here. Unless the job has just started, see in"
                                + " Flink what holds those slots up.");
            }
        }
        List<SlotStatus> slots =
                jobRows.stream().flatMap(job -> job.reporting().stream()).toList();
        for (SlotStatus slot : slots) {
            if (slot.lagSeconds() > MAX_LAG_SECONDS) {
                return Notice.incomplete(
                        "Slot " + slot.slot() + " of " + Text.quote(slot.job()) + " is " + Math.round(slot.lagSeconds())
                                + " s behind",
                        "Its cameras are shown as they were then, so one that has died since may look sound. If it"
                                + " does not catch up, add slots, lower the recipes' `fps`, or set `maxAge`.");
            }
        }
        if (now - overflowMillis <= Heard.STALE_MILLIS) {
            return Notice.incomplete(
                    "Only " + MAX_CAMERAS + " cameras are shown",
                    "Give each job its own `topics.status`, and each camera one stream id that lasts.");
        }
        if (!rows.isEmpty()) {
            return null;
        } else if (now - sendingMillis > Heard.STALE_MILLIS && slots.stream().anyMatch(slot -> slot.recordRate() > 0)) {
            return Notice.ALL_REJECTED;
        }
        return cameras.values().stream().anyMatch(CameraWatch::hasEnded) ? Notice.ALL_ENDED : Notice.NO_CAMERAS;
    }

    public synchronized Optional<CameraWatch.Detail> camera(String id) {
        return Optional.ofNullable(cameras.get(id)).flatMap(camera -> camera.detail(clock.millis()));
    }

    public synchronized Optional<Preview> preview(String id) {
        return Optional.ofNullable(cameras.get(id)).map(CameraWatch::preview);
    }

    public synchronized Optional<JobWatch.History> job(String name) {
        return Optional.ofNullable(jobs.get(name)).map(JobWatch::history);
    }
}
