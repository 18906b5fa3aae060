package io.tensorfeed.engine;

import io.tensorfeed.layout.ValidFrame;
import io.tensorfeed.plan.TensorTask;
import io.tensorfeed.schemas.Source;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A frame with all that is to be made of it: one or more tasks.
 *
 * @param source where the frame came from, to name it should the device fail
 * @param headroom for each task, how many bytes to leave free in front of its tensor, where a record's other fields can
 *     then be written without moving the tensor; empty for none
 */
public record Work(
        ValidFrame frame, List<TensorTask> tasks, @Nullable Source source, List<Integer> headroom) {
    public Work(ValidFrame frame, List<TensorTask> tasks, @Nullable Source source) {
        this(frame, tasks, source, List.of());
    }

    public Work(ValidFrame frame, List<TensorTask> tasks) {
        this(frame, tasks, null);
    }

    public Work withHeadroom(List<Integer> headroom) {
        return new Work(frame, tasks, source, headroom);
    }
}
