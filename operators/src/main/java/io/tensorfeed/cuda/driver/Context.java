package io.tensorfeed.cuda.driver;

import java.util.List;

/** A CUDA context. It outlives everything that it makes: closing it frees their memory too. */
public interface Context extends Resource {
    String deviceName();

    void makeCurrent();

    /** Throws {@link OutOfGpuMemoryException} if there is no room. */
    DeviceBuffer allocateDevice(int bytes);

    /** Throws {@link OutOfGpuMemoryException} if there is no room. */
    HostBuffer allocateHost(int bytes);

    GpuStream createStream();

    /** Only timed events have {@link Event#millisSince}; the others are cheaper. */
    Event createEvent(boolean timed);

    /** The decoders that work here, best first, for the caller to close. Empty where nvJPEG is missing. */
    List<JpegDecoder> createJpegDecoders(int batchSize);
}
