package io.tensorfeed.job.kafka;

import io.tensorfeed.schemas.registry.RegistryException;
import java.time.Duration;
import org.apache.kafka.common.errors.InterruptException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The pauses between attempts at a registry that gives no answer. */
public final class Backoff {
    private static final Logger LOG = LoggerFactory.getLogger(Backoff.class);
    private static final long FIRST_MILLIS = 100;
    private static final long LONGEST_MILLIS = 10_000;

    private long millis;

    /** Logs the failure, and returns how long to wait. */
    public Duration after(String failure) {
        millis = Math.min(Math.max(FIRST_MILLIS, 2 * millis), LONGEST_MILLIS);
        LOG.warn("Trying again in {} ms: {}", millis, failure);
        return Duration.ofMillis(millis);
    }

    public void reset() {
        millis = 0;
    }

    /** Logs the failure, and waits. */
    public void sleepAfter(RegistryException failure) {
        try {
            Thread.sleep(after(String.valueOf(failure.getMessage())).toMillis());
        } catch (InterruptedException e) {
            throw new InterruptException(e);
        }
    }
}
