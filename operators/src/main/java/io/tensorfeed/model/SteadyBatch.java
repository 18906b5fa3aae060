package io.tensorfeed.model;

/**
 * The size that a session's batches are padded to on a GPU. ONNX Runtime plans each convolution again whenever its
 * input's shape differs from the last run's, so the size must seldom change. It is a power of two, which rises at once
 * and halves when many runs in a row would have fitted in half.
 *
 * <p>Inputs gather during that planning, and may raise the size again at once. So a halving that does not hold makes the
 * next one wait longer. Thread-safe.
 */
final class SteadyBatch {
    static final int RUNS_BEFORE_HALVING = 256;
    private static final int MOST_RUNS_BEFORE_HALVING = 1 << 16;

    private int size = 1;
    private int smallRuns;
    private int patience = RUNS_BEFORE_HALVING;

    /** The runs that the last halving has yet to hold for. */
    private int onTrial;

    synchronized int sizeFor(int inputs) {
        if (onTrial > 0 && size < inputs) {
            patience = Math.min(16 * patience, MOST_RUNS_BEFORE_HALVING);
            onTrial = 0;
        } else if (onTrial > 0 && --onTrial == 0) {
            patience = RUNS_BEFORE_HALVING;
        }
        while (size < inputs) {
            size *= 2;
        }
        smallRuns = inputs <= size / 2 ? smallRuns + 1 : 0;
        if (smallRuns >= patience) {
            onTrial = RUNS_BEFORE_HALVING;
            size /= 2;
            smallRuns = 0;
        }
        return size;
    }
}
