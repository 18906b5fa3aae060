package io.tensorfeed.settings;

/** The kind of CUDA context that a slot gets. Both give the same tensors. */
public enum ContextKind {
    /** Slots run side by side on the GPU. Where the driver has no green contexts, they get plain ones. */
    GREEN,
    /** Slots take turns on the GPU. */
    PLAIN
}
