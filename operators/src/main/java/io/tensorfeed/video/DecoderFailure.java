package io.tensorfeed.video;

import java.util.Objects;

/** A decoder cannot be made or cannot go on, through no fault of its packets. */
public final class DecoderFailure extends Exception {
    private static final long serialVersionUID = 1L;

    public DecoderFailure(String reason) {
        super(reason, null, false, false);
    }

    public String reason() {
        return Objects.requireNonNull(getMessage());
    }
}
