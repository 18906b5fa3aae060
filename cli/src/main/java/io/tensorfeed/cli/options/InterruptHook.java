package io.tensorfeed.cli.options;

import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;

/** Until it is closed, Ctrl-C or SIGTERM runs {@code stop}, and then gives the command {@code grace} to end. */
public final class InterruptHook implements AutoCloseable {
    private final CompletableFuture<Boolean> closed = new CompletableFuture<>();
    private final Thread hook;

    public InterruptHook(Runnable stop, Duration grace) {
        hook = new Thread(() -> {
            stop.run();
            closed.completeOnTimeout(false, grace.toMillis(), TimeUnit.MILLISECONDS)
                    .join();
        });
        Runtime.getRuntime().addShutdownHook(hook);
    }

    @Override
    public void close() {
        closed.complete(true);
        try {
            Runtime.getRuntime().removeShutdownHook(hook);
        } catch (IllegalStateException alreadyRunning) {
            // The hook is what ended the command.
        }
    }
}
