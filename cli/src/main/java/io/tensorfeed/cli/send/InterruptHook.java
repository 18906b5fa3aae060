package io.tensorfeed.cli.send;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;

/** Until it is closed, Ctrl-C runs {@code stop}, and gives the command a moment to print its totals. */
final class InterruptHook implements AutoCloseable {
    private static final int GRACE_SECONDS = 2;

    private final CompletableFuture<Boolean> closed = new CompletableFuture<>();
    private final Thread hook;

    InterruptHook(Runnable stop) {
        hook = new Thread(() -> {
            stop.run();
            closed.completeOnTimeout(false, GRACE_SECONDS, TimeUnit.SECONDS).join();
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
