package io.tensorfeed.cli.media;

import java.time.Duration;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import org.apache.commons.lang3.concurrent.BasicThreadFactory;
import org.bytedeco.ffmpeg.avformat.AVFormatContext;
import org.bytedeco.javacpp.BytePointer;
import org.bytedeco.javacpp.Loader;
import org.bytedeco.javacpp.PointerPointer;

/**
 * Ends a call into FFmpeg that is waiting for the network: at a deadline, or when another thread asks.
 *
 * <p>FFmpeg asks a callback whether to go on, several times for each RTP packet, which is too often for a call into Java.
 * The callback is therefore C's {@code strlen}, and its argument a string that is empty until the answer is no.
 */
final class Interrupter implements AutoCloseable {
    private static final long TICK_MILLIS = 200;
    private static final Set<Interrupter> OPEN = ConcurrentHashMap.newKeySet();

    static {
        startTimer();
    }

    private final BytePointer flag = new BytePointer(new byte[2]);
    private boolean timed;
    private long deadline;
    private boolean fired;

    Interrupter() {
        OPEN.add(this);
    }

    @SuppressWarnings("FutureReturnValueIgnored") // It runs as long as the process.
    private static void startTimer() {
        Executors.newSingleThreadScheduledExecutor(BasicThreadFactory.builder()
                        .namingPattern("stall timer")
                        .daemon(true)
                        .build())
                .scheduleWithFixedDelay(
                        () -> OPEN.forEach(Interrupter::checkDeadline),
                        TICK_MILLIS,
                        TICK_MILLIS,
                        TimeUnit.MILLISECONDS);
    }

    void guard(AVFormatContext context) {
        // The struct is the function and its argument. JavaCPP's own setter takes only a function that is written in
        // Java.
        new PointerPointer<>(context.interrupt_callback())
                .put(0, Loader.addressof("strlen"))
                .put(1, flag);
    }

    /** Starts the deadline again. With zero there is none. */
    synchronized void allow(Duration time) {
        timed = !time.isZero();
        deadline = System.nanoTime() + TimeUnit.NANOSECONDS.convert(time);
    }

    /** Lets calls through again, with this deadline. */
    synchronized void reset(Duration time) {
        fired = false;
        flag.put(0, (byte) 0);
        allow(time);
    }

    /** This call and every later one fail. */
    synchronized void fire() {
        if (!fired) {
            fired = true;
            flag.put(0, (byte) 1);
        }
    }

    synchronized boolean hasFired() {
        return fired;
    }

    private synchronized void checkDeadline() {
        if (timed && System.nanoTime() - deadline > 0) {
            fire();
        }
    }

    @Override
    public synchronized void close() {
        OPEN.remove(this);
        fired = true;
        flag.close();
    }
}
