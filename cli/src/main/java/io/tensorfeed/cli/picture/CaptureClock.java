package io.tensorfeed.cli.picture;

import java.time.Clock;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * Gives one source's pictures their capture times, which always rise in the order in which the pictures are shown. A
 * recording begins now and keeps its own intervals. A camera's pictures have its own time of day, or else its stream's
 * clock, tied to ours by the picture that was least delayed. For one thread.
 */
public final class CaptureClock {
    private static final long SECOND = 1_000_000;

    /** A camera whose time of day is further from ours has a clock that was never set, or is in another zone. */
    private static final long LARGEST_SKEW = 60 * SECOND;

    /** A larger step back, or a longer delay, means that the stream's clock has jumped. */
    private static final long JUMP = 10 * SECOND;

    /** A stream's clock may run slower than ours by one part in this many. */
    private static final long DRIFT = 1000;

    private static final long USUAL_INTERVAL = SECOND / 25;
    private static final int REMEMBERED = 64;

    /** No picture is sent after more than this many of those that are shown after it. */
    private static final int MOST_REORDERED = 16;

    private final Clock clock;

    /** The capture times of the last pictures, by their times in the stream. */
    private final NavigableMap<Long, Long> recent = new TreeMap<>();

    private @Nullable Long latest;

    /** The latest capture time from before the stream's clock last began again. */
    private @Nullable Long beforeRestart;

    private long interval = USUAL_INTERVAL;
    private long offset;

    public CaptureClock(Clock clock) {
        this.clock = clock;
    }

    /** The capture time of the picture that has just been read. One with no time of its own is captured now. */
    public long micros(Picture picture) {
        long now = ChronoUnit.MICROS.between(Instant.EPOCH, clock.instant());
        Timing timing = picture.timing();
        if (timing == null) {
            return now;
        }
        long step = recent.isEmpty() ? 0 : timing.shownMicros() - recent.lastKey();
        boolean reordered = !recent.isEmpty()
                && timing.mayPrecede()
                && step <= 0
                && step > -JUMP
                && recent.tailMap(timing.shownMicros(), false).size() <= MOST_REORDERED;
        long time = reordered ? amongRecent(timing.shownMicros()) : afterRecent(timing, step, now);
        recent.put(timing.shownMicros(), time);
        if (recent.size() > REMEMBERED) {
            recent.pollFirstEntry();
        }
        return time;
    }

    /** The stream's clock begins again, as it does at a reconnection and at each pass over a file. */
    public void restart() {
        if (recent.size() > 1) {
            interval = recent.pollLastEntry().getValue() - recent.lastEntry().getValue();
        }
        recent.clear();
    }

    private long afterRecent(Timing timing, long step, long now) {
        long shown = timing.shownMicros();
        if (step <= 0) {
            restart();
            beforeRestart = latest;
            offset = (timing.live() || latest == null ? now : latest + interval) - shown;
        } else if (timing.live()) {
            long delay = now - shown - offset;
            offset += delay > JUMP ? delay : Math.min(delay, step / DRIFT);
        }
        Long camera = timing.cameraOffsetMicros();
        long time = shown + (camera != null && Math.abs(shown + camera - now) <= LARGEST_SKEW ? camera : offset);
        if (latest != null) {
            // To get back to an earlier time, it runs at half speed. A restart leaves room for reordered pictures.
            time = Math.max(time, latest + Math.max(1, Math.min(step > 0 ? step : interval, SECOND) / 2));
        }
        latest = time;
        return time;
    }

    private long amongRecent(long shown) {
        Map.Entry<Long, Long> before = recent.floorEntry(shown);
        Map.Entry<Long, Long> after = recent.higherEntry(shown);
        if (before == null) {
            long time = after.getValue() - (after.getKey() - shown);
            return beforeRestart == null || time > beforeRestart ? time : (beforeRestart + after.getValue()) / 2;
        } else if (after == null) {
            return before.getValue();
        }
        double speed = (double) (after.getValue() - before.getValue()) / (after.getKey() - before.getKey());
        return before.getValue() + Math.round((shown - before.getKey()) * speed);
    }
}
