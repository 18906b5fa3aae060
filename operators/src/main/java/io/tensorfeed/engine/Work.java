package io.tensorfeed.engine;

import io.tensorfeed.layout.ValidFrame;
import io.tensorfeed.plan.TensorTask;
import io.tensorfeed.schemas.Internal;
import io.tensorfeed.schemas.Source;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Pixels, with the tensors that are to be made of them.
 *
 * @param source where the frame came from, to name it should the device fail
 */
@Internal
public record Work(
        Surface surface, List<TensorTask> tasks, @Nullable Source source) {
    /** For a raw frame or an image. */
    public Work(ValidFrame frame, List<TensorTask> tasks, @Nullable Source source) {
        this(Surface.of(frame), tasks, source);
    }
}
