package io.tensorfeed.schemas;

import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What became of one input record, or with the kind {@code stream}, news that has no frame. The frame's identity is null
 * where the record was unreadable.
 *
 * @param decoder what decoded a compressed image; null for raw frames
 * @param timings microseconds by stage
 */
public record FrameEvent(
        String kind,
        @Nullable String streamId,
        @Nullable Long sequence,
        @Nullable Long generation,
        @Nullable Long captureTimeMicros,
        Map<String, String> attributes,
        @Nullable Source source,
        String status,
        List<Finding> findings,
        List<TensorSummary> tensors,
        @Nullable String backend,
        @Nullable String device,
        @Nullable String decoder,
        Map<String, Long> timings) {

    public static final String KIND_FRAME = "frame";
    public static final String KIND_STREAM = "stream";
    public static final String ACCEPTED = "accepted";
    public static final String REJECTED = "rejected";
    public static final String DROPPED = "dropped";

    public FrameEvent {
        attributes = Maps.orderedCopy(attributes);
        findings = List.copyOf(findings);
        tensors = List.copyOf(tensors);
        timings = Maps.orderedCopy(timings);
    }
}
