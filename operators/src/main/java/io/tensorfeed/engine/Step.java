package io.tensorfeed.engine;

import io.tensorfeed.schemas.Internal;

/** Work that goes on beside the caller. The defaults are for work that is done in the call that finishes it. */
@Internal
public interface Step {
    /** Never waits. */
    default boolean isDone() {
        return true;
    }

    default void await() {}

    /** Runs {@code wake} once, on any thread, when the step is done or has failed. */
    default void whenDone(Runnable wake) {
        wake.run();
    }
}
