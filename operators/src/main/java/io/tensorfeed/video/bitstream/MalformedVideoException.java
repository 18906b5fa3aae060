package io.tensorfeed.video.bitstream;

import java.util.Objects;

/** A record is not an access unit that can be decoded. It is an answer for the record's event, and has no stack trace. */
public final class MalformedVideoException extends Exception {
    private static final long serialVersionUID = 1L;

    MalformedVideoException(String reason) {
        super(reason, null, false, false);
    }

    public String reason() {
        return Objects.requireNonNull(getMessage());
    }
}
