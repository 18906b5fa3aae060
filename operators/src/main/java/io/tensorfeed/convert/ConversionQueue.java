package io.tensorfeed.convert;

import io.tensorfeed.engine.Engine;
import io.tensorfeed.engine.EngineRun;
import io.tensorfeed.engine.Outcome;
import io.tensorfeed.engine.Work;
import io.tensorfeed.layout.RejectedFrameException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Objects;

/** Converts frames several at a time, and finishes and publishes them in the order in which they came. */
final class ConversionQueue {
    /** Bounds the results that need no engine and only wait for their turn. */
    private static final int MAX_WAITING = 256;

    private final Engine engine;
    private final Audit audit;
    private final ResultWriter results;
    private final Publisher publisher;
    private final Deque<Passage> queue = new ArrayDeque<>();
    private volatile boolean wakeIsDue;

    ConversionQueue(Engine engine, Audit audit, ResultWriter results, Publisher publisher) {
        this.engine = engine;
        this.audit = audit;
        this.results = results;
        this.publisher = publisher;
    }

    /** Starts a frame's work, waiting for older frames while the engine is full. */
    void convert(Passage passage, Work work) {
        try {
            passage.auditCopy = audit.copyIfDue(passage, work);
            while ((passage.run = EngineRun.start(engine, work)) == null) {
                awaitOldest();
            }
        } catch (RejectedFrameException e) {
            // The caller has written to the data since it passed its checksum.
            passage.reject(e.finding());
        }
        add(passage);
    }

    /** Takes a frame that needs no more than its turn. */
    void add(Passage passage) {
        while (queue.size() >= MAX_WAITING) {
            awaitOldest();
        }
        queue.add(passage);
    }

    /** Publishes what is finished. Never waits. */
    void poll() {
        advance();
        while (!queue.isEmpty() && isDone(queue.getFirst())) {
            publish(queue.removeFirst());
        }
    }

    /** Runs {@code wake}, on any thread, when {@link #poll} next has something to do. One wake is due at a time. */
    void wakeWhenReady(Runnable wake) {
        if (!wakeIsDue && !queue.isEmpty() && queue.getFirst().run != null) {
            wakeIsDue = true;
            queue.getFirst().run.step().whenDone(() -> {
                wakeIsDue = false;
                wake.run();
            });
        }
    }

    void drain() {
        while (!queue.isEmpty()) {
            awaitOldest();
        }
    }

    int size() {
        return queue.size();
    }

    /** Forgets every frame, once no kernel reads a picture that its decoder is about to free. */
    void abandon() {
        try {
            for (Passage passage : queue) {
                if (passage.picture != null && passage.run != null) {
                    passage.run.step().await();
                }
            }
        } finally {
            queue.clear();
        }
    }

    private void advance() {
        for (Passage passage : queue) {
            if (passage.run != null) {
                passage.run.advance();
            }
        }
    }

    private static boolean isDone(Passage passage) {
        return passage.run == null || passage.run.isDone();
    }

    /** Publishes the oldest frame, and returns whether there was one. */
    boolean awaitOldest() {
        if (queue.isEmpty()) {
            return false;
        }
        EngineRun run = queue.getFirst().run;
        while (run != null && !run.isDone()) {
            run.step().await();
            advance();
        }
        publish(queue.removeFirst());
        return true;
    }

    private void publish(Passage passage) {
        if (passage.run != null) {
            finish(passage, passage.run);
        }
        if (passage.picture != null) {
            passage.picture.close();
        }
        publisher.commit(passage.ticket, results.result(passage));
        // A rejected frame has no outputs left, so buffers whose padding failed an audit are not used again.
        passage.outputs.forEach(output -> output.claim().release());
    }

    private void finish(Passage passage, EngineRun run) {
        Outcome outcome =
                run.finish(passage.outputs.stream().map(Passage.Output::claim).toList());
        if (outcome instanceof Outcome.Converted converted) {
            if (converted.decoder() != null) {
                passage.decoder = converted.decoder();
            }
            passage.timings.putAll(converted.timings());
            Audit.check(passage, Objects.requireNonNullElse(engine.device(), "the CPU"));
        } else {
            passage.reject(((Outcome.Rejected) outcome).error());
        }
    }
}
