package io.tensorfeed.cli.status;

import io.tensorfeed.schemas.status.Status;
import org.jspecify.annotations.Nullable;

/** A status, and when it was written by this machine's clock. */
record Heard<T extends Status>(T status, long millis) {
    static final long STALE_MILLIS = 4 * Status.PERIOD.toMillis();

    boolean isFresh(long now) {
        return now - millis <= STALE_MILLIS;
    }

    Heard<T> orNewer(@Nullable Heard<T> other) {
        return other != null && other.millis > millis ? other : this;
    }
}
