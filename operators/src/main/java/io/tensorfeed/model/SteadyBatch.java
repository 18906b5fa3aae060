package io.tensorfeed.model;

import java.time.Duration;

/**
 * The size that a session's batches are padded to on a GPU. ONNX Runtime plans each convolution again whenever its
 * input's shape differs from the last run's, which stops the model for a good part of a second. So the size must seldom
 * change. It is a power of two, which rises at once, and halves when every batch for a long time would have fitted in half.
 *
 * <p>Inputs gather during that planning, and may raise the size again at once. So a halving that is undone within a
 * minute makes the next one wait longer. Thread-safe.
 */
final class SteadyBatch {
    private static final long FIRST_PATIENCE = Duration.ofMinutes(1).toNanos();
    private static final long MOST_PATIENCE = Duration.ofHours(1).toNanos();

    private int size = 1;
    private long patience = FIRST_PATIENCE;
    private long neededAt;

    /** Whether the last halving has yet to hold for a minute. */
    private boolean onTrial;

    private long halvedAt;

    /** {@code nanos} is the present time, as {@link System#nanoTime} gives it. */
    synchronized int sizeFor(int inputs, long nanos) {
        if (onTrial && nanos - halvedAt >= FIRST_PATIENCE) {
            onTrial = false;
            patience = FIRST_PATIENCE;
        } else if (onTrial && size < inputs) {
            onTrial = false;
            patience = Math.min(4 * patience, MOST_PATIENCE);
        }
        while (size < inputs) {
            size *= 2;
        }
        if (inputs > size / 2) {
            neededAt = nanos;
        } else if (nanos - neededAt >= patience) {
            size /= 2;
            neededAt = nanos;
            halvedAt = nanos;
            onTrial = true;
        }
        return size;
    }
}
