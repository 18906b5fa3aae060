package io.tensorfeed.convert;

import io.tensorfeed.engine.Step;
import io.tensorfeed.engine.Surface;
import io.tensorfeed.layout.View;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Iterator;
import java.util.Objects;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Converts pictures several at a time, and publishes frames in the order in which they came here. */
final class ConversionQueue {
    private static final int MAX_FRAMES = 256;
    /** Of frames' data and tensors in the heap. A few frames are taken whatever their size, so that stages overlap. */
    private static final long MAX_BYTES = 128 << 20;

    private record Entry(Passage passage, @Nullable PictureRun run) {
        boolean isDone() {
            return run == null || run.isDone();
        }
    }

    private final Publisher publisher;
    private final int fewFrames;
    private final Deque<Entry> queue = new ArrayDeque<>();
    private RecipeStages stages;
    private long bytes;
    private volatile boolean wakeIsDue;

    ConversionQueue(RecipeStages stages, Publisher publisher, int fewFrames) {
        this.stages = stages;
        this.publisher = publisher;
        this.fewFrames = fewFrames;
    }

    /**
     * Chooses and starts a picture's tensors, waiting for older frames while the engine is full.
     *
     * @param surface gives the pixels if they are wanted, or null if there are none, having rejected a frame that needs them
     */
    void convert(Passage passage, View picture, Supplier<@Nullable Surface> surface) {
        passage.view = picture;
        PictureRun run = PictureRun.of(stages.pictures(), passage, surface);
        add(passage, run);
        if (run != null) {
            run.advance(false);
            while (!run.isDone() && run.step() == null) {
                awaitProgress();
            }
        }
    }

    /** Takes a frame that needs no more than its turn. */
    void add(Passage passage) {
        add(passage, null);
    }

    /** Moves every picture along, and publishes what is finished. Never waits. */
    void poll() {
        // A later picture may have freed the room that an earlier one waits for.
        do {
            moveAlong();
        } while (!queue.isEmpty() && firstStep() == null);
    }

    private void moveAlong() {
        boolean mayFinish = true;
        boolean oldest = true;
        for (Iterator<Entry> entries = queue.iterator(); entries.hasNext(); ) {
            Entry entry = entries.next();
            if (entry.run() != null) {
                entry.run().advance(mayFinish);
                bytes += entry.passage().weighAgain();
                mayFinish &= !entry.run().isConverting();
            }
            if (entry.isDone()) {
                entry.passage().closePicture();
            }
            oldest &= entry.isDone();
            if (oldest) {
                entries.remove();
                publish(entry);
            }
        }
    }

    /** Runs {@code wake}, on any thread, when {@link #poll} next has something to do. One wake is due at a time. */
    void wakeWhenReady(Runnable wake) {
        Step step = wakeIsDue ? null : firstStep();
        if (step != null) {
            wakeIsDue = true;
            step.whenDone(() -> {
                wakeIsDue = false;
                wake.run();
            });
        }
    }

    /** Waits until some frame has moved on, and returns whether there was any. */
    boolean awaitProgress() {
        if (queue.isEmpty()) {
            return false;
        }
        Step step = queue.getFirst().isDone() ? null : firstStep();
        if (step != null) {
            step.await();
        }
        poll();
        return true;
    }

    void drain() {
        while (!queue.isEmpty()) {
            awaitProgress();
        }
    }

    /** Publishes the frames in hand, and takes later ones through other stages. */
    void changeTo(RecipeStages next) {
        drain();
        stages = next;
    }

    int size() {
        return queue.size();
    }

    /** Forgets every frame, once no kernel reads a picture that its decoder is about to free. */
    void abandon() {
        try {
            for (Entry entry : queue) {
                if (entry.passage().picture != null
                        && entry.run() != null
                        && entry.run().isConverting()) {
                    Objects.requireNonNull(entry.run().step()).await();
                }
            }
        } finally {
            queue.clear();
        }
    }

    private void add(Passage passage, @Nullable PictureRun run) {
        if (run == null) {
            passage.closePicture();
        }
        while (isFull()) {
            awaitProgress();
        }
        bytes += passage.weighAgain();
        queue.add(new Entry(passage, run));
    }

    /** A checkpoint waits for every frame here, so a slow model must not let many gather. */
    private boolean isFull() {
        return queue.size() >= MAX_FRAMES
                || (bytes > MAX_BYTES && queue.size() >= fewFrames)
                || (!queue.isEmpty() && stages.finishers().isBehind());
    }

    private @Nullable Step firstStep() {
        for (Entry entry : queue) {
            Step step = entry.run() == null ? null : entry.run().step();
            if (step != null) {
                return step;
            }
        }
        return null;
    }

    private void publish(Entry entry) {
        Passage passage = entry.passage();
        bytes -= passage.weight;
        stages.pictures()
                .monitor()
                .published(
                        passage,
                        publisher.commit(passage.ticket, stages.results().result(passage)));
        // A rejected frame has no tensors left, so buffers whose padding failed an audit are not used again.
        passage.tensors.forEach(tensor -> tensor.claim.release());
    }
}
