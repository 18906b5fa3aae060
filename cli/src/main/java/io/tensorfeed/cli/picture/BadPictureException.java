package io.tensorfeed.cli.picture;

import java.io.IOException;

/** One picture cannot be sent, and those after it may be. */
public class BadPictureException extends IOException {
    private static final long serialVersionUID = 1L;

    public BadPictureException(String message) {
        super(message);
    }
}
