package io.tensorfeed.cli.send;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;

/** Until it is closed, Ctrl-C runs {@code stop}, and gives the command a moment to say its last words. */
final class OnInterrupt implements AutoCloseable {
    private static final int LAST_WORDS_SECONDS = 2;

    private final CompletableFuture<Boolean> closed = new CompletableFuture<>();
    private final Thread hook;

    OnInterrupt(Runnable stop) {
        hook = new Thread(() -> {
            stop.run();
            closed.completeOnTimeout(false, LAST_WORDS_SECONDS, TimeUnit.SECONDS)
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
