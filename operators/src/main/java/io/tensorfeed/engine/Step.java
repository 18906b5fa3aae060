package io.tensorfeed.engine;

import io.tensorfeed.schemas.Internal;
import java.util.concurrent.CompletableFuture;

/** Work that goes on beside the caller. The defaults are for work that is done in the call that finishes it. */
@Internal
public interface Step {
    /** The step that ends when the future does, however that ends. */
    static Step of(CompletableFuture<?> future) {
        CompletableFuture<?> ended = future.handle((result, failure) -> null);
        return new Step() {
            @Override
            public boolean isDone() {
                return ended.isDone();
            }

            @Override
            public void await() {
                ended.join();
            }

            @Override
            @SuppressWarnings("FutureReturnValueIgnored") // It never completes with an exception.
            public void whenDone(Runnable wake) {
                ended.thenRun(wake);
            }
        };
    }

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
