package io.tensorfeed.cli.send;

import io.tensorfeed.cli.picture.PictureReader;
import io.tensorfeed.cli.send.source.NamedSource;
import io.tensorfeed.cli.send.source.SourceOptions;
import io.tensorfeed.settings.Limits;
import io.tensorfeed.text.TextFiles;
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
final class SourceRunner implements AutoCloseable {
    private static final long FIRST_DELAY_MILLIS = 250;
    private static final long LONGEST_DELAY_MILLIS = 8_000;

    private final List<NamedSource> cameras;
    private final ReaderFactory sources;
    private final SourceOptions options;
    private final Limits limits;
    private final SendReport report;
    private final Clock clock;
    private final CompletableFuture<Void> ended = new CompletableFuture<>();
    private final Set<PictureReader> stoppable = ConcurrentHashMap.newKeySet();
    private final Set<NamedSource> everFailed = ConcurrentHashMap.newKeySet();
    private final AtomicInteger running;
    private volatile boolean anyPicture;
    private volatile boolean failed;

    SourceRunner(
            List<NamedSource> cameras,
            ReaderFactory sources,
            SourceOptions options,
            Limits limits,
            SendReport report,
            Clock clock) {
        this.cameras = cameras;
        this.sources = sources;
        this.options = options;
        this.limits = limits;
        this.report = report;
        this.clock = clock;
        this.running = new AtomicInteger(cameras.size());
    }

    /** Returns once every camera has ended or this is closed, and says whether no source failed. */
    boolean run(FrameDestination destination, Duration reportEvery) throws InterruptedException, ExecutionException {
        FrameDestination untilEnded = frame -> !ended.isDone() && destination.send(frame);
        for (NamedSource camera : cameras) {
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
                report.progress(reportEvery.toMillis() / 1000.0);
            }
        }
    }

    private void serve(NamedSource camera, FrameDestination destination) {
        try (StreamSender sender = new StreamSender(camera, options, limits, destination, report, clock)) {
            try {
                if (camera.isLive()) {
                    follow(camera, sender);
                } else {
                    play(camera, sender);
                }
            } finally {
                sender.finish();
            }
        } catch (IOException e) {
            if (!ended.isDone()) {
                failed = true;
                report.say(camera.name(), TextFiles.reason(e));
            }
        } catch (InterruptedException e) {
            ended.completeExceptionally(e);
        }
        if (running.decrementAndGet() == 0) {
            ended.complete(null);
        }
    }

    private void play(NamedSource camera, StreamSender sender) throws IOException, InterruptedException {
        do {
            if (!pass(camera, sender, () -> {})) {
                throw new IOException("it has no frame that can be sent");
            }
        } while (options.loop && sender.wantsMore());
    }

    private void follow(NamedSource camera, StreamSender sender) throws IOException, InterruptedException {
        AtomicLong failedTries = new AtomicLong();
        while (sender.wantsMore() && !ended.isDone()) {
            try {
                // A recording at a URL ends without a fault.
                if (!pass(camera, sender, () -> failedTries.set(0))) {
                    throw new IOException("it has no frame that can be sent");
                } else if (!options.loop) {
                    return;
                }
            } catch (IOException e) {
                long tries = failedTries.getAndIncrement();
                if (ended.isDone() || (options.retries != null && tries >= options.retries)) {
                    throw e;
                }
                everFailed.add(camera);
                // Where nothing has ever worked, a mistake is likelier than an outage.
                if (options.retries == null && !anyPicture && everFailed.size() >= running.get()) {
                    report.say(camera.name(), e.getMessage() + ". No camera works; --retries N would wait for one.");
                    failed = true;
                    ended.complete(null);
                    return;
                }
                long delay = Math.min(LONGEST_DELAY_MILLIS, FIRST_DELAY_MILLIS << Math.min(tries, Byte.SIZE));
                report.say(camera.name(), e.getMessage() + ". Reconnecting in " + delay / 1000.0 + " s.");
                Thread.sleep(delay);
                sender.restart();
            }
        }
    }

    private boolean pass(NamedSource camera, StreamSender sender, Runnable onPicture)
            throws IOException, InterruptedException {
        try (PictureReader source = sources.open(camera.kind())) {
            if (ReaderFactory.usesLibav(camera.kind())) {
                stoppable.add(source);
            }
            try {
                return !ended.isDone()
                        && sender.drain(source, () -> {
                            anyPicture = true;
                            onPicture.run();
                        });
            } finally {
                stoppable.remove(source);
            }
        }
    }

    /** Stops every camera. Any thread may call it, and more than once. */
    @Override
    public void close() throws IOException {
        ended.complete(null);
        for (PictureReader reader : stoppable) {
            reader.close();
        }
    }
}
