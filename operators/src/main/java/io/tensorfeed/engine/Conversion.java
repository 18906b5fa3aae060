package io.tensorfeed.engine;

import io.tensorfeed.schemas.ByteSlice;
import io.tensorfeed.schemas.Internal;
import java.util.Map;
import java.util.function.IntFunction;

/** One frame's tensors in the making. */
@Internal
public interface Conversion extends Step {
    /**
     * Writes the tensors that go to the host, once the step is done.
     *
     * @param buffers gives a task's buffer, with its padding in place
     * @return microseconds by stage
     */
    Map<String, Long> finish(IntFunction<ByteSlice> buffers);

    /** Where a task's tensor lies that stays on the device, until {@link #release}. */
    default long addressOf(int task) {
        throw new IllegalStateException("this engine has no device");
    }

    /** Gives up what the frame held, once the step is done. */
    default void release() {}
}
