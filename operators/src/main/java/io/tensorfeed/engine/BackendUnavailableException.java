package io.tensorfeed.engine;

import org.jspecify.annotations.Nullable;

/** The backend that was asked for cannot run on this machine. Trying again will not help unless the machine changes. */
public final class BackendUnavailableException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    public BackendUnavailableException(String message, @Nullable Throwable cause) {
        super(message, cause);
    }
}
