package io.tensorfeed.model;

/**
 * The size that a session's batches are padded to on a GPU. ONNX Runtime plans each convolution again whenever its
 * input's shape differs from the last run's, so the size must seldom change. It is a power of two, which rises at once
 * and halves when many runs in a row would have fitted in half. Thread-safe.
 */
final class SteadyBatch {
    static final int RUNS_BEFORE_HALVING = 256;

    private int size = 1;
    private int smallRuns;

    synchronized int sizeFor(int inputs) {
        while (size < inputs) {
            size *= 2;
        }
        smallRuns = inputs <= size / 2 ? smallRuns + 1 : 0;
        if (smallRuns == RUNS_BEFORE_HALVING) {
            size /= 2;
            smallRuns = 0;
        }
        return size;
    }
}
