package io.tensorfeed.cuda;

import io.tensorfeed.cuda.driver.Context;
import io.tensorfeed.cuda.driver.Event;
import io.tensorfeed.cuda.driver.GpuStream;
import io.tensorfeed.cuda.driver.HelperThread;
import io.tensorfeed.cuda.driver.Resources;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Waits for the GPU on a thread of its own, so that an idle task need not poll. */
final class CompletionThread {
    private static final Logger LOG = LoggerFactory.getLogger(CompletionThread.class);

    private final Context shared;
    /** The thread waits for this and not for a frame's event, which may be used again or freed meanwhile. */
    private final GpuStream stream;

    private final HelperThread thread;

    /** It leaves {@code context} current. */
    CompletionThread(Context context, Resources owner) {
        shared = context.shared();
        shared.makeCurrent();
        stream = owner.add(shared.createStream());
        thread = owner.add(new HelperThread("tensorfeed-completions"));
        context.makeCurrent();
    }

    /** Runs {@code wake} once the event, as it is recorded now, is complete or the device has failed. */
    void after(Event event, Runnable wake) {
        stream.waitFor(event);
        thread.execute(() -> {
            try {
                shared.makeCurrent();
                stream.synchronize();
            } catch (RuntimeException e) {
                LOG.debug("The task will meet this failure when it wakes.", e);
            } finally {
                wake.run();
            }
        });
    }
}
