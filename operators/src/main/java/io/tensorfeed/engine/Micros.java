package io.tensorfeed.engine;

/** Timings for events. */
public final class Micros {
    private Micros() {}

    public static long since(long nanoTime) {
        return (System.nanoTime() - nanoTime) / 1000;
    }
}
