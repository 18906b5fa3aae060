package io.tensorfeed.health;

import io.tensorfeed.schemas.Finding;
import io.tensorfeed.schemas.FindingCode;
import org.jspecify.annotations.Nullable;

/**
 * That a stream has a fault, or is free of it. It may repeat the last one.
 *
 * @param finding null if the stream is free of the fault
 */
public record Verdict(FindingCode fault, @Nullable Finding finding) {
    static Verdict found(FindingCode fault, String message) {
        return new Verdict(fault, Finding.of(fault, message));
    }

    static Verdict free(FindingCode fault) {
        return new Verdict(fault, null);
    }
}
