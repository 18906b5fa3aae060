package io.tensorfeed.bench;

import io.tensorfeed.cuda.driver.Context;
import io.tensorfeed.cuda.driver.Resources;
import java.io.IOException;

/** A worker that only counts its records, and does fixed GPU work for each batch of them. */
abstract class DeviceWorker implements Worker {
    /** Makes a worker in a context that is current. What it allocates goes to {@code owner}. */
    @FunctionalInterface
    interface Maker {
        DeviceWorker make(Context context, Resources owner) throws IOException;
    }

    private final Context context;
    private final Resources resources;
    private final Totals perFrame;
    private final int batchSize;
    private int waiting;
    private long frames;

    DeviceWorker(Context context, Resources resources, Totals perFrame, int batchSize) {
        this.context = context;
        this.resources = resources;
        this.perFrame = perFrame;
        this.batchSize = batchSize;
    }

    static Worker open(int thread, Maker maker) throws IOException {
        Resources owner = new Resources();
        try {
            return maker.make(NaiveBaseline.contextOf(ConvertingWorkers.slot(thread), owner), owner);
        } catch (IOException | RuntimeException e) {
            owner.close();
            throw e;
        }
    }

    /** Does the work of this many frames, and waits for it. */
    abstract void run(int frames);

    @Override
    public final void submit(byte[] record) {
        frames++;
        if (++waiting == batchSize) {
            drain();
        }
    }

    @Override
    public final void drain() {
        if (waiting > 0) {
            context.makeCurrent();
            run(waiting);
            waiting = 0;
        }
    }

    @Override
    public final Totals totals() {
        return new Totals(perFrame.bytesUp() * frames, perFrame.bytesDown() * frames, 0);
    }

    @Override
    public final void close() {
        context.makeCurrent();
        resources.close();
    }
}
