package io.tensorfeed.flink;

import io.tensorfeed.convert.FrameInput;
import io.tensorfeed.convert.FrameResult;
import io.tensorfeed.engine.EngineStats;
import io.tensorfeed.schemas.Finding;
import io.tensorfeed.schemas.FindingCode;
import io.tensorfeed.schemas.FrameEvent;
import io.tensorfeed.schemas.Tensor;
import io.tensorfeed.settings.Spelling;
import io.tensorfeed.video.DecoderPool;
import io.tensorfeed.video.VideoDecoderKind;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import org.apache.flink.metrics.Counter;
import org.apache.flink.metrics.MetricGroup;

/**
 * The operator's metrics. No text from a frame becomes a name or a label. Counters exist before they first count, since
 * Prometheus cannot see a rise from nothing.
 */
final class ConvertMetrics {
    private static final String REJECTIONS = "rejections";
    private static final List<String> STAGES =
            List.of("validate", "inspect", "decode", "convert", "stage", "collect", "finish", "audit", "total");

    private record Stage(Counter micros, Counter frames) {}

    private final MetricGroup group;
    private final Counter accepted;
    private final Counter rejected;
    private final Counter dropped;
    private final Counter awaitingKeyframe;
    private final Counter tensors;
    private final Counter predictions;
    private final Counter frameBytes;
    private final Counter tensorBytes;
    private final Map<String, Counter> rejectionsByCode = new HashMap<>();
    private final Map<String, Counter> warningsByCode = new HashMap<>();
    private final Counter otherRejections;
    private final Map<String, Stage> stages = new HashMap<>();
    private final LatencyBuckets latency;
    // Reporters read it on threads of their own.
    private final AtomicInteger inFlight = new AtomicInteger();

    ConvertMetrics(MetricGroup operator, Supplier<EngineStats> engine, DecoderPool decoders) {
        group = operator.addGroup("tensorfeed");
        accepted = group.counter("framesAccepted");
        rejected = group.counter("framesRejected");
        dropped = group.counter("framesDropped");
        tensors = group.counter("tensors");
        predictions = group.counter("predictions");
        frameBytes = group.counter("frameBytes");
        tensorBytes = group.counter("tensorBytes");
        group.gauge("framesInFlight", inFlight::get);
        for (FindingCode code : FindingCode.values()) {
            if (code != FindingCode.TOO_OLD
                    && code != FindingCode.AWAITING_KEYFRAME
                    && code != FindingCode.STREAM_SILENT) {
                rejectionsByCode.put(
                        code.name(), group.addGroup("code", code.name()).counter(REJECTIONS));
            }
            if (code.severity().equals(Finding.WARNING)) {
                warningsByCode.put(
                        code.name(), group.addGroup("code", code.name()).counter("warnings"));
            }
        }
        otherRejections = group.addGroup("code", "OTHER").counter(REJECTIONS);
        STAGES.forEach(this::stage);
        latency = new LatencyBuckets(group);
        watch(engine);
        for (VideoDecoderKind kind : VideoDecoderKind.values()) {
            group.addGroup("decoder", Spelling.of(kind)).gauge("videoDecoders", () -> decoders.openDecoders(kind));
        }
        group.gauge("videoDecoderBytes", decoders::decoderBytes);
        group.gauge("videoFallbacks", decoders::fallbacks);
        awaitingKeyframe = group.counter("framesAwaitingKeyframe");
    }

    void submitted(FrameInput input) {
        inFlight.incrementAndGet();
        if (input instanceof FrameInput.Parsed parsed) {
            frameBytes.inc(parsed.frame().data().length());
        }
    }

    /** {@code submitted} is false for a picture that an earlier task was given. */
    void delivered(FrameResult result, boolean submitted, long nowMillis) {
        FrameEvent event = result.event();
        countWarnings(event.findings());
        if (!event.kind().equals(FrameEvent.KIND_FRAME)) {
            return;
        }
        inFlight.addAndGet(submitted ? -1 : 0);
        predictions.inc(result.predictions().size());
        for (Tensor tensor : result.tensors()) {
            tensors.inc();
            tensorBytes.inc(tensor.data().length());
        }
        event.timings().forEach((name, micros) -> {
            Stage stage = stage(name);
            stage.micros.inc(micros);
            stage.frames.inc();
        });
        switch (event.status()) {
            case FrameEvent.ACCEPTED -> {
                accepted.inc();
                Long captured = event.captureTimeMicros();
                if (captured != null) {
                    latency.add(nowMillis - captured / 1000);
                }
            }
            case FrameEvent.DROPPED -> {
                dropped.inc();
                awaitingKeyframe.inc(
                        event.findings().get(0).code().equals(FindingCode.AWAITING_KEYFRAME.name()) ? 1 : 0);
            }
            default -> {
                rejected.inc();
                String cause = event.findings().isEmpty()
                        ? ""
                        : event.findings().get(0).code();
                rejectionsByCode.getOrDefault(cause, otherRejections).inc();
            }
        }
    }

    /** An event counts once for a code, however many of its regions have it. */
    private void countWarnings(List<Finding> findings) {
        if (findings.isEmpty()) {
            return;
        }
        Set<String> counted = new HashSet<>();
        for (Finding finding : findings) {
            Counter counter = warningsByCode.get(finding.code());
            if (counter != null && finding.severity().equals(Finding.WARNING) && counted.add(finding.code())) {
                counter.inc();
            }
        }
    }

    /** Stages are named by the engines' code, so there are few. */
    private Stage stage(String name) {
        Stage stage = stages.get(name);
        if (stage == null) {
            MetricGroup own = group.addGroup("stage", name);
            stage = new Stage(own.counter("micros"), own.counter("frames"));
            stages.put(name, stage);
        }
        return stage;
    }

    private void watch(Supplier<EngineStats> engine) {
        group.gauge("bytesUploaded", () -> engine.get().bytesUploaded());
        group.gauge("bytesDownloaded", () -> engine.get().bytesDownloaded());
        group.gauge("decoderFallbacks", () -> engine.get().decoderFallbacks());
        group.gauge("pinnedBytes", () -> engine.get().pinnedBytes());
        group.gauge("deviceBytes", () -> engine.get().deviceBytes());
        group.gauge("buffers", () -> engine.get().buffers());
        group.gauge("buffersInUse", () -> engine.get().buffersInUse());
        group.gauge("bufferAllocations", () -> engine.get().allocations());
        group.gauge("bufferUses", () -> engine.get().uses());
    }
}
