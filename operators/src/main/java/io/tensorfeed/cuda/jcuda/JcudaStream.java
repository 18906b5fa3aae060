package io.tensorfeed.cuda.jcuda;

import static io.tensorfeed.cuda.jcuda.Calls.check;

import io.tensorfeed.cuda.driver.DeviceBuffer;
import io.tensorfeed.cuda.driver.Event;
import io.tensorfeed.cuda.driver.GpuStream;
import io.tensorfeed.cuda.driver.HostBuffer;
import io.tensorfeed.cuda.driver.Kernel;
import io.tensorfeed.cuda.driver.Launch;
import io.tensorfeed.cuda.driver.NativeUsage;
import java.util.Map;
import jcuda.Pointer;
import jcuda.driver.CUdeviceptr;
import jcuda.driver.CUfunction;
import jcuda.driver.CUstream;
import jcuda.driver.CUstream_flags;
import jcuda.driver.JCudaDriver;

/** A stream that does not synchronise with the default one. */
final class JcudaStream implements GpuStream {
    private static final class Handle extends CUstream {
        long address() {
            return getNativePointer();
        }
    }

    private final Handle handle = new Handle();
    private final Map<Kernel, CUfunction> functions;

    JcudaStream(Map<Kernel, CUfunction> functions) {
        this.functions = functions;
        check("cuStreamCreate", JCudaDriver.cuStreamCreate(handle, CUstream_flags.CU_STREAM_NON_BLOCKING));
        NativeUsage.count(NativeUsage.Kind.STREAMS, 1);
    }

    @Override
    public long address() {
        return handle.address();
    }

    @Override
    public void upload(HostBuffer source, int from, DeviceBuffer target, int to, int bytes) {
        check(
                "cuMemcpyHtoDAsync",
                JCudaDriver.cuMemcpyHtoDAsync(
                        ((JcudaDeviceBuffer) target).pointer(to, bytes),
                        ((JcudaHostBuffer) source).pointer(from, bytes),
                        bytes,
                        handle));
    }

    @Override
    public void download(DeviceBuffer source, int from, HostBuffer target, int to, int bytes) {
        check(
                "cuMemcpyDtoHAsync",
                JCudaDriver.cuMemcpyDtoHAsync(
                        ((JcudaHostBuffer) target).pointer(to, bytes),
                        ((JcudaDeviceBuffer) source).pointer(from, bytes),
                        bytes,
                        handle));
    }

    @Override
    public void copy(long address, DeviceBuffer target, int to, int bytes) {
        check(
                "cuMemcpyDtoDAsync",
                JCudaDriver.cuMemcpyDtoDAsync(
                        ((JcudaDeviceBuffer) target).pointer(to, bytes),
                        new CUdeviceptr().withByteOffset(address),
                        bytes,
                        handle));
    }

    @Override
    public void launch(Launch launch, DeviceBuffer buffer) {
        int blockHeight = launch.kernel().blockHeight();
        Pointer arguments = Pointer.to(
                Pointer.to(new long[] {((JcudaDeviceBuffer) buffer).address(0, buffer.size())}),
                Pointer.to(new int[] {launch.offset()}));
        check(
                "cuLaunchKernel",
                JCudaDriver.cuLaunchKernel(
                        functions.get(launch.kernel()),
                        (launch.width() - 1) / Kernel.BLOCK_WIDTH + 1,
                        (launch.height() - 1) / blockHeight + 1,
                        launch.count(),
                        Kernel.BLOCK_WIDTH,
                        blockHeight,
                        1,
                        0,
                        handle,
                        arguments,
                        null));
    }

    @Override
    public void record(Event event) {
        check("cuEventRecord", JCudaDriver.cuEventRecord(((JcudaEvent) event).handle, handle));
    }

    @Override
    public void waitFor(Event event) {
        check("cuStreamWaitEvent", JCudaDriver.cuStreamWaitEvent(handle, ((JcudaEvent) event).handle, 0));
    }

    @Override
    public void synchronize() {
        check("cuStreamSynchronize", JCudaDriver.cuStreamSynchronize(handle));
    }

    @Override
    public void close() {
        check("cuStreamDestroy", JCudaDriver.cuStreamDestroy(handle));
        NativeUsage.count(NativeUsage.Kind.STREAMS, -1);
    }
}
