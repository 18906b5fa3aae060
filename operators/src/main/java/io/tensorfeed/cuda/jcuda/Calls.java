package io.tensorfeed.cuda.jcuda;

import io.tensorfeed.cuda.driver.DriverException;
import io.tensorfeed.cuda.driver.OutOfGpuMemoryException;
import io.tensorfeed.engine.FatalDeviceException;
import java.util.Set;
import jcuda.driver.CUresult;

/** Checks every driver call's result. JCuda's own exceptions stay off, since that switch is global. */
final class Calls {
    /** After one of these, every context of the process fails, new ones too. 214 is an uncorrectable ECC error. */
    private static final Set<Integer> STICKY =
            Set.of(214, 220, 226, 700, 702, 710, 714, 715, 716, 717, 718, 719, 721, 810, 911);

    private Calls() {}

    static void check(String call, int result) {
        if (result == CUresult.CUDA_SUCCESS) {
            return;
        }
        String message = call + " failed with " + CUresult.stringFor(result) + " (" + result + ")";
        if (STICKY.contains(result)) {
            throw new FatalDeviceException(message + "; this process cannot use the GPU again and must be restarted");
        }
        throw result == CUresult.CUDA_ERROR_OUT_OF_MEMORY
                ? new OutOfGpuMemoryException(message)
                : new DriverException(message);
    }
}
