package io.tensorfeed.convert;

import io.tensorfeed.engine.Micros;
import io.tensorfeed.engine.Work;
import io.tensorfeed.inspect.PixelInspector;
import io.tensorfeed.layout.RejectedFrameException;
import io.tensorfeed.layout.ValidFrame;
import io.tensorfeed.layout.Validator;
import io.tensorfeed.plan.Planner;
import io.tensorfeed.plan.Selection;
import io.tensorfeed.plan.TensorTask;
import io.tensorfeed.schemas.ByteSlice;
import io.tensorfeed.schemas.Finding;
import io.tensorfeed.schemas.FindingCode;
import io.tensorfeed.schemas.Frame;
import io.tensorfeed.schemas.FrameEvent;
import io.tensorfeed.schemas.Source;
import io.tensorfeed.schemas.Text;
import io.tensorfeed.stream.Continuity;
import java.nio.charset.StandardCharsets;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Validates and inspects a frame, and decides and plans its tensors. */
final class Admission {
    private final ConverterSettings settings;
    private final Validator validator;
    private final Policy policy;
    private final Continuity continuity;
    private final PixelInspector inspector = new PixelInspector();
    private final Planner planner = new Planner();

    Admission(ConverterSettings settings, Continuity continuity, InstantSource clock) {
        this.settings = settings;
        this.validator = new Validator(settings.limits());
        this.policy = new Policy(settings.checks(), clock);
        this.continuity = continuity;
    }

    Verdict admit(FrameInput.Parsed input) {
        long arrivedAt = System.nanoTime();
        Frame frame = input.frame();
        Source source = input.envelope().source();
        List<Finding> warnings = new ArrayList<>(continuity.count(frame, source));
        ValidFrame valid;
        try {
            valid = validator.validate(
                    frame,
                    picture -> Selection.of(settings.recipes(), frame, picture).requireAffordable(settings.limits()));
            policy.requireNotQuarantined(source);
        } catch (RejectedFrameException e) {
            return Verdict.Declined.of(FrameEvent.REJECTED, e.finding(), policy.apply(warnings));
        }
        Optional<Finding> tooOld = policy.tooOld(input);
        if (tooOld.isPresent()) {
            return Verdict.Declined.of(FrameEvent.DROPPED, tooOld.get(), policy.apply(warnings));
        }

        long inspectedAt = System.nanoTime();
        warnings.addAll(continuity.compare(frame, valid, source));
        if (policy.wantsPixels()) {
            warnings.addAll(0, inspector.inspect(frame, valid));
        }
        long inspectMicros = Micros.since(inspectedAt);

        Selection selection = Selection.of(settings.recipes(), frame, valid.picture());
        warnings.addAll(selection.warnings());
        keyMismatch(frame, input.envelope()).ifPresent(warnings::add);
        List<Finding> findings = policy.apply(warnings);
        if (!findings.isEmpty() && findings.get(0).severity().equals(Finding.ERROR)) {
            return new Verdict.Declined(FrameEvent.REJECTED, findings);
        }
        List<TensorTask> tasks = selection.targets().stream()
                .map(target -> planner.task(valid.picture(), target))
                .toList();
        return new Admitted(
                input,
                new Work(valid, tasks, source),
                selection.targets(),
                findings,
                arrivedAt,
                Micros.since(arrivedAt) - inspectMicros,
                inspectMicros);
    }

    private static Optional<Finding> keyMismatch(Frame frame, Envelope envelope) {
        ByteSlice key = envelope.key();
        boolean matches = key == null
                ? envelope.source() == null
                : key.equals(ByteSlice.of(frame.streamId().getBytes(StandardCharsets.UTF_8)));
        if (matches) {
            return Optional.empty();
        }
        String found = key == null
                ? "missing"
                : Text.quote(new String(key.array(), key.offset(), key.length(), StandardCharsets.UTF_8));
        return Optional.of(Finding.of(
                FindingCode.KEY_MISMATCH,
                "the Kafka key is " + found + ", so the order of stream " + Text.quote(frame.streamId())
                        + " is not assured; use the stream id as the key"));
    }
}
