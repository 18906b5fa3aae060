package io.tensorfeed.video.threads;

import io.tensorfeed.schemas.Finding;
import io.tensorfeed.video.VideoDecoder;
import io.tensorfeed.video.VideoListener;
import io.tensorfeed.video.VideoPicture;
import io.tensorfeed.video.VideoStream;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.LongConsumer;

/**
 * Takes one stream's steps in order, each on whichever thread is free, and has its listener called on the thread that
 * collects. Its methods are for that thread.
 */
public final class StreamWorker<T> implements AutoCloseable {
    private record Task<T>(int bytes, Consumer<VideoStream<T>> step, LongConsumer then) {}

    private final DecodingThreads threads;
    private final VideoStream<T> stream;

    /** This worker's lock guards these three. */
    private final Deque<Task<T>> waiting = new ArrayDeque<>();

    private final Set<VideoPicture> open = new HashSet<>();
    private boolean running;

    /** Of the step in hand. */
    private List<Runnable> outcomes = new ArrayList<>();

    private int uncollected;
    private int held;

    public StreamWorker(
            DecodingThreads threads, Function<VideoListener<T>, VideoStream<T>> stream, VideoListener<T> listener) {
        this.threads = threads;
        this.stream = stream.apply(new Deferring(listener));
    }

    /**
     * Queues a step.
     *
     * @param bytes what it keeps in memory while it waits
     * @param then gets the step's microseconds, on the collecting thread, before the listener hears of its outcomes
     */
    public void submit(int bytes, Consumer<VideoStream<T>> step, LongConsumer then) {
        uncollected++;
        threads.count(bytes);
        synchronized (this) {
            waiting.add(new Task<>(bytes, step, then));
            startIfDue();
        }
    }

    public void submit(Consumer<VideoStream<T>> step) {
        submit(0, step, micros -> {});
    }

    /** Whether every step has been taken, and its outcomes collected. */
    public boolean isIdle() {
        return uncollected == 0;
    }

    /** The stream itself, which no other thread uses while this is idle. */
    public VideoStream<T> stream() {
        if (!isIdle()) {
            throw new IllegalStateException("the stream is being decoded");
        }
        return stream;
    }

    /** The steps that have not been collected, and the pictures that were held back after the last one that has. */
    public int inside() {
        return isIdle() ? stream.heldTickets().size() : uncollected + held;
    }

    public synchronized boolean hasOpenPictures() {
        return !open.isEmpty();
    }

    /** Frees the decoder and every picture. No step may be running. */
    @Override
    public void close() {
        List<VideoPicture> pictures;
        synchronized (this) {
            waiting.clear();
            pictures = List.copyOf(open);
        }
        pictures.forEach(VideoPicture::close);
        stream.close();
    }

    private synchronized void startIfDue() {
        if (!running && !waiting.isEmpty() && open.size() < VideoDecoder.MOST_OPEN_PICTURES) {
            running = true;
            Task<T> task = waiting.remove();
            threads.execute(() -> take(task));
        }
    }

    private void take(Task<T> task) {
        long start = System.nanoTime();
        List<Runnable> found = new ArrayList<>();
        outcomes = found;
        boolean failed = false;
        try {
            task.step().accept(stream);
        } catch (RuntimeException | Error e) {
            failed = true;
            found.add(0, () -> {
                throw e;
            });
        }
        int holding = stream.heldTickets().size();
        long micros = (System.nanoTime() - start) / 1000;
        threads.report(task.bytes(), () -> {
            uncollected--;
            held = holding;
            task.then().accept(micros);
            found.forEach(Runnable::run);
        });
        synchronized (this) {
            // A stream that has failed takes no further step.
            running = failed;
            startIfDue();
        }
    }

    private synchronized void closed(VideoPicture picture) {
        open.remove(picture);
        startIfDue();
    }

    /** Puts the listener's calls off until they are collected. */
    private final class Deferring implements VideoListener<T> {
        private final VideoListener<T> listener;

        Deferring(VideoListener<T> listener) {
            this.listener = listener;
        }

        @Override
        public void picture(T ticket, VideoPicture picture, List<Finding> warnings) {
            picture.whenClosed(() -> closed(picture));
            synchronized (StreamWorker.this) {
                open.add(picture);
            }
            outcomes.add(() -> listener.picture(ticket, picture, warnings));
        }

        @Override
        public void noPicture(T ticket) {
            outcomes.add(() -> listener.noPicture(ticket));
        }

        @Override
        public void dropped(T ticket, Finding cause) {
            outcomes.add(() -> listener.dropped(ticket, cause));
        }

        @Override
        public void rejected(T ticket, Finding cause) {
            outcomes.add(() -> listener.rejected(ticket, cause));
        }
    }
}
