package io.tensorfeed.convert;

import io.tensorfeed.layout.RejectedFrameException;
import io.tensorfeed.schemas.Finding;
import io.tensorfeed.schemas.FindingCode;
import io.tensorfeed.schemas.Frame;
import io.tensorfeed.schemas.Source;
import io.tensorfeed.settings.AgeClock;
import io.tensorfeed.settings.Checks;
import io.tensorfeed.settings.OffsetRange;
import io.tensorfeed.settings.WarningAction;
import java.time.Duration;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** What the configuration, and not the frame itself, decides about a frame. */
final class Policy {
    private static final List<FindingCode> FROM_PIXELS = List.of(
            FindingCode.PITCH_SUSPECT,
            FindingCode.CHROMA_OFFSET_SUSPECT,
            FindingCode.FORMAT_SUSPECT,
            FindingCode.BLANK);

    private final Checks checks;
    private final InstantSource clock;

    Policy(Checks checks, InstantSource clock) {
        this.checks = checks;
        this.clock = clock;
    }

    /** Whether any warning is on that comes from looking at one frame's pixels. */
    boolean wantsPixels(Passage passage) {
        return FROM_PIXELS.stream()
                .anyMatch(code -> checks.action(code, passage.frame().streamId()) != WarningAction.OFF);
    }

    /** A frame's warnings without those that are off, and with those that reject first, as errors. */
    List<Finding> apply(Passage passage) {
        List<Finding> findings = new ArrayList<>();
        int errors = 0;
        for (Finding warning : passage.warnings) {
            WarningAction action = action(passage, warning);
            if (action == WarningAction.REJECT) {
                findings.add(errors++, warning.asError());
            } else if (action == WarningAction.WARN) {
                findings.add(warning);
            }
        }
        return findings;
    }

    /** Whether one of the frame's warnings is set to reject it. */
    boolean rejects(Passage passage) {
        return passage.warnings.stream().anyMatch(warning -> action(passage, warning) == WarningAction.REJECT);
    }

    WarningAction action(Passage passage, Finding warning) {
        return checks.action(
                FindingCode.valueOf(warning.code()), passage.frame().streamId());
    }

    void requireNotQuarantined(@Nullable Source source) throws RejectedFrameException {
        for (OffsetRange range : checks.quarantine()) {
            if (source != null && range.contains(source)) {
                throw new RejectedFrameException(range.errorAt(source.offset()));
            }
        }
    }

    /** A frame that bears no time has no age. */
    Optional<Finding> tooOld(Frame frame, Envelope envelope) {
        Duration maxAge = checks.maxAge();
        if (maxAge == null) {
            return Optional.empty();
        }
        Long captured = checks.maxAgeClock() == AgeClock.CAMERA ? frame.captureTimeMicros() : null;
        Long micros = captured != null ? captured : envelope.timestampMicros();
        if (micros == null) {
            return Optional.empty();
        }
        long age = clock.millis() - Math.floorDiv(micros, 1000);
        if (age <= maxAge.toMillis()) {
            return Optional.empty();
        }
        return Optional.of(Finding.of(
                        FindingCode.TOO_OLD,
                        "the frame is " + age + " ms old by its "
                                + (captured != null ? "capture time" : "record's timestamp") + ", and maxAge is "
                                + maxAge.toMillis() + " ms; add slots, raise maxAge, or check the clocks")
                .withNumbers(maxAge.toMillis(), age));
    }
}
