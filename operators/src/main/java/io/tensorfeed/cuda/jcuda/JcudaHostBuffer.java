package io.tensorfeed.cuda.jcuda;

import static io.tensorfeed.cuda.jcuda.Calls.check;

import io.tensorfeed.cuda.driver.HostBuffer;
import io.tensorfeed.cuda.driver.NativeUsage;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Objects;
import jcuda.Pointer;
import jcuda.driver.JCudaDriver;
import org.jspecify.annotations.Nullable;

/** An allocation of pinned memory. Every pointer into it is checked against its size. */
final class JcudaHostBuffer implements HostBuffer {
    private final Pointer allocation = new Pointer();
    private final int size;
    private @Nullable ByteBuffer bytes;

    JcudaHostBuffer(int size) {
        this.size = size;
        check(Calls.PINNED_ALLOCATION + " of " + size + " bytes", JCudaDriver.cuMemHostAlloc(allocation, size, 0));
        NativeUsage.count(NativeUsage.Kind.PINNED_BYTES, size);
        bytes = allocation.getByteBuffer(0, size).order(ByteOrder.LITTLE_ENDIAN);
    }

    Pointer pointer(int offset, int count) {
        return allocation.withByteOffset(Objects.checkFromIndexSize(offset, count, bytes().capacity()));
    }

    @Override
    public ByteBuffer bytes() {
        return Objects.requireNonNull(bytes, "the pinned buffer is closed");
    }

    @Override
    public void close() {
        bytes = null;
        check("cuMemFreeHost", JCudaDriver.cuMemFreeHost(allocation));
        NativeUsage.count(NativeUsage.Kind.PINNED_BYTES, -size);
    }
}
