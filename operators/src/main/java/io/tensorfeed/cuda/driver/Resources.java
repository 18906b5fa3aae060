package io.tensorfeed.cuda.driver;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.function.Supplier;

/** Owns resources, and closes each once, newest first. A failure stops none of the others; the first is thrown. */
public final class Resources implements Resource {
    private final Deque<Resource> owned = new ArrayDeque<>();

    public <T extends Resource> T add(T resource) {
        owned.push(resource);
        return resource;
    }

    /** Runs a step that acquires resources into this, and releases them all if it fails. */
    public <T> T orClose(Supplier<T> step) {
        try {
            return step.get();
        } catch (RuntimeException | Error e) {
            try {
                close();
            } catch (RuntimeException later) {
                e.addSuppressed(later);
            }
            throw e;
        }
    }

    @Override
    public void close() {
        if (!owned.isEmpty()) {
            // Closes the older ones afterwards, and adds what they throw to this one's failure.
            try (this) {
                owned.pop().close();
            }
        }
    }
}
