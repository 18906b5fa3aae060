package io.tensorfeed.testing;

import io.tensorfeed.engine.Engine;
import io.tensorfeed.engine.EngineRun;
import io.tensorfeed.engine.EngineStats;
import io.tensorfeed.engine.Outcome;
import io.tensorfeed.engine.Step;
import io.tensorfeed.engine.Work;
import io.tensorfeed.output.TensorBuffers;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.function.Consumer;

/** Gives an engine works, and takes their outcomes oldest first, as a converter does. */
public final class QueuedEngine implements AutoCloseable {
    private record Queued(Work work, EngineRun run) {}

    private final Engine engine;
    private final Deque<Queued> queue = new ArrayDeque<>();
    /** What stands before each tensor in its array. */
    public byte[] header = new byte[0];

    public Consumer<EngineRun> beforeRelease = run -> {};

    public QueuedEngine(Engine engine) {
        this.engine = engine;
    }

    public boolean offer(Work work) {
        EngineRun run = EngineRun.start(engine, work);
        return run != null && queue.add(new Queued(work, run));
    }

    public Step oldest() {
        return queue.getFirst().run().step();
    }

    public Outcome poll() {
        queue.forEach(each -> each.run().advance());
        if (queue.isEmpty() || !queue.getFirst().run().isDone()) {
            return null;
        }
        Queued done = queue.remove();
        try {
            Outcome outcome = done.run()
                    .finish(done.work().tasks().stream()
                            .map(task -> TensorBuffers.fresh().claim(task.plan(), header))
                            .toList());
            beforeRelease.accept(done.run());
            return outcome;
        } finally {
            done.run().release();
        }
    }

    public Outcome take() {
        Outcome outcome = null;
        for (; outcome == null; outcome = poll()) {
            oldest().await();
        }
        return outcome;
    }

    public EngineStats stats() {
        return engine.stats();
    }

    @Override
    public void close() {
        engine.close();
    }
}
