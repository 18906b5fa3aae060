package io.tensorfeed.engine;

/** The GPU is lost to this process: every context fails from now on, new ones too. The process must exit. */
public final class FatalDeviceException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    public FatalDeviceException(String message) {
        super(message);
    }
}
