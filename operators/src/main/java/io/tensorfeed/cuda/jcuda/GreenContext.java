package io.tensorfeed.cuda.jcuda;

import com.sun.jna.Function;
import com.sun.jna.Memory;
import com.sun.jna.Pointer;
import com.sun.jna.ptr.PointerByReference;
import io.tensorfeed.cuda.driver.Resources;
import jcuda.driver.CUcontext;
import jcuda.driver.JCudaDriver;

/**
 * A green context over all of a GPU's multiprocessors. Unlike plain contexts, green ones run side by side, and share the
 * memory of the GPU's primary context. CUDA allows each on one thread at a time. JCuda lacks these calls.
 */
final class GreenContext {
    private static final int MULTIPROCESSORS = 1;
    private static final int WITH_DEFAULT_STREAM = 1;
    /** More than any driver's {@code CUdevResource}. */
    private static final int RESOURCE_BYTES = 1024;

    private GreenContext() {}

    /**
     * Makes one and leaves it current. Closing {@code owner} destroys it.
     *
     * @throws LinkageError if the driver has no green contexts
     */
    static CUcontext create(int ordinal, Resources owner) {
        PointerByReference description = new PointerByReference();
        PointerByReference green = new PointerByReference();
        PointerByReference context = new PointerByReference();
        try (Memory resource = new Memory(RESOURCE_BYTES)) {
            resource.clear();
            call("cuDeviceGetDevResource", ordinal, resource, MULTIPROCESSORS);
            call("cuDevResourceGenerateDesc", description, resource, 1);
            call("cuGreenCtxCreate", green, description.getValue(), ordinal, WITH_DEFAULT_STREAM);
        }
        Pointer handle = green.getValue();
        owner.add(() -> call("cuGreenCtxDestroy", handle));
        call("cuCtxFromGreenCtx", context, handle);
        // JCuda can come by a handle only from the driver.
        call("cuCtxSetCurrent", context.getValue());
        CUcontext current = new CUcontext();
        Calls.check("cuCtxGetCurrent", JCudaDriver.cuCtxGetCurrent(current));
        return current;
    }

    private static void call(String function, Object... arguments) {
        Calls.check(function, Function.getFunction("libcuda.so.1", function).invokeInt(arguments));
    }
}
