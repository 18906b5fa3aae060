package io.tensorfeed.cli.send;

import java.io.IOException;

/** One picture cannot be sent, and those after it may be. */
final class BadPictureException extends IOException {
    private static final long serialVersionUID = 1L;

    BadPictureException(String message) {
        super(message);
    }
}
