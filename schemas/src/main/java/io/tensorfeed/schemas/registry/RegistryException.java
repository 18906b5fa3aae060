package io.tensorfeed.schemas.registry;

/** The registry gave no usable answer, which says nothing about any record. The message holds no credentials. */
public final class RegistryException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    private final boolean outage;

    RegistryException(String message, boolean outage) {
        super(message);
        this.outage = outage;
    }

    /** Whether the registry is down or busy. If not, it refused, and somebody has to change a setting. */
    public boolean isOutage() {
        return outage;
    }
}
