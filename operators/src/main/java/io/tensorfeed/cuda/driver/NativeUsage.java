package io.tensorfeed.cuda.driver;

import java.util.Objects;
import java.util.concurrent.atomic.AtomicReference;

/** What this class loader holds of the real driver, counted where it is made and released. */
public record NativeUsage(long contexts, long streams, long events, long decoders, long deviceBytes, long pinnedBytes) {
    public static final NativeUsage NONE = new NativeUsage(0, 0, 0, 0, 0, 0);

    private static final AtomicReference<NativeUsage> NOW = new AtomicReference<>(NONE);

    /** What is counted. */
    public enum Kind {
        CONTEXTS,
        STREAMS,
        EVENTS,
        DECODERS,
        DEVICE_BYTES,
        PINNED_BYTES
    }

    public static NativeUsage now() {
        return Objects.requireNonNull(NOW.get());
    }

    /** For the driver's wrapper, after a call has succeeded. A release is a negative amount. */
    public static void count(Kind kind, long amount) {
        NOW.updateAndGet(was -> new NativeUsage(
                was.contexts + (kind == Kind.CONTEXTS ? amount : 0),
                was.streams + (kind == Kind.STREAMS ? amount : 0),
                was.events + (kind == Kind.EVENTS ? amount : 0),
                was.decoders + (kind == Kind.DECODERS ? amount : 0),
                was.deviceBytes + (kind == Kind.DEVICE_BYTES ? amount : 0),
                was.pinnedBytes + (kind == Kind.PINNED_BYTES ? amount : 0)));
    }
}
