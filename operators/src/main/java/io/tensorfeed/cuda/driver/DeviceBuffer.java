package io.tensorfeed.cuda.driver;

import io.tensorfeed.schemas.ByteSlice;

/** Memory on the GPU. */
public interface DeviceBuffer extends Resource {
    int size();

    /** Where it starts in the GPU's memory. */
    long address();

    /** Copies from the heap, and waits: a heap array may move, so it is never given to an asynchronous copy. */
    void write(int offset, ByteSlice source);

    /** Fills the window, and waits. */
    void read(int offset, ByteSlice target);
}
