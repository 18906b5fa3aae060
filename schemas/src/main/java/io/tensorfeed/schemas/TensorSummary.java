package io.tensorfeed.schemas;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** One of a frame's tensors or predictions, as its event lists it. */
public record TensorSummary(
        String recipe,
        @Nullable Integer region,
        String dtype,
        String layout,
        List<Integer> shape,
        double scaleX,
        double scaleY,
        double offsetX,
        double offsetY) {

    public TensorSummary {
        shape = List.copyOf(shape);
    }
}
