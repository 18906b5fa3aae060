package io.tensorfeed.cli.send;

import io.tensorfeed.job.config.text.TextFiles;
import io.tensorfeed.settings.Limits;
import java.io.IOException;
import java.time.Clock;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;

/** Runs each camera on a thread of its own, so that one that stalls or reconnects holds up no other. */
final class Fleet implements AutoCloseable {
    private static final long FIRST_DELAY_MILLIS = 250;
    private static final long LONGEST_DELAY_MILLIS = 8_000;

    private final List<Camera> cameras;
    private final Sources sources;
    private final SourceOptions options;
    private final Limits limits;
    private final Tally tally;
    private final Clock clock;
    private final CompletableFuture<Void> ended = new CompletableFuture<>();
    private final Set<PictureSource> processes = ConcurrentHashMap.newKeySet();
    private final Set<Camera> everFailed = ConcurrentHashMap.newKeySet();
    private final AtomicInteger running;
    private volatile boolean anyPicture;
    private volatile boolean failed;

    Fleet(List<Camera> cameras, Sources sources, SourceOptions options, Limits limits, Tally tally, Clock clock) {
        this.cameras = cameras;
        this.sources = sources;
        this.options = options;
        this.limits = limits;
        this.tally = tally;
        this.clock = clock;
        this.running = new AtomicInteger(cameras.size());
    }

    /** Returns once every camera has ended or the fleet is closed, and says whether no source failed. */
    boolean run(Outlet outlet, Duration reportEvery) throws InterruptedException, ExecutionException {
        Outlet untilEnded = frame -> !ended.isDone() && outlet.send(frame);
        for (Camera camera : cameras) {
            Thread thread = new Thread(() -> serve(camera, untilEnded), "camera");
            // Nothing can wake a thread that is reading standard input.
            thread.setDaemon(true);
            thread.setUncaughtExceptionHandler((dead, failure) -> ended.completeExceptionally(failure));
            thread.start();
        }
        while (true) {
            try {
                ended.get(reportEvery.toMillis(), TimeUnit.MILLISECONDS);
                return !failed;
            } catch (TimeoutException stillRunning) {
                tally.report(reportEvery.toMillis() / 1000.0);
            }
        }
    }

    private void serve(Camera camera, Outlet outlet) {
        try (Feed feed = new Feed(camera, options, limits, outlet, tally, clock)) {
            if (camera.isLive()) {
                follow(camera, feed);
            } else {
                play(camera, feed);
            }
        } catch (IOException e) {
            if (!ended.isDone()) {
                failed = true;
                tally.say(camera.name(), TextFiles.reason(e));
            }
        } catch (InterruptedException e) {
            ended.completeExceptionally(e);
        }
        if (running.decrementAndGet() == 0) {
            ended.complete(null);
        }
    }

    private void play(Camera camera, Feed feed) throws IOException, InterruptedException {
        do {
            if (!pass(camera, feed, () -> {})) {
                throw new IOException("it has no frame that can be sent");
            }
        } while (options.loop && feed.wantsMore());
    }

    private void follow(Camera camera, Feed feed) throws IOException, InterruptedException {
        AtomicLong fruitless = new AtomicLong();
        while (feed.wantsMore() && !ended.isDone()) {
            try {
                // A recording at a URL ends without a fault.
                if (!pass(camera, feed, () -> fruitless.set(0))) {
                    throw new IOException("it has no frame that can be sent");
                } else if (!options.loop) {
                    return;
                }
            } catch (IOException e) {
                long tries = fruitless.getAndIncrement();
                if (ended.isDone() || (options.retries != null && tries >= options.retries)) {
                    throw e;
                }
                everFailed.add(camera);
                // Where nothing has ever worked, a mistake is likelier than an outage.
                if (options.retries == null && !anyPicture && everFailed.size() >= running.get()) {
                    tally.say(camera.name(), e.getMessage() + ". No camera works; --retries N would wait for one.");
                    failed = true;
                    ended.complete(null);
                    return;
                }
                long delay = Math.min(LONGEST_DELAY_MILLIS, FIRST_DELAY_MILLIS << Math.min(tries, Byte.SIZE));
                tally.say(camera.name(), e.getMessage() + ". Reconnecting in " + delay / 1000.0 + " s.");
                Thread.sleep(delay);
                feed.restart();
            }
        }
    }

    private boolean pass(Camera camera, Feed feed, Runnable onPicture) throws IOException, InterruptedException {
        try (PictureSource source = sources.open(camera.origin())) {
            if (Sources.usesFfmpeg(camera.origin())) {
                processes.add(source);
            }
            try {
                return !ended.isDone()
                        && feed.drain(source, () -> {
                            anyPicture = true;
                            onPicture.run();
                        });
            } finally {
                processes.remove(source);
            }
        }
    }

    /** Stops every camera and its ffmpeg. Any thread may call it, and more than once. */
    @Override
    public void close() throws IOException {
        ended.complete(null);
        for (PictureSource process : processes) {
            process.close();
        }
    }
}
