package io.tensorfeed.flink;

import io.tensorfeed.convert.FrameResult;
import io.tensorfeed.schemas.Finding;
import io.tensorfeed.schemas.FindingCode;
import io.tensorfeed.schemas.FrameEvent;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.flink.metrics.Counter;
import org.apache.flink.metrics.Gauge;
import org.apache.flink.metrics.MetricGroup;

/** The operator's metrics. All exist from the start, and no text from a frame becomes a name or a label. */
final class ConvertMetrics {
    private static final String REJECTIONS = "rejections";

    private final Counter accepted;
    private final Counter rejected;
    private final Counter tensors;
    private final Map<String, Counter> rejectionsByCode = new HashMap<>();
    private final Counter otherRejections;
    // Reporters read it on threads of their own.
    private final AtomicInteger inFlight = new AtomicInteger();

    ConvertMetrics(MetricGroup operator, Gauge<Long> decoderFallbacks) {
        MetricGroup group = operator.addGroup("tensorfeed");
        accepted = group.counter("framesAccepted");
        rejected = group.counter("framesRejected");
        tensors = group.counter("tensors");
        group.gauge("framesInFlight", inFlight::get);
        group.gauge("decoderFallbacks", decoderFallbacks);
        for (FindingCode code : FindingCode.values()) {
            if (code.severity().equals(Finding.ERROR)) {
                rejectionsByCode.put(
                        code.name(), group.addGroup("code", code.name()).counter(REJECTIONS));
            }
        }
        otherRejections = group.addGroup("code", "OTHER").counter(REJECTIONS);
    }

    void submitted() {
        inFlight.incrementAndGet();
    }

    void delivered(FrameResult result) {
        inFlight.decrementAndGet();
        FrameEvent event = result.event();
        tensors.inc(result.tensors().size());
        if (event.status().equals(FrameEvent.ACCEPTED)) {
            accepted.inc();
        } else if (event.status().equals(FrameEvent.REJECTED)) {
            rejected.inc();
            String cause =
                    event.findings().isEmpty() ? "" : event.findings().get(0).code();
            rejectionsByCode.getOrDefault(cause, otherRejections).inc();
        }
    }
}
