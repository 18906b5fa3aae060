package io.tensorfeed.cuda.driver;

/** A point in a stream. */
public interface Event extends Resource {
    boolean isComplete();

    /** Waits without spinning. */
    void await();

    float millisSince(Event earlier);
}
