package io.tensorfeed.plan;

import io.tensorfeed.layout.View;

/**
 * One tensor's work: a window of the picture, and the plan for its size.
 *
 * @param onDevice whether the tensor stays on the engine's device, whole and padded, in place of being downloaded
 */
public record TensorTask(View view, Plan plan, boolean onDevice) {
    public TensorTask keptOnDevice() {
        return new TensorTask(view, plan, true);
    }
}
