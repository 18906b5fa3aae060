package io.tensorfeed.model.onnx;

import io.tensorfeed.settings.Spelling;
import java.util.List;
import java.util.stream.Collectors;

/**
 * The name, type and shape of a model's input or output.
 *
 * @param shape has {@link #ANY} for a size that is not fixed, and is empty where the model declares none
 */
public record Port(String name, ElementType type, List<Integer> shape) {
    public static final int ANY = -1;

    public Port {
        shape = List.copyOf(shape);
    }

    /** The size of a tensor, for a shape that is fixed. */
    public long bytes() {
        return shape.stream().mapToLong(size -> size).reduce(type.bytes(), Math::multiplyExact);
    }

    /** Such as {@code float32 [?, 3, 640, 640]}. */
    public String describe() {
        return shape.stream()
                .map(size -> size == ANY ? "?" : size.toString())
                .collect(Collectors.joining(", ", Spelling.of(type) + " [", "]"));
    }
}
