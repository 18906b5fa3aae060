package io.tensorfeed.job.sink;

import io.tensorfeed.convert.Envelope;
import io.tensorfeed.convert.FrameResult;
import io.tensorfeed.schemas.ByteSlice;
import io.tensorfeed.schemas.Finding;
import io.tensorfeed.schemas.FindingCode;
import io.tensorfeed.schemas.FrameEvent;
import io.tensorfeed.schemas.FrameEventCodec;
import io.tensorfeed.schemas.Tensor;
import io.tensorfeed.schemas.TensorCodec;
import io.tensorfeed.schemas.Text;
import io.tensorfeed.schemas.client.segments.Segments;
import io.tensorfeed.schemas.client.segments.SizeLimit;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Rejects a frame whose output Kafka would refuse. A refused record would fail the job, be replayed, and fail it again
 * for ever.
 */
public final class SizeGuard {
    /** A topic that takes this much takes any event once it has been cut down. */
    public static final int LEAST_EVENT_LIMIT = 16 << 10;

    private static final int KEPT_CHARACTERS = 1024;
    private static final int KEPT_TRACEPARENT_BYTES = 512;

    private final Routes routes;
    private final Map<String, SizeLimit> limits;
    private final boolean split;

    SizeGuard(Routes routes, Map<String, SizeLimit> limits, boolean split) {
        this.split = split;
        this.routes = routes;
        this.limits = Map.copyOf(limits);
    }

    /** Null if every record of the result can be written; otherwise a rejection that can. */
    @Nullable
    FrameResult rejectionOf(FrameResult result) {
        Finding error = firstTooLarge(result);
        if (error == null) {
            return null;
        }
        if (result.event().kind().equals(FrameEvent.KIND_FRAME)
                && result.event().status().equals(FrameEvent.ACCEPTED)) {
            // A gap is told only once, so the warnings stay if there is room for them.
            for (FrameResult rejection :
                    List.of(result.rejected(error, result.event().findings()), result.rejected(error))) {
                if (firstTooLarge(rejection) == null) {
                    return rejection;
                }
            }
        }
        return cutDown(result, error);
    }

    private @Nullable Finding firstTooLarge(FrameResult result) {
        for (Tensor tensor : result.tensors()) {
            SizeLimit limit = limitOf(routes.topicOf(tensor));
            long around = Routes.bytesAround(result, tensor.recipe());
            long value = TensorCodec.encodedSize(tensor);
            long bytes = around + value;
            if (bytes > limit.bytes() && !(split && value <= Segments.capacity(around, limit))) {
                String what = "the tensor " + tensor.shape() + " of recipe " + Text.quote(tensor.recipe());
                return tooLarge(what, bytes, limit, result).withRecipe(tensor.recipe(), tensor.region());
            }
        }
        SizeLimit limit = limitOf(routes.eventTopic());
        long bytes = Routes.bytesAround(result, null) + FrameEventCodec.encode(result.event()).length;
        return bytes > limit.bytes() ? tooLarge("the frame's event", bytes, limit, result) : null;
    }

    SizeLimit limitOf(String topic) {
        return Objects.requireNonNull(limits.get(topic), topic);
    }

    private static Finding tooLarge(String what, long bytes, SizeLimit limit, FrameResult result) {
        ByteSlice traceparent = result.envelope().traceparent();
        String header = isKept(traceparent) ? "" : " (" + traceparent + " of them its traceparent header)";
        return Finding.of(
                        FindingCode.TOO_LARGE,
                        what + " makes a record of " + bytes + " bytes" + header + ", but at most " + limit.bytes()
                                + " can be written; raise " + limit.setting() + ", or make it smaller")
                .withNumbers(limit.bytes(), bytes);
    }

    private static boolean isKept(@Nullable ByteSlice traceparent) {
        return traceparent == null || traceparent.length() <= KEPT_TRACEPARENT_BYTES;
    }

    /** Leaves out all that a producer can make large. An earlier error, or a stream's news, stays first. */
    private static FrameResult cutDown(FrameResult result, Finding error) {
        FrameEvent event = result.event();
        boolean isFrame = event.kind().equals(FrameEvent.KIND_FRAME);
        List<Finding> findings = new ArrayList<>();
        event.findings().stream()
                .filter(finding -> !isFrame || finding.severity().equals(Finding.ERROR))
                .findFirst()
                .ifPresent(findings::add);
        findings.add(error);
        Envelope envelope = result.envelope();
        return new FrameResult(
                new FrameEvent(
                        event.kind(),
                        event.streamId() == null ? null : cut(event.streamId()),
                        event.sequence(),
                        event.generation(),
                        event.captureTimeMicros(),
                        Map.of(),
                        event.source(),
                        isFrame && event.status().equals(FrameEvent.ACCEPTED) ? FrameEvent.REJECTED : event.status(),
                        findings,
                        List.of(),
                        event.backend(),
                        event.device(),
                        event.decoder(),
                        event.timings()),
                List.of(),
                new Envelope(
                        envelope.source(),
                        null,
                        envelope.timestampMicros(),
                        isKept(envelope.traceparent()) ? envelope.traceparent() : null));
    }

    private static String cut(String text) {
        return text.length() <= KEPT_CHARACTERS
                ? text
                : text.substring(0, KEPT_CHARACTERS - (Character.isLowSurrogate(text.charAt(KEPT_CHARACTERS)) ? 1 : 0));
    }
}
