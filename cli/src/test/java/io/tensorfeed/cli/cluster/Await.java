package io.tensorfeed.cli.cluster;

import java.time.Duration;
import java.util.concurrent.Callable;

/** Waits for a condition, and fails by its name. */
public final class Await {
    /** The longest that any one step may take. */
    public static final Duration PATIENCE = Duration.ofSeconds(Long.getLong("tensorfeed.test.patienceSeconds", 180));

    private Await() {}

    public static void until(String what, Callable<Boolean> condition) throws Exception {
        long deadline = System.nanoTime() + PATIENCE.toNanos();
        while (!condition.call()) {
            if (System.nanoTime() - deadline > 0) {
                throw new AssertionError("waited " + PATIENCE.toSeconds() + " s for " + what);
            }
            Thread.sleep(100);
        }
    }
}
