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
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What the configuration, and not the frame itself, decides about a frame. */
final class Policy {
    private final Checks checks;
    private final InstantSource clock;
    private final boolean wantsPixels;

    Policy(Checks checks, InstantSource clock) {
        this.checks = checks;
        this.clock = clock;
        this.wantsPixels = Stream.of(
                        FindingCode.PITCH_SUSPECT,
                        FindingCode.CHROMA_OFFSET_SUSPECT,
                        FindingCode.FORMAT_SUSPECT,
                        FindingCode.BLANK)
                .anyMatch(code -> checks.action(code) != WarningAction.OFF);
    }

    /** Whether any warning is on that comes from looking at one frame's pixels. */
    boolean wantsPixels() {
        return wantsPixels;
    }

    /** The warnings without those that are off, and with those that reject first, as errors. */
    List<Finding> apply(List<Finding> warnings) {
        List<Finding> findings = new ArrayList<>();
        int errors = 0;
        for (Finding warning : warnings) {
            WarningAction action = checks.action(FindingCode.valueOf(warning.code()));
            if (action == WarningAction.REJECT) {
                findings.add(errors++, warning.asError());
            } else if (action == WarningAction.WARN) {
                findings.add(warning);
            }
        }
        return findings;
    }

    /** Whether one of the warnings is set to reject its frame. */
    boolean rejects(List<Finding> warnings) {
        return warnings.stream()
                .anyMatch(warning -> checks.action(FindingCode.valueOf(warning.code())) == WarningAction.REJECT);
    }

    void requireNotQuarantined(@Nullable Source source) throws RejectedFrameException {
        for (OffsetRange range : checks.quarantine()) {
            if (source != null && range.contains(source)) {
                throw new RejectedFrameException(
                        FindingCode.QUARANTINED,
                        "offset " + source.offset() + " is skipped by the quarantine entry " + range
                                + "; to have the frame converted, send it again");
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
