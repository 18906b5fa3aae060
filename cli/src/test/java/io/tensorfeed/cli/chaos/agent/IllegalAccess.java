package io.tensorfeed.cli.chaos.agent;

import java.nio.charset.StandardCharsets;
import jcuda.Pointer;
import jcuda.driver.CUcontext;
import jcuda.driver.CUdevice;
import jcuda.driver.CUfunction;
import jcuda.driver.CUmodule;
import jcuda.driver.CUresult;
import jcuda.driver.JCudaDriver;

/** A kernel that writes to an address that nothing maps. */
final class IllegalAccess {
    private static final String PTX = """
            .version 7.0
            .target sm_70
            .address_size 64
            .visible .entry stray(.param .u64 target)
            {
              .reg .b32 %r<2>;
              .reg .b64 %rd<2>;
              ld.param.u64 %rd1, [target];
              mov.u32 %r1, 1;
              st.global.u32 [%rd1], %r1;
              ret;
            }
            \0""";

    private IllegalAccess() {}

    /** Does not wait for the kernel, so that it is the product that meets the error. */
    static void launch() {
        CUcontext context = new CUcontext();
        check(JCudaDriver.cuCtxGetCurrent(context));
        // On a task's first frame the slot's context may not be current yet. Any other spoils the process as well.
        if (context.equals(new CUcontext())) {
            CUdevice device = new CUdevice();
            check(JCudaDriver.cuDeviceGet(device, 0));
            check(JCudaDriver.cuCtxCreate(context, 0, device));
        }
        CUmodule module = new CUmodule();
        check(JCudaDriver.cuModuleLoadData(module, PTX.getBytes(StandardCharsets.US_ASCII)));
        CUfunction function = new CUfunction();
        check(JCudaDriver.cuModuleGetFunction(function, module, "stray"));
        Pointer arguments = Pointer.to(Pointer.to(new long[] {0x1000}));
        check(JCudaDriver.cuLaunchKernel(function, 1, 1, 1, 1, 1, 1, 0, null, arguments, null));
    }

    private static void check(int result) {
        if (result != CUresult.CUDA_SUCCESS) {
            throw new IllegalStateException("cannot plant the illegal access: " + CUresult.stringFor(result));
        }
    }
}
