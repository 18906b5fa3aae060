package io.tensorfeed.cuda.driver;

/** There is no room for a device or pinned buffer. */
public final class OutOfGpuMemoryException extends DriverException {
    private static final long serialVersionUID = 1L;

    public OutOfGpuMemoryException(String message) {
        super(message);
    }
}
