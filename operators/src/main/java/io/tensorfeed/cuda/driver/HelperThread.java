package io.tensorfeed.cuda.driver;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;

/** A thread beside the engine's, which starts with its first task. */
public final class HelperThread implements Executor, Resource {
    private final ExecutorService thread;

    public HelperThread(String name) {
        thread = Executors.newSingleThreadExecutor(task -> {
            Thread helper = new Thread(task, name);
            helper.setDaemon(true);
            return helper;
        });
    }

    @Override
    public void execute(Runnable task) {
        thread.execute(task);
    }

    /** Waits for the tasks in hand, even if interrupted: what they use is about to be freed. */
    @Override
    public void close() {
        CompletableFuture.runAsync(thread::shutdown, thread).join();
    }
}
