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
    private boolean halvedLast;

    synchronized int sizeFor(int inputs) {
        if (size < inputs && halvedLast) {
            patience = Math.min(16 * patience, MOST_RUNS_BEFORE_HALVING);
            halvedLast = false;
        }
        while (size < inputs) {
            size *= 2;
        }
        smallRuns = inputs <= size / 2 ? smallRuns + 1 : 0;
        if (smallRuns == patience) {
            patience = halvedLast ? RUNS_BEFORE_HALVING : patience;
            halvedLast = true;
            size /= 2;
            smallRuns = 0;
        }
        return size;
    }
}
