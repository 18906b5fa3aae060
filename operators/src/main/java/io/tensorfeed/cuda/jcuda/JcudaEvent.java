package io.tensorfeed.cuda.jcuda;

import static io.tensorfeed.cuda.jcuda.Calls.check;

import io.tensorfeed.cuda.driver.Event;
import io.tensorfeed.cuda.driver.NativeUsage;
import jcuda.driver.CUevent;
import jcuda.driver.CUevent_flags;
import jcuda.driver.CUresult;
import jcuda.driver.JCudaDriver;

/** An event whose waiter sleeps. */
final class JcudaEvent implements Event {
    final CUevent handle = new CUevent();

    JcudaEvent(boolean timed) {
        int flags = CUevent_flags.CU_EVENT_BLOCKING_SYNC | (timed ? 0 : CUevent_flags.CU_EVENT_DISABLE_TIMING);
        check("cuEventCreate", JCudaDriver.cuEventCreate(handle, flags));
        NativeUsage.count(NativeUsage.Kind.EVENTS, 1);
    }

    @Override
    public boolean isComplete() {
        int result = JCudaDriver.cuEventQuery(handle);
        if (result == CUresult.CUDA_ERROR_NOT_READY) {
            return false;
        }
        check("cuEventQuery", result);
        return true;
    }

    @Override
    public void await() {
        check("cuEventSynchronize", JCudaDriver.cuEventSynchronize(handle));
    }

    @Override
    public float millisSince(Event earlier) {
        float[] millis = new float[1];
        check("cuEventElapsedTime", JCudaDriver.cuEventElapsedTime(millis, ((JcudaEvent) earlier).handle, handle));
        return millis[0];
    }

    @Override
    public void close() {
        check("cuEventDestroy", JCudaDriver.cuEventDestroy(handle));
        NativeUsage.count(NativeUsage.Kind.EVENTS, -1);
    }
}
