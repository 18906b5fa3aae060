package io.tensorfeed.engine;

import io.tensorfeed.schemas.ByteSlice;
import io.tensorfeed.schemas.Internal;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;

/** One frame's tensors in the making. */
@Internal
public interface Conversion extends Step {
    /**
     * Writes the tensors once the step is done, and releases what the frame held.
     *
     * @param buffers gives a buffer for each task, with its padding in place
     * @return microseconds by stage
     */
    Map<String, Long> finish(Supplier<List<ByteSlice>> buffers);
}
