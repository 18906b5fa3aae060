package io.tensorfeed.convert;

import io.tensorfeed.engine.Engine;
import io.tensorfeed.engine.Micros;
import io.tensorfeed.layout.Utf8;
import io.tensorfeed.layout.View;
import io.tensorfeed.plan.Plan;
import io.tensorfeed.plan.Span;
import io.tensorfeed.plan.Target;
import io.tensorfeed.recipe.Recipe;
import io.tensorfeed.recipe.Values;
import io.tensorfeed.schemas.ByteSlice;
import io.tensorfeed.schemas.Finding;
import io.tensorfeed.schemas.Frame;
import io.tensorfeed.schemas.FrameEvent;
import io.tensorfeed.schemas.Tensor;
import io.tensorfeed.settings.Limits;
import io.tensorfeed.settings.Spelling;
import io.tensorfeed.stream.SilenceWatch;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Describes what became of a frame, as its event and its tensors. */
final class ResultWriter {
    private final Limits limits;
    private final Policy policy;
    private final String backend;
    private final @Nullable String device;
    private final Map<String, String> hashes = new HashMap<>();

    ResultWriter(Limits limits, Policy policy, Engine engine) {
        this.limits = limits;
        this.policy = policy;
        this.backend = Spelling.of(engine.backend());
        this.device = engine.device();
    }

    FrameResult result(Passage passage) {
        List<Finding> findings = policy.apply(passage.warnings);
        if (passage.cause != null) {
            findings.add(0, passage.cause);
        }
        List<Tensor> tensors =
                passage.outputs.stream().map(Passage.Output::finished).toList();
        boolean accepted = passage.isAccepted();
        passage.timings.put("total", Micros.since(passage.arrivedAt));
        Frame frame = passage.frame;
        // Whatever the frame was rejected for, what is past its limit stays out, so that the event is small.
        boolean hasAttributes = frame != null && Utf8.length(frame.attributes()) <= limits.maxAttributeBytes();
        FrameEvent event = new FrameEvent(
                FrameEvent.KIND_FRAME,
                frame == null ? null : Utf8.prefix(frame.streamId(), limits.maxStreamIdBytes()),
                frame == null ? null : frame.sequence(),
                frame == null ? null : frame.generation(),
                frame == null ? null : captureTime(frame, passage.envelope),
                hasAttributes ? passage.frame().attributes() : Map.of(),
                passage.envelope.source(),
                passage.status,
                findings,
                tensors.stream().map(Tensor::summary).toList(),
                backend,
                device,
                accepted && passage.decoder != null ? Spelling.of(passage.decoder) : null,
                accepted ? passage.timings : Map.of());
        return new FrameResult(event, tensors, passage.envelope);
    }

    /** It has no source, so that whoever removes duplicates by source does not take it for the last frame's event. */
    FrameResult silent(SilenceWatch.Silence silence) {
        FrameEvent event = new FrameEvent(
                FrameEvent.KIND_STREAM,
                silence.streamId(),
                silence.sequence(),
                silence.generation(),
                null,
                Map.of(),
                null,
                FrameEvent.ACCEPTED,
                List.of(silence.warning()),
                List.of(),
                backend,
                device,
                null,
                Map.of());
        return new FrameResult(event, List.of(), Envelope.NONE);
    }

    /** The record of target number {@code index}, for any data. */
    Function<ByteSlice, Tensor> tensor(Passage passage, View picture, List<Target> targets, int index, Plan plan) {
        Frame frame = passage.frame();
        Target target = targets.get(index);
        Recipe recipe = target.recipe();
        Values values = recipe.values();
        Span x = target.geometry().across();
        Span y = target.geometry().down();
        List<String> warnings = policy.apply(passage.warnings).stream()
                .map(Finding::code)
                .distinct()
                .toList();
        return data -> new Tensor(
                frame.streamId(),
                frame.sequence(),
                frame.generation(),
                captureTime(frame, passage.envelope),
                frame.attributes(),
                passage.envelope.source(),
                index,
                targets.size(),
                recipe.name(),
                hashes.computeIfAbsent(recipe.name(), name -> recipe.hash()),
                target.region(),
                target.regionId(),
                Spelling.of(values.dtype()),
                Spelling.of(values.layout()),
                plan.shape(),
                Spelling.of(values.channels()),
                values.divisor(),
                values.mean(),
                values.std(),
                picture.width(),
                picture.height(),
                frame.crop(),
                frame.rotation(),
                frame.mirror(),
                x.scale(),
                y.scale(),
                x.offset(target.window().x()),
                y.offset(target.window().y()),
                warnings,
                Tensor.RAW,
                data);
    }

    private static @Nullable Long captureTime(Frame frame, Envelope envelope) {
        Long declared = frame.captureTimeMicros();
        return declared != null ? declared : envelope.timestampMicros();
    }
}
