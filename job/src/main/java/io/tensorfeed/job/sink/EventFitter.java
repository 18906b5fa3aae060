package io.tensorfeed.job.sink;

import io.tensorfeed.convert.Envelope;
import io.tensorfeed.convert.FrameResult;
import io.tensorfeed.schemas.ByteSlice;
import io.tensorfeed.schemas.Finding;
import io.tensorfeed.schemas.FindingCode;
import io.tensorfeed.schemas.FrameEvent;
import io.tensorfeed.schemas.client.segments.SizeLimit;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Makes an event small enough for its topic. */
public final class EventFitter {
    /** A topic that takes this much takes any event once it has been cut down. */
    public static final int LEAST_EVENT_LIMIT = 16 << 10;

    private static final int KEPT_CHARACTERS = 1024;
    private static final int KEPT_TRACEPARENT_BYTES = 512;

    private EventFitter() {}

    /** A rejection in place of a result whose event is too large, with as much of that event as fits. */
    static FrameResult fit(FrameResult result, Finding error, Predicate<FrameResult> fits) {
        FrameEvent event = result.event();
        Stream<FrameResult> smaller = Stream.of();
        if (isTooLargeAlready(result)) {
            smaller = Stream.of(result.rejected(event.findings().get(0)));
        } else if (event.kind().equals(FrameEvent.KIND_FRAME) && event.status().equals(FrameEvent.ACCEPTED)) {
            // A gap is told only once, so the warnings stay if there is room for them.
            smaller = Stream.of(result.rejected(error, event.findings()), result.rejected(error));
        }
        return smaller.filter(fits).findFirst().orElseGet(() -> cutDown(result, error));
    }

    static boolean isTooLargeAlready(FrameResult result) {
        List<Finding> findings = result.event().findings();
        return !findings.isEmpty() && findings.get(0).code().equals(FindingCode.TOO_LARGE.name());
    }

    static Finding tooLarge(String what, long bytes, SizeLimit limit, Envelope envelope) {
        ByteSlice traceparent = envelope.traceparent();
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
        if (!isTooLargeAlready(result)) {
            findings.add(error);
        }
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
