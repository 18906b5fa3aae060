package io.tensorfeed.image;

/** The bytes are not a whole image of a kind that can be decoded. */
public final class CorruptImageException extends Exception {
    private static final long serialVersionUID = 1L;

    CorruptImageException(String reason) {
        super(reason, null, false, false);
    }

    /** What is wrong, for the frame's event. */
    public String reason() {
        return String.valueOf(getMessage());
    }
}
