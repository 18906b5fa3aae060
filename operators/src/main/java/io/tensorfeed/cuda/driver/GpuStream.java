package io.tensorfeed.cuda.driver;

/** A queue of work that runs in order, at some later time. Only events order it against other streams. */
public interface GpuStream extends Resource {
    /** The driver's handle, for libraries that queue work here. */
    long address();

    void upload(HostBuffer source, int from, DeviceBuffer target, int to, int bytes);

    void download(DeviceBuffer source, int from, HostBuffer target, int to, int bytes);

    /** Copies within the device, from an address in a buffer that outlives the copy. */
    void copy(long address, DeviceBuffer target, int to, int bytes);

    void launch(Launch launch, DeviceBuffer buffer);

    void record(Event event);

    /** Later work waits for the event as it is recorded now; recording it again does not change that. */
    void waitFor(Event event);

    /** Waits, on the calling thread, until all of this stream's work is complete. */
    void synchronize();
}
