package io.tensorfeed.cli.send;

import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;

/** Kills a process unless it is closed in time. Nothing else ends a read that is blocked on the process's pipe. */
final class Watchdog implements AutoCloseable {
    private final CompletableFuture<Boolean> expired = new CompletableFuture<>();

    /** With a limit of zero it waits for ever. */
    @SuppressWarnings("FutureReturnValueIgnored") // It cannot fail.
    Watchdog(Process process, Duration limit) {
        if (!limit.isZero()) {
            expired.completeOnTimeout(true, limit.toMillis(), TimeUnit.MILLISECONDS)
                    .thenAccept(late -> {
                        if (late) {
                            kill(process);
                        }
                    });
        }
    }

    /** The children too: where the program is a wrapper script, it is they that hold the pipe. */
    static void kill(Process process) {
        List<ProcessHandle> children = process.descendants().toList();
        process.toHandle().destroyForcibly();
        children.forEach(ProcessHandle::destroyForcibly);
    }

    boolean hasExpired() {
        return expired.getNow(false);
    }

    @Override
    public void close() {
        expired.complete(false);
    }
}
