package io.tensorfeed.convert;

import io.tensorfeed.schemas.Finding;
import io.tensorfeed.schemas.FrameEvent;
import io.tensorfeed.schemas.Prediction;
import io.tensorfeed.schemas.Tensor;
import java.util.List;
import java.util.stream.Stream;

/** What became of one input: its event, and its tensors and predictions, each in the event's order. Or news of a stream. */
public record FrameResult(FrameEvent event, List<Tensor> tensors, Envelope envelope, List<Prediction> predictions) {
    public FrameResult {
        tensors = List.copyOf(tensors);
        predictions = List.copyOf(predictions);
    }

    /** With no predictions. */
    public FrameResult(FrameEvent event, List<Tensor> tensors, Envelope envelope) {
        this(event, tensors, envelope, List.of());
    }

    /** The same frame, rejected for this reason alone and so without tensors. */
    public FrameResult rejected(Finding error) {
        return rejected(error, List.of());
    }

    /** As {@link #rejected(Finding)}, with these findings after the error. */
    public FrameResult rejected(Finding error, List<Finding> warnings) {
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
                        Stream.concat(Stream.of(error), warnings.stream()).toList(),
                        List.of(),
                        event.backend(),
                        event.device(),
                        event.decoder(),
                        event.timings()),
                List.of(),
                envelope);
    }
}
