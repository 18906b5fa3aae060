package io.tensorfeed.bench;

import io.tensorfeed.cuda.driver.Context;
import io.tensorfeed.cuda.driver.Resources;
import java.util.function.IntConsumer;

/** A worker that only counts its records, and does fixed GPU work for each batch of them. */
final class DeviceWorker implements Worker {
    private final Context context;
    private final IntConsumer run;
    private final Totals perFrame;
    private final int batchSize;
    private int waiting;
    private long frames;

    /** {@code run} does the work of so many frames, and waits for it. Its buffers are already in {@code owner}. */
    DeviceWorker(Context context, Resources owner, Totals perFrame, int batchSize, IntConsumer run) {
        owner.add(context::makeCurrent);
        this.context = context;
        this.run = run;
        this.perFrame = perFrame;
        this.batchSize = batchSize;
    }

    @Override
    public void submit(byte[] record) {
        frames++;
        if (++waiting == batchSize) {
            drain();
        }
    }

    @Override
    public void drain() {
        if (waiting > 0) {
            context.makeCurrent();
            run.accept(waiting);
            waiting = 0;
        }
    }

    @Override
    public Totals totals() {
        return new Totals(perFrame.bytesUp() * frames, perFrame.bytesDown() * frames, 0);
    }
}
