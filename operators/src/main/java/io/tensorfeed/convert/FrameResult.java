package io.tensorfeed.convert;

import io.tensorfeed.schemas.FrameEvent;
import io.tensorfeed.schemas.Tensor;
import java.util.List;

/** What became of one input: its event, and its tensors in the event's order. */
public record FrameResult(FrameEvent event, List<Tensor> tensors, Envelope envelope) {
    public FrameResult {
        tensors = List.copyOf(tensors);
    }
}
