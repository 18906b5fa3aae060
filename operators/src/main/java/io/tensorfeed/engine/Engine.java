package io.tensorfeed.engine;

import io.tensorfeed.settings.Backend;
import org.jspecify.annotations.Nullable;

/** Carries out plans, with several frames in flight, and hands back outcomes in order. For one thread at a time. */
public interface Engine extends AutoCloseable {
    Backend backend();

    @Nullable
    String device();

    /** Starts the work, or returns false if an outcome must be taken first. With nothing in flight it never refuses. */
    boolean offer(Work work);

    /** The oldest frame's outcome, or null if it is not ready. Never waits. */
    @Nullable
    Outcome poll();

    /** Waits for the oldest frame's outcome. A frame must be in flight. */
    Outcome take();

    /** Any thread may ask. */
    EngineStats stats();

    /** Abandons what is in flight and releases everything. */
    @Override
    void close();
}
