package io.tensorfeed.model.onnx;

/**
 * Where a model runs.
 *
 * @param ordinal CUDA's number for the GPU, or -1 for the CPU
 */
public record Place(int ordinal) {
    public static final Place CPU = new Place(-1);

    public static Place gpu(int ordinal) {
        return new Place(ordinal);
    }

    public boolean isGpu() {
        return ordinal >= 0;
    }
}
