package io.tensorfeed.cuda.driver;

import io.tensorfeed.schemas.ByteSlice;
import java.util.List;
import java.util.Optional;

/** A CUDA context. It must outlive everything that it makes. */
public interface Context extends Resource {
    String deviceName();

    void makeCurrent();

    /**
     * Where this context has green ones, a new one for the calling thread's work, which shares its memory; otherwise this
     * one. It is left current, and closing {@code owner} gives it up.
     */
    default Context forOneThread(Resources owner) {
        makeCurrent();
        return this;
    }

    /** The context for other threads that work on this one's memory: CUDA allows a green one on one thread at a time. */
    default Context shared() {
        return this;
    }

    /** All of the GPU's memory, whoever holds it. */
    long totalBytes();

    /** Throws {@link OutOfGpuMemoryException} if there is no room. */
    DeviceBuffer allocateDevice(int bytes);

    /** Throws {@link OutOfGpuMemoryException} if there is no room. */
    HostBuffer allocateHost(int bytes);

    GpuStream createStream();

    /** Only timed events have {@link Event#millisSince}; the others are cheaper. */
    Event createEvent(boolean timed);

    /**
     * The decoders that work here, best first, for the caller to close. Empty where nvJPEG is missing.
     *
     * @throws DriverException if nvJPEG is there but does not start, as on a full GPU
     */
    List<JpegDecoder> createJpegDecoders(int batchSize);

    /** For the caller to close. It is empty, or throws, as {@link #createJpegDecoders} does. */
    Optional<JpegEncoder> createJpegEncoder();

    /** Fills the window from an address in one of this context's buffers, and waits. */
    void read(long address, ByteSlice target);
}
