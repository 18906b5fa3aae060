package io.tensorfeed.engine;

import io.tensorfeed.layout.RejectedFrameException;
import io.tensorfeed.schemas.Internal;
import io.tensorfeed.settings.Backend;
import io.tensorfeed.video.VideoDevice;
import org.jspecify.annotations.Nullable;

/** A backend: it converts several frames at a time, and finishes them in any order. For one thread at a time. */
@Internal
public interface Engine extends AutoCloseable {
    Backend backend();

    @Nullable
    String device();

    /** The decoder whose surfaces this engine reads fastest. */
    ImageDecoder images();

    /**
     * Starts to make a frame's tensors. Returns null if an earlier frame must be finished first, which is never so when
     * none is in flight, or for a surface from {@link #images}.
     *
     * @throws RejectedFrameException if the frame could never fit
     */
    @Nullable
    Conversion start(Surface surface, Work work) throws RejectedFrameException;

    /** Null where video can only be decoded in software. */
    default @Nullable VideoDevice videoDevice() {
        return null;
    }

    /** Throws {@link FatalDeviceException} if the device has failed. */
    default void requireAlive() {}

    /** Whether a frame waits for memory that something else holds. Any thread may ask. */
    default boolean isWaitingForMemory() {
        return false;
    }

    /** Any thread may ask. */
    EngineStats stats();

    /** Abandons what is in flight and releases everything. */
    @Override
    void close();
}
