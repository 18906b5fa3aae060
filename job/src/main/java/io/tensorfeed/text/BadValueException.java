package io.tensorfeed.text;

/** Typed text is not the value that was wanted. The caller adds the place to the message. */
public final class BadValueException extends Exception {
    private static final long serialVersionUID = 1L;

    public BadValueException(String message) {
        super(message);
    }
}
