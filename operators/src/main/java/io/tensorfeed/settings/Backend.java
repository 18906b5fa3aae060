package io.tensorfeed.settings;

/** Where pixels are converted. Both give the same bytes for raw frames. */
public enum Backend {
    /** CUDA where it works, otherwise the CPU. */
    AUTO,
    CPU,
    /** Never falls back. */
    CUDA
}
