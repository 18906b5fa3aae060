package io.tensorfeed.settings;

import static io.tensorfeed.settings.InvalidSettingException.requireRange;

import io.tensorfeed.schemas.Finding;
import io.tensorfeed.schemas.FindingCode;
import java.io.Serializable;
import java.time.Duration;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What is checked beyond a frame's validity, and what follows from a finding.
 *
 * @param warnings a warning that is not listed stays a warning
 * @param audit one raw frame in this many is converted again on the CPU, and compared; 0 for none
 * @param silence how long a stream may send nothing before {@code STREAM_SILENT}; null for any time
 * @param maxAge older frames are dropped; null for none
 * @param quarantine records that are rejected without reaching a backend
 * @param byStream overrides {@code warnings} and {@code silence} for some streams
 */
public record Checks(
        Map<FindingCode, WarningAction> warnings,
        int audit,
        @Nullable Duration silence,
        @Nullable Duration maxAge,
        AgeClock maxAgeClock,
        List<OffsetRange> quarantine,
        StreamChecks byStream)
        implements Serializable {
    private static final Duration LONGEST = Duration.ofDays(365);

    private static final Set<FindingCode> WITHOUT_FRAME = EnumSet.of(
            FindingCode.STREAM_SILENT,
            FindingCode.DARK,
            FindingCode.OUT_OF_FOCUS,
            FindingCode.FROZEN_SCENE,
            FindingCode.RATE_LOW,
            FindingCode.STREAM_RECOVERED);

    public static final Checks DEFAULT = new Checks(Map.of(), 0, null, null, AgeClock.BROKER, List.of());

    public Checks {
        warnings = Map.copyOf(warnings);
        quarantine = List.copyOf(quarantine);
        warnings.forEach(Checks::requireAllowed);
        requireRange("audit", audit, 0, Integer.MAX_VALUE);
        requireSilence(silence);
        requireTime("maxAge", maxAge, Duration.ofMillis(1), "1ms");
    }

    /** The same for all streams. */
    public Checks(
            Map<FindingCode, WarningAction> warnings,
            int audit,
            @Nullable Duration silence,
            @Nullable Duration maxAge,
            AgeClock maxAgeClock,
            List<OffsetRange> quarantine) {
        this(warnings, audit, silence, maxAge, maxAgeClock, quarantine, StreamChecks.NONE);
    }

    /** What follows from a warning, unless the stream has a setting of its own. */
    public WarningAction action(FindingCode warning) {
        return warnings.getOrDefault(warning, WarningAction.WARN);
    }

    /** What follows from a warning of this stream. */
    public WarningAction action(FindingCode warning, String streamId) {
        for (StreamChecks.Warning rule : byStream.warnings()) {
            if (rule.code() == warning && Glob.matches(rule.glob(), streamId)) {
                return rule.action();
            }
        }
        return action(warning);
    }

    /** How long this stream may send nothing before {@code STREAM_SILENT}; null for any time. */
    public @Nullable Duration silence(String streamId) {
        if (action(FindingCode.STREAM_SILENT, streamId) == WarningAction.OFF) {
            return null;
        }
        for (StreamChecks.Silence rule : byStream.silences()) {
            if (Glob.matches(rule.glob(), streamId)) {
                return rule.time();
            }
        }
        return silence;
    }

    public Checks withByStream(StreamChecks byStream) {
        return new Checks(warnings, audit, silence, maxAge, maxAgeClock, quarantine, byStream);
    }

    public Checks withWarning(FindingCode warning, WarningAction action) {
        Map<FindingCode, WarningAction> changed = new HashMap<>(warnings);
        changed.put(warning, action);
        return new Checks(changed, audit, silence, maxAge, maxAgeClock, quarantine, byStream);
    }

    public Checks withAudit(int audit) {
        return new Checks(warnings, audit, silence, maxAge, maxAgeClock, quarantine, byStream);
    }

    public Checks withSilence(@Nullable Duration silence) {
        return new Checks(warnings, audit, silence, maxAge, maxAgeClock, quarantine, byStream);
    }

    public Checks withMaxAge(@Nullable Duration maxAge, AgeClock maxAgeClock) {
        return new Checks(warnings, audit, silence, maxAge, maxAgeClock, quarantine, byStream);
    }

    public Checks withQuarantine(List<OffsetRange> quarantine) {
        return new Checks(warnings, audit, silence, maxAge, maxAgeClock, quarantine, byStream);
    }

    static void requireSilence(@Nullable Duration silence) {
        requireTime("silence", silence, Duration.ofSeconds(1), "1s");
    }

    static void requireAllowed(FindingCode code, WarningAction action) {
        if (!code.severity().equals(Finding.WARNING)) {
            throw new InvalidSettingException("warnings", code + " is an error, and only warnings can be changed");
        }
        if (WITHOUT_FRAME.contains(code) && action == WarningAction.REJECT) {
            throw new InvalidSettingException("warnings", code + " has no frame to reject; use warn or off");
        }
    }

    private static void requireTime(String key, @Nullable Duration time, Duration least, String spelled) {
        if (time != null && (time.compareTo(least) < 0 || time.compareTo(LONGEST) > 0)) {
            throw new InvalidSettingException(key, key + " must be from " + spelled + " to " + LONGEST.toHours() + "h");
        }
    }
}
