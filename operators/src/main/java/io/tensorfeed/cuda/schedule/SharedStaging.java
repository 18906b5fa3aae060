package io.tensorfeed.cuda.schedule;

import io.tensorfeed.layout.RawFrame;
import java.nio.ByteBuffer;
import java.util.concurrent.Executor;

/**
 * Copies one raw frame's chunks to pinned memory with a helper, since one core cannot read memory as fast as the bus
 * takes it. The helper works from the last chunk back. A chunk goes to whoever comes first, so a late helper delays
 * nothing.
 */
public final class SharedStaging implements ScheduleRunner.Stager {
    private final Chunk[] chunks;

    /** The helper must have stopped before {@code host} is freed. */
    public SharedStaging(Schedule schedule, RawFrame frame, ByteBuffer host, Executor helper) {
        chunks = new Chunk[schedule.steps().size()];
        for (int index = 0; index < chunks.length; index++) {
            int step = index;
            chunks[index] = new Chunk(() -> schedule.stage(step, frame, host));
        }
        if (chunks.length > 1) {
            helper.execute(this::help);
        }
    }

    @Override
    public void stage(int step) {
        chunks[step].copyOnce();
    }

    private void help() {
        for (int step = chunks.length - 1; step > 0; step--) {
            stage(step);
        }
    }

    private static final class Chunk {
        private final Runnable copy;
        private boolean copied;

        Chunk(Runnable copy) {
            this.copy = copy;
        }

        /** Waits if the other thread is at it. */
        synchronized void copyOnce() {
            if (!copied) {
                copy.run();
                copied = true;
            }
        }
    }
}
