package io.tensorfeed.convert;

import io.tensorfeed.engine.DecoderKind;
import io.tensorfeed.engine.Micros;
import io.tensorfeed.engine.Outcome;
import io.tensorfeed.engine.TensorArrays;
import io.tensorfeed.layout.Utf8;
import io.tensorfeed.layout.View;
import io.tensorfeed.plan.Span;
import io.tensorfeed.plan.Target;
import io.tensorfeed.recipe.Recipe;
import io.tensorfeed.recipe.Values;
import io.tensorfeed.schemas.ByteSlice;
import io.tensorfeed.schemas.Finding;
import io.tensorfeed.schemas.Frame;
import io.tensorfeed.schemas.FrameEvent;
import io.tensorfeed.schemas.Source;
import io.tensorfeed.schemas.Tensor;
import io.tensorfeed.schemas.TensorCodec;
import io.tensorfeed.settings.Limits;
import io.tensorfeed.settings.Spelling;
import io.tensorfeed.stream.Continuity;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Writes the event and the tensor records for what became of a frame. */
final class Results {
    private static final ByteSlice NO_DATA = ByteSlice.of(new byte[0]);

    private final Limits limits;
    private final String backend;
    private final @Nullable String device;
    private final Map<String, String> hashes = new HashMap<>();

    Results(Limits limits, String backend, @Nullable String device) {
        this.limits = limits;
        this.backend = backend;
        this.device = device;
    }

    FrameResult declined(FrameInput input, Verdict.Declined verdict) {
        return new FrameResult(
                event(input, verdict.status(), verdict.findings(), List.of(), null, Map.of()),
                List.of(),
                input.envelope());
    }

    FrameResult rejected(FrameInput input, Finding error, List<Finding> warnings) {
        return declined(input, Verdict.Declined.of(FrameEvent.REJECTED, error, warnings));
    }

    /** It has no source, so that whoever removes duplicates by source does not take it for the last frame's event. */
    FrameResult silent(Continuity.Silence silence) {
        return new FrameResult(
                new FrameEvent(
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
                        Map.of()),
                List.of(),
                Envelope.NONE);
    }

    FrameResult accepted(Admitted admitted, Outcome.Converted outcome, @Nullable Long auditMicros) {
        List<String> codes = codes(admitted);
        List<Tensor> tensors = new ArrayList<>();
        for (byte[] array : outcome.tensors()) {
            int index = tensors.size();
            int start = TensorArrays.start(admitted.work().tasks().get(index).plan(), array);
            tensors.add(tensor(admitted, index, codes, ByteSlice.of(array, start, array.length - start)));
        }
        Map<String, Long> timings = new LinkedHashMap<>();
        timings.put("validate", admitted.validateMicros());
        timings.put("inspect", admitted.inspectMicros());
        timings.putAll(outcome.timings());
        if (auditMicros != null) {
            timings.put("audit", auditMicros);
        }
        timings.put("total", Micros.since(admitted.arrivedAt()));
        FrameEvent event =
                event(admitted.input(), FrameEvent.ACCEPTED, admitted.warnings(), tensors, outcome.decoder(), timings);
        return new FrameResult(event, tensors, admitted.input().envelope());
    }

    /** For each tensor, the bytes that its encoded record will have in front of the data. */
    List<Integer> headroom(Admitted admitted) {
        List<String> codes = codes(admitted);
        return IntStream.range(0, admitted.targets().size())
                .mapToObj(index -> TensorCodec.headroom(
                        tensor(admitted, index, codes, NO_DATA),
                        admitted.work().tasks().get(index).plan().tensorBytes()))
                .toList();
    }

    private static List<String> codes(Admitted admitted) {
        return admitted.warnings().stream().map(Finding::code).distinct().toList();
    }

    private FrameEvent event(
            FrameInput input,
            String status,
            List<Finding> findings,
            List<Tensor> tensors,
            @Nullable DecoderKind decoder,
            Map<String, Long> timings) {
        Source source = input.envelope().source();
        Frame frame = input instanceof FrameInput.Parsed parsed ? parsed.frame() : ((FrameInput.Refused) input).head();
        if (frame == null) {
            return new FrameEvent(
                    FrameEvent.KIND_FRAME,
                    null,
                    null,
                    null,
                    null,
                    Map.of(),
                    source,
                    status,
                    findings,
                    List.of(),
                    backend,
                    device,
                    null,
                    timings);
        }
        // Whatever the frame was rejected for, what is past its limit stays out, so that the event is small.
        Map<String, String> attributes =
                Utf8.length(frame.attributes()) > limits.maxAttributeBytes() ? Map.of() : frame.attributes();
        return new FrameEvent(
                FrameEvent.KIND_FRAME,
                Utf8.prefix(frame.streamId(), limits.maxStreamIdBytes()),
                frame.sequence(),
                frame.generation(),
                captureTime(frame, input.envelope()),
                attributes,
                source,
                status,
                findings,
                tensors.stream().map(Tensor::summary).toList(),
                backend,
                device,
                decoder == null ? null : Spelling.of(decoder),
                timings);
    }

    private Tensor tensor(Admitted admitted, int index, List<String> warnings, ByteSlice data) {
        Frame frame = admitted.input().frame();
        View picture = admitted.work().frame().picture();
        Target target = admitted.targets().get(index);
        Recipe recipe = target.recipe();
        Values values = recipe.values();
        Span x = target.geometry().across();
        Span y = target.geometry().down();
        return new Tensor(
                frame.streamId(),
                frame.sequence(),
                frame.generation(),
                captureTime(frame, admitted.input().envelope()),
                frame.attributes(),
                admitted.input().envelope().source(),
                index,
                admitted.targets().size(),
                recipe.name(),
                hashes.computeIfAbsent(recipe.name(), name -> recipe.hash()),
                target.region(),
                target.regionId(),
                Spelling.of(values.dtype()),
                Spelling.of(values.layout()),
                admitted.work().tasks().get(index).plan().shape(),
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
