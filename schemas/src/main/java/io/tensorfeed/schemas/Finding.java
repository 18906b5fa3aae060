package io.tensorfeed.schemas;

import org.jspecify.annotations.Nullable;

/**
 * An error or a warning about a frame.
 *
 * @param code the name of a {@link FindingCode}; a later release may write one that this release does not know
 */
public record Finding(
        String code,
        String severity,
        String message,
        @Nullable String recipe,
        @Nullable Integer region,
        @Nullable Integer plane,
        @Nullable Long expected,
        @Nullable Long actual) {

    public static final String ERROR = "error";
    public static final String WARNING = "warning";

    /** A finding with the code's own severity. The {@code with} methods return a copy that has more details. */
    public static Finding of(FindingCode code, String message) {
        return new Finding(code.name(), code.severity(), message, null, null, null, null, null);
    }

    /** This warning as the cause of a rejection. */
    public Finding asError() {
        return new Finding(code, ERROR, message, recipe, region, plane, expected, actual);
    }

    public Finding withRecipe(String recipe, @Nullable Integer region) {
        return new Finding(code, severity, message, recipe, region, plane, expected, actual);
    }

    public Finding withPlane(int plane) {
        return new Finding(code, severity, message, recipe, region, plane, expected, actual);
    }

    public Finding withNumbers(@Nullable Long expected, @Nullable Long actual) {
        return new Finding(code, severity, message, recipe, region, plane, expected, actual);
    }
}
