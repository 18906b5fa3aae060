package io.tensorfeed.layout;

import io.tensorfeed.image.CorruptImageException;
import io.tensorfeed.schemas.Finding;
import io.tensorfeed.schemas.FindingCode;

/** A frame cannot be converted. It is an answer for the frame's event, not a fault, and so has no stack trace. */
public final class RejectedFrameException extends Exception {
    private static final long serialVersionUID = 1L;

    private final transient Finding finding;

    public RejectedFrameException(Finding finding) {
        super(finding.message(), null, false, false);
        this.finding = finding;
    }

    public RejectedFrameException(FindingCode code, String message) {
        this(Finding.of(code, message));
    }

    public static RejectedFrameException corrupt(CorruptImageException cause) {
        return new RejectedFrameException(FindingCode.CORRUPT_IMAGE, cause.reason());
    }

    /** Rejects {@code actual} of {@code what} if it is more than the limit that {@code setting} holds. */
    public static void requireWithin(long actual, long limit, String what, String setting)
            throws RejectedFrameException {
        if (actual > limit) {
            throw new RejectedFrameException(Finding.of(
                            FindingCode.TOO_LARGE,
                            actual + " " + what + " is past the limit of " + limit + "; send less, or raise " + setting)
                    .withNumbers(limit, actual));
        }
    }

    public Finding finding() {
        return finding;
    }
}
