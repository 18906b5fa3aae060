package io.tensorfeed.cuda.driver;

/** A driver call failed, and the process can go on. */
public sealed class DriverException extends RuntimeException permits OutOfGpuMemoryException {
    private static final long serialVersionUID = 1L;

    public DriverException(String message) {
        super(message);
    }
}
