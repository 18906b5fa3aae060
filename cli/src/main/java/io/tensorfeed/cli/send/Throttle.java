package io.tensorfeed.cli.send;

import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Thins a source's pictures to a frame rate, and holds each back until it is due. */
final class Throttle {
    private static final long SECOND = TimeUnit.SECONDS.toNanos(1);

    /** What ffmpeg takes too, for a source with no rate of its own. */
    private static final double ASSUMED_FPS = 25;

    /** Seconds added to a picture's time, so that rounding does not put it into the previous 1/fps interval. */
    private static final double ROUNDING = 0.001;

    /** A longer one in a recording is a jump of its clock, and is not waited out. */
    private static final long LONGEST_PAUSE = 60 * SECOND;

    /** Monotonic time. */
    interface Timer {
        Timer SYSTEM = new Timer() {
            @Override
            public long nanos() {
                return System.nanoTime();
            }

            @Override
            public void sleep(long nanos) throws InterruptedException {
                TimeUnit.NANOSECONDS.sleep(nanos);
            }
        };

        long nanos();

        void sleep(long nanos) throws InterruptedException;
    }

    private final @Nullable Double fps;
    private final boolean pace;
    private final boolean piped;
    private final Timer timer;
    private boolean started;
    private long start;
    private long firstMicros;
    private long sourceNanos;
    private long lastSlot = -1;

    /** @param piped whether pictures come at their writer's speed, so that arrival can stand for a picture's time */
    Throttle(@Nullable Double fps, boolean pace, boolean piped, Timer timer) {
        this.fps = fps;
        this.pace = pace;
        this.piped = piped;
        this.timer = timer;
    }

    /** Waits until the next picture is due, and says whether to send it. A period of 0 is unknown. */
    boolean admit(long periodNanos) throws InterruptedException {
        if (!started) {
            started = true;
            start = timer.nanos();
        }
        if (periodNanos == 0 && piped && !pace) {
            return isFirstInItsSlot(timer.nanos() - start);
        }
        long time = sourceNanos;
        sourceNanos += periodNanos > 0 ? periodNanos : Math.round(SECOND / (fps == null ? ASSUMED_FPS : fps));
        if (periodNanos > 0 && !isFirstInItsSlot(time)) {
            return false;
        }
        if (pace || (periodNanos == 0 && fps != null)) {
            await(time);
        }
        return true;
    }

    /** The same for a picture with a time of its own, which is due {@code leadMicros} before that. */
    boolean admitAt(long captureMicros, long leadMicros) throws InterruptedException {
        if (!started) {
            started = true;
            start = timer.nanos();
            firstMicros = captureMicros;
        }
        long time = TimeUnit.MICROSECONDS.toNanos(captureMicros - firstMicros);
        if (pace) {
            long due = time - TimeUnit.MICROSECONDS.toNanos(leadMicros);
            if (due - sourceNanos > LONGEST_PAUSE) {
                start -= due - sourceNanos;
            }
            sourceNanos = due;
            await(due);
        }
        return isFirstInItsSlot(time);
    }

    private void await(long time) throws InterruptedException {
        long early = start + time - timer.nanos();
        if (early < -SECOND) {
            // After a hold-up the pace resumes; a camera would not make up for it in a burst.
            start -= early;
        } else if (early > 0) {
            timer.sleep(early);
        }
    }

    private boolean isFirstInItsSlot(long nanos) {
        if (fps == null) {
            return true;
        }
        long slot = (long) ((nanos / (double) SECOND + ROUNDING) * fps);
        boolean first = slot != lastSlot;
        lastSlot = slot;
        return first;
    }
}
