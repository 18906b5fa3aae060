package io.tensorfeed.cuda.driver;

import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Starts a helper on the GPU, such as a part of nvJPEG, when it is first wanted. A start that fails, as on a GPU that is
 * full for the moment, is tried again at growing gaps, and the caller does without meanwhile. For one thread.
 */
public final class LateStart<T> {
    private static final Logger LOG = LoggerFactory.getLogger(LateStart.class);

    /** In calls of {@link #get}. */
    private static final int LONGEST_GAP = 512;

    private final String name;
    private final Supplier<T> start;
    private @Nullable T started;
    private int gap;
    private int callsLeft;

    public LateStart(String name, Supplier<T> start) {
        this.name = name;
        this.start = start;
    }

    public Optional<T> get() {
        if (started == null && --callsLeft <= 0) {
            try {
                started = start.get();
                if (gap > 0) {
                    LOG.info("{} has started after all", name);
                }
            } catch (DriverException e) {
                if (gap == 0) {
                    LOG.warn("{} does not start, so the CPU does its work until it does: {}", name, e.getMessage());
                }
                gap = Math.max(1, Math.min(LONGEST_GAP, 2 * gap));
                callsLeft = gap;
            }
        }
        return Optional.ofNullable(started);
    }
}
