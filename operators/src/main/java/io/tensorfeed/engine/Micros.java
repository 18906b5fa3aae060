package io.tensorfeed.engine;

import io.tensorfeed.schemas.Internal;

/** Timings for events. */
@Internal
public final class Micros {
    private Micros() {}

    public static long since(long nanoTime) {
        return (System.nanoTime() - nanoTime) / 1000;
    }
}
