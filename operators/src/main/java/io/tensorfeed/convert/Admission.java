package io.tensorfeed.convert;

import io.tensorfeed.engine.Micros;
import io.tensorfeed.engine.Work;
import io.tensorfeed.layout.RejectedFrameException;
import io.tensorfeed.layout.ValidFrame;
import io.tensorfeed.layout.Validator;
import io.tensorfeed.recipe.Cut;
import io.tensorfeed.recipe.Planner;
import io.tensorfeed.recipe.Selection;
import io.tensorfeed.schemas.ByteSlice;
import io.tensorfeed.schemas.Finding;
import io.tensorfeed.schemas.FindingCode;
import io.tensorfeed.schemas.Frame;
import io.tensorfeed.schemas.Text;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Validates a frame, and decides and plans its tensors. */
final class Admission {
    private final ConverterSettings settings;
    private final Validator validator;
    private final Planner planner = new Planner();

    Admission(ConverterSettings settings) {
        this.settings = settings;
        this.validator = new Validator(settings.limits());
    }

    Admitted admit(FrameInput.Parsed input) throws RejectedFrameException {
        long arrivedAt = System.nanoTime();
        Frame frame = input.frame();
        ValidFrame valid = validator.validate(
                frame,
                picture -> Selection.of(settings.recipes(), frame, picture).requireAffordable(settings.limits()));
        Selection selection = Selection.of(settings.recipes(), frame, valid.picture());
        List<Cut> cuts = selection.targets().stream()
                .map(target -> planner.cut(valid.picture(), target))
                .toList();
        List<Finding> warnings = new ArrayList<>(selection.warnings());
        keyMismatch(frame, input.envelope()).ifPresent(warnings::add);
        return new Admitted(
                input,
                new Work(valid, cuts, input.envelope().source()),
                selection.targets(),
                warnings,
                arrivedAt,
                Micros.since(arrivedAt));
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
