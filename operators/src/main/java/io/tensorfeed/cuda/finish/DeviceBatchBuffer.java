package io.tensorfeed.cuda.finish;

import io.tensorfeed.cuda.driver.Context;
import io.tensorfeed.cuda.driver.DeviceBuffer;
import io.tensorfeed.cuda.driver.GpuStream;
import io.tensorfeed.cuda.driver.OutOfGpuMemoryException;
import io.tensorfeed.cuda.driver.Resources;
import io.tensorfeed.model.BatchBuffer;
import io.tensorfeed.model.ModelInput;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Gathers a model's inputs on the device. Its runner's thread makes and frees all that it holds. */
final class DeviceBatchBuffer implements BatchBuffer {
    private final Context context;
    private @Nullable GpuStream stream;
    private @Nullable DeviceBuffer buffer;
    private int bytesEach;

    DeviceBatchBuffer(Context context) {
        this.context = context;
    }

    @Override
    public boolean reserve(int count, long bytesEach) {
        // Each run of the model leaves another context current.
        context.makeCurrent();
        long bytes = count * bytesEach;
        if (bytes > Integer.MAX_VALUE) {
            return false;
        }
        try {
            if (stream == null) {
                stream = context.createStream();
            }
            if (buffer != null && buffer.size() < bytes) {
                buffer.close();
                buffer = null;
            }
            if (buffer == null) {
                buffer = context.allocateDevice((int) bytes);
            }
        } catch (OutOfGpuMemoryException e) {
            return false;
        }
        this.bytesEach = (int) bytesEach;
        return true;
    }

    @Override
    public void copy(int index, ModelInput input) {
        Objects.requireNonNull(stream)
                .copy(
                        ((ModelInput.OnDevice) input).address(),
                        Objects.requireNonNull(buffer),
                        index * bytesEach,
                        bytesEach);
    }

    @Override
    public long address() {
        Objects.requireNonNull(stream).synchronize();
        return Objects.requireNonNull(buffer).address();
    }

    @Override
    public void close() {
        try (Resources held = new Resources()) {
            Stream.of(buffer, stream).filter(Objects::nonNull).forEach(held::add);
            context.makeCurrent();
            if (stream != null) {
                stream.synchronize();
            }
        }
    }
}
