package io.tensorfeed.model;

import io.tensorfeed.model.onnx.HostMemory;
import io.tensorfeed.schemas.ByteSlice;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Gathers inputs that are on the host, for a model on the CPU. It keeps the room of its largest batch. */
public final class HostBatchBuffer implements BatchBuffer {
    private @Nullable HostMemory memory;
    private long bytesEach;

    @Override
    public boolean reserve(int count, long bytesEach) {
        this.bytesEach = bytesEach;
        if (memory == null || memory.size() < count * bytesEach) {
            close();
            try {
                memory = new HostMemory(count * bytesEach);
            } catch (OutOfMemoryError e) {
                return false;
            }
        }
        return true;
    }

    @Override
    public void copy(int index, ModelInput input) {
        ByteSlice data = ((ModelInput.OnHost) input).data();
        if (data.length() != bytesEach) {
            throw new IllegalArgumentException(
                    "a tensor of " + input.shape() + " has " + bytesEach + " bytes, not " + data.length());
        }
        Objects.requireNonNull(memory).write(index * bytesEach, data);
    }

    @Override
    public long address() {
        return Objects.requireNonNull(memory).address();
    }

    @Override
    public void close() {
        if (memory != null) {
            memory.close();
            memory = null;
        }
    }
}
