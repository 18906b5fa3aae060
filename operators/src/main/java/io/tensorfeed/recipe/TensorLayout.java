package io.tensorfeed.recipe;

/** The order of a tensor's axes. */
public enum TensorLayout {
    CHW,
    HWC
}
