package io.tensorfeed.cuda.jcuda;

import io.tensorfeed.cuda.driver.DriverException;
import io.tensorfeed.cuda.driver.OutOfGpuMemoryException;
import io.tensorfeed.engine.FatalDeviceException;
import java.util.Set;
import jcuda.driver.CUresult;

/** Checks every driver call's result. JCuda's own exceptions stay off, since that switch is global. */
final class Calls {
    static final String PINNED_ALLOCATION = "cuMemHostAlloc";

    /** After one of these, every context of the process fails, new ones too. 214 is an uncorrectable ECC error. */
    private static final Set<Integer> STICKY =
            Set.of(214, 220, 226, 700, 702, 710, 714, 715, 716, 717, 718, 719, 721, 810, 911);

    private static final Set<String> STARTING =
            Set.of("cuInit", "cuCtxCreate", "cuDevicePrimaryCtxRetain", "cuGreenCtxCreate");

    private static final String NO_DEVICE_MEMORY =
            "; the GPU's memory is full: run fewer slots or other programs on it, or lower gpu.maxMemoryBytes";
    private static final String NO_PINNED_MEMORY =
            "; the host has no more memory to pin: give the process more beyond the JVM's, or lower gpu.maxMemoryBytes";

    private Calls() {}

    static void check(String call, int result) {
        if (result == CUresult.CUDA_SUCCESS) {
            return;
        }
        String message = call + " failed with " + CUresult.stringFor(result) + " (" + result + ")";
        // The unknown error means a GPU that has dropped out, unless it never worked: then another process would fare
        // no better.
        if (STICKY.contains(result) || (result == CUresult.CUDA_ERROR_UNKNOWN && !STARTING.contains(call))) {
            throw new FatalDeviceException(message);
        }
        if (result == CUresult.CUDA_ERROR_OUT_OF_MEMORY) {
            throw new OutOfGpuMemoryException(
                    message + (call.startsWith(PINNED_ALLOCATION) ? NO_PINNED_MEMORY : NO_DEVICE_MEMORY));
        }
        throw new DriverException(message + cure(result));
    }

    private static String cure(int result) {
        return switch (result) {
            case CUresult.CUDA_ERROR_NO_DEVICE, CUresult.CUDA_ERROR_STUB_LIBRARY ->
                "; give this process a GPU (check nvidia-smi, CUDA_VISIBLE_DEVICES and the container's GPU request), or set backend: cpu";
            case CUresult.CUDA_ERROR_UNSUPPORTED_PTX_VERSION,
                    CUresult.CUDA_ERROR_INVALID_PTX,
                    CUresult.CUDA_ERROR_NO_BINARY_FOR_GPU ->
                "; " + NativeLibrary.UPGRADE + ", and use a GPU of compute capability 7.0 or later";
            case CUresult.CUDA_ERROR_SYSTEM_DRIVER_MISMATCH, CUresult.CUDA_ERROR_COMPAT_NOT_SUPPORTED_ON_DEVICE ->
                "; libcuda does not match the kernel's driver: restart the host after a driver upgrade, and keep libcuda out of the image";
            default -> "";
        };
    }
}
