package io.tensorfeed.video.threads;

import java.time.Duration;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CancellationException;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;

/**
 * The threads that decode one converter's streams. Outcomes wait here until the converter's thread collects them, and
 * all methods are for that thread.
 */
public final class DecodingThreads implements AutoCloseable {
    /** With {@link #MOST_BYTES}, it bounds the records that wait for a thread. */
    private static final int MOST_RECORDS = 256;

    private static final long MOST_BYTES = 64 << 20;
    private static final Duration KEEP_IDLE = Duration.ofSeconds(30);

    /** What one step of a stream has led to. */
    private record Report(int bytes, Runnable deliver) {}

    private final ThreadPoolExecutor threads;
    private final BlockingQueue<Report> reports = new LinkedBlockingQueue<>();
    private final AtomicBoolean wakeIsDue = new AtomicBoolean();
    private final Runnable wake;
    private int steps;
    private long bytes;

    /** {@code wake} runs, on any thread, when there is something to collect. */
    public DecodingThreads(int count, Runnable wake) {
        this.wake = wake;
        threads = new ThreadPoolExecutor(
                count,
                count,
                KEEP_IDLE.toSeconds(),
                TimeUnit.SECONDS,
                new LinkedBlockingQueue<>(),
                task -> {
                    Thread thread = new Thread(task, "tensorfeed-video");
                    thread.setDaemon(true);
                    return thread;
                },
                new ThreadPoolExecutor.DiscardPolicy());
        threads.allowCoreThreadTimeOut(true);
    }

    public boolean isFull() {
        return steps >= MOST_RECORDS || bytes >= MOST_BYTES;
    }

    /** Whether every step has been taken, and its outcomes collected. */
    public boolean isIdle() {
        return steps == 0;
    }

    /** Delivers the outcomes that are ready, and returns whether there were any. It throws what a thread has met. */
    public boolean collect() {
        wakeIsDue.set(false);
        int ready = reports.size();
        for (int left = ready; left > 0; left--) {
            deliver(reports.remove());
        }
        return ready > 0;
    }

    /** Waits for a step's outcomes, and delivers them. One must be under way. */
    public void awaitOne() {
        try {
            deliver(reports.take());
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new CancellationException("interrupted while waiting for a video decoder");
        }
    }

    /** Waits for the steps in hand, even if interrupted: their decoders are about to be closed. */
    @Override
    public void close() {
        threads.shutdownNow();
        boolean interrupted = false;
        while (!threads.isTerminated()) {
            try {
                threads.awaitTermination(1, TimeUnit.MINUTES);
            } catch (InterruptedException e) {
                interrupted = true;
            }
        }
        if (interrupted) {
            Thread.currentThread().interrupt();
        }
    }

    void count(int stepBytes) {
        steps++;
        bytes += stepBytes;
    }

    /** Runs a task that has no outcome. What it throws is thrown by {@link #collect}. For any thread. */
    public void execute(Runnable task) {
        threads.execute(() -> {
            try {
                task.run();
            } catch (RuntimeException | Error e) {
                report(0, () -> {
                    throw e;
                });
            }
        });
    }

    /** For any thread. */
    void report(int stepBytes, Runnable deliver) {
        reports.add(new Report(stepBytes, deliver));
        if (!wakeIsDue.getAndSet(true)) {
            wake.run();
        }
    }

    private void deliver(Report report) {
        steps--;
        bytes -= report.bytes();
        report.deliver().run();
    }
}
