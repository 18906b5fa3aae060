package io.tensorfeed.settings;

import io.tensorfeed.schemas.FindingCode;
import java.io.Serializable;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The checks that differ from stream to stream. In each list the first glob that matches a stream's id decides, and
 * where none does, {@link Checks} has the value for all streams.
 */
public record StreamChecks(List<Warning> warnings, List<Silence> silences) implements Serializable {
    public static final StreamChecks NONE = new StreamChecks(List.of(), List.of());

    public record Warning(String glob, FindingCode code, WarningAction action) implements Serializable {
        public Warning {
            Checks.requireAllowed(code, action);
        }
    }

    /** A {@code time} of null allows any silence. */
    public record Silence(String glob, @Nullable Duration time) implements Serializable {
        public Silence {
            Checks.requireSilence(time);
        }
    }

    public StreamChecks {
        warnings = List.copyOf(warnings);
        silences = List.copyOf(silences);
    }
}
