package io.tensorfeed.schemas;

/** Bytes that a codec will not decode. The message says why, and never quotes them. */
public final class UnreadableRecordException extends Exception {
    private static final long serialVersionUID = 1L;

    private final FindingCode code;

    UnreadableRecordException(FindingCode code, String message) {
        super(message);
        this.code = code;
    }

    /** An {@code UNREADABLE_RECORD}. */
    public UnreadableRecordException(String message) {
        this(FindingCode.UNREADABLE_RECORD, message);
    }

    /** The error for the record's event: {@code UNREADABLE_RECORD}, or {@code TOO_LARGE} past the codec's own caps. */
    public Finding finding() {
        return Finding.of(code, String.valueOf(getMessage()));
    }
}
