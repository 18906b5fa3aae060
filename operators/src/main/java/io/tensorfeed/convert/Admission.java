package io.tensorfeed.convert;

import io.tensorfeed.engine.Micros;
import io.tensorfeed.inspect.PixelInspector;
import io.tensorfeed.layout.RejectedFrameException;
import io.tensorfeed.layout.ValidFrame;
import io.tensorfeed.layout.Validator;
import io.tensorfeed.layout.VideoFrame;
import io.tensorfeed.plan.Selection;
import io.tensorfeed.schemas.ByteSlice;
import io.tensorfeed.schemas.Finding;
import io.tensorfeed.schemas.FindingCode;
import io.tensorfeed.schemas.Frame;
import io.tensorfeed.schemas.FrameEvent;
import io.tensorfeed.schemas.Source;
import io.tensorfeed.schemas.Text;
import io.tensorfeed.stream.Continuity;
import io.tensorfeed.stream.FrameComparison;
import io.tensorfeed.stream.StreamTable;
import java.nio.charset.StandardCharsets;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The first stage: it counts a record in its stream, validates it, and inspects its pixels. */
final class Admission {
    private final ConverterSettings settings;
    private final Validator validator;
    private final Policy policy;
    private final Continuity continuity;
    private final Monitor monitor;
    private final FrameComparison comparison;
    private final PixelInspector inspector = new PixelInspector();

    Admission(ConverterSettings settings, Policy policy, StreamTable streams, Monitor monitor) {
        this.monitor = monitor;
        this.settings = settings;
        this.validator = new Validator(settings.limits());
        this.policy = policy;
        this.continuity = new Continuity(streams, settings.limits());
        this.comparison = new FrameComparison(streams, settings.checks());
    }

    /** Rejects a record that did not become a frame. */
    Passage refuse(FrameInput.Refused input, Ticket ticket) {
        Envelope envelope = input.envelope();
        Passage passage = new Passage(ticket, envelope, input.head());
        if (input.head() == null) {
            passage.streamId = continuity.streamIdIn(envelope.key());
        }
        if (input.head() != null || input.error().code().equals(FindingCode.INCOMPLETE_FRAME.name())) {
            continuity.countUnfinished(input.head(), envelope.key(), envelope.source());
        } else {
            continuity.countUnread(envelope.key(), envelope.source());
            monitor.hear(passage);
        }
        passage.reject(input.error());
        return passage;
    }

    /** Returns null for a frame that goes no further. Video that is too old goes on, since later pictures need it. */
    @Nullable
    ValidFrame admit(Passage passage) {
        Frame frame = passage.frame();
        Source source = passage.envelope.source();
        passage.warnings.addAll(continuity.count(frame, source));
        monitor.hear(passage);
        ValidFrame valid;
        try {
            valid = validator.validate(
                    frame,
                    picture -> Selection.of(settings.recipes(), frame, picture).requireAffordable(settings.limits()));
            policy.requireNotQuarantined(source);
        } catch (RejectedFrameException e) {
            passage.reject(e.finding());
            return null;
        }
        if (valid instanceof VideoFrame video && video.packet().length() == 0) {
            monitor.hearEnd(passage);
        }
        Finding tooOld = policy.tooOld(frame, passage.envelope).orElse(null);
        if (tooOld != null) {
            passage.decline(FrameEvent.DROPPED, tooOld);
            return valid instanceof VideoFrame ? valid : null;
        }
        passage.timings.put("validate", Micros.since(passage.arrivedAt));

        if (!(valid instanceof VideoFrame)) {
            inspect(passage, valid);
        }
        keyMismatch(frame, passage.envelope).ifPresent(passage.warnings::add);
        return valid;
    }

    private void inspect(Passage passage, ValidFrame valid) {
        long start = System.nanoTime();
        passage.warnings.addAll(comparison.compare(passage.frame(), valid, passage.envelope.source()));
        if (policy.wantsPixels(passage)) {
            passage.warnings.addAll(0, inspector.inspect(passage.frame(), valid));
        }
        passage.timings.put("inspect", Micros.since(start));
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
        return Optional.of(
                Finding.of(
                        FindingCode.KEY_MISMATCH,
                        "the Kafka key is " + found + ", so the order of stream " + Text.quote(frame.streamId())
                                + " is not assured, and video that is split across slots cannot be decoded; use the stream id as the key"));
    }
}
