package io.tensorfeed.convert;

import io.tensorfeed.schemas.Finding;
import io.tensorfeed.schemas.FrameEvent;
import io.tensorfeed.schemas.Tensor;
import java.util.List;

/** What became of one input: its event, and its tensors in the event's order. Or news of a stream. */
public record FrameResult(FrameEvent event, List<Tensor> tensors, Envelope envelope) {
    public FrameResult {
        tensors = List.copyOf(tensors);
    }

    /** The same frame, rejected for this reason alone and so without tensors. */
    public FrameResult rejected(Finding error) {
        return new FrameResult(
                new FrameEvent(
                        event.kind(),
                        event.streamId(),
                        event.sequence(),
                        event.generation(),
                        event.captureTimeMicros(),
                        event.attributes(),
                        event.source(),
                        FrameEvent.REJECTED,
                        List.of(error),
                        List.of(),
                        event.backend(),
                        event.device(),
                        event.decoder(),
                        event.timings()),
                List.of(),
                envelope);
    }
}
