package io.tensorfeed.model.onnx;

import com.sun.jna.Memory;
import com.sun.jna.Pointer;
import io.tensorfeed.schemas.ByteSlice;

/** Memory outside the heap, which starts as zeros and is freed on closing. For one thread. */
public final class HostMemory implements AutoCloseable {
    private final Memory memory;

    /** Throws {@link OutOfMemoryError} if the system has no room. */
    public HostMemory(long bytes) {
        memory = new Memory(bytes);
        memory.clear();
    }

    public long size() {
        return memory.size();
    }

    public long address() {
        return Pointer.nativeValue(memory);
    }

    public void write(long offset, ByteSlice bytes) {
        memory.write(offset, bytes.array(), bytes.offset(), bytes.length());
    }

    @Override
    public void close() {
        memory.close();
    }
}
