package io.tensorfeed.engine;

import io.tensorfeed.layout.ValidFrame;
import io.tensorfeed.plan.TensorTask;
import io.tensorfeed.schemas.Internal;
import io.tensorfeed.schemas.Source;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A frame with the tensors that are to be made of it.
 *
 * @param source where the frame came from, to name it should the device fail
 */
@Internal
public record Work(
        ValidFrame frame, List<TensorTask> tasks, @Nullable Source source) {}
