package io.tensorfeed.cuda.jcuda;

import static io.tensorfeed.cuda.jcuda.Calls.check;

import io.tensorfeed.cuda.driver.DeviceBuffer;
import io.tensorfeed.cuda.driver.NativeUsage;
import io.tensorfeed.schemas.ByteSlice;
import java.util.Objects;
import jcuda.Pointer;
import jcuda.driver.CUdeviceptr;
import jcuda.driver.CUstream;
import jcuda.driver.JCudaDriver;

/** An allocation on the device. Every pointer into it is checked against its size. */
final class JcudaDeviceBuffer implements DeviceBuffer {
    private static final class Allocation extends CUdeviceptr {
        long address() {
            return getNativePointer();
        }
    }

    private final Allocation allocation = new Allocation();
    private final int size;

    JcudaDeviceBuffer(int size) {
        this.size = size;
        check("cuMemAlloc of " + size + " bytes", JCudaDriver.cuMemAlloc(allocation, size));
        NativeUsage.count(NativeUsage.Kind.DEVICE_BYTES, size);
    }

    CUdeviceptr pointer(int offset, int bytes) {
        return allocation.withByteOffset(Objects.checkFromIndexSize(offset, bytes, size));
    }

    long address(int offset, int bytes) {
        return allocation.address() + Objects.checkFromIndexSize(offset, bytes, size);
    }

    @Override
    public long address() {
        return allocation.address();
    }

    @Override
    public int size() {
        return size;
    }

    @Override
    public void write(int offset, ByteSlice source) {
        Pointer from = Pointer.to(source.array()).withByteOffset(source.offset());
        check("cuMemcpyHtoD", JCudaDriver.cuMemcpyHtoD(pointer(offset, source.length()), from, source.length()));
        // The copy returns once it is staged, and our streams do not wait for the default one.
        check("cuStreamSynchronize", JCudaDriver.cuStreamSynchronize(new CUstream()));
    }

    @Override
    public void read(int offset, ByteSlice target) {
        Pointer to = Pointer.to(target.array()).withByteOffset(target.offset());
        check("cuMemcpyDtoH", JCudaDriver.cuMemcpyDtoH(to, pointer(offset, target.length()), target.length()));
    }

    @Override
    public void close() {
        check("cuMemFree", JCudaDriver.cuMemFree(allocation));
        NativeUsage.count(NativeUsage.Kind.DEVICE_BYTES, -size);
    }
}
