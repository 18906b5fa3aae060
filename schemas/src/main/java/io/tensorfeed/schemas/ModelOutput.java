package io.tensorfeed.schemas;

import java.util.List;

/**
 * One of a model's outputs, without its batch dimension.
 *
 * @param dtype as NumPy names it, such as {@code float32} or {@code int64}, or {@code bfloat16}
 * @param shape empty for a single value
 * @param data little-endian and contiguous
 */
public record ModelOutput(String name, String dtype, List<Integer> shape, ByteSlice data) {
    public ModelOutput {
        shape = List.copyOf(shape);
    }
}
