package io.tensorfeed.cuda.jcuda;

import static io.tensorfeed.cuda.jcuda.Calls.check;

import com.sun.jna.Function;
import com.sun.jna.Platform;
import io.tensorfeed.cuda.driver.Context;
import io.tensorfeed.cuda.driver.Driver;
import io.tensorfeed.settings.ContextKind;
import java.util.List;
import java.util.stream.IntStream;
import jcuda.driver.CUdevice;
import jcuda.driver.JCudaDriver;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The GPUs that CUDA sees. */
final class JcudaDriver implements Driver {

    private static final Logger LOG = LoggerFactory.getLogger(JcudaDriver.class);
    private static final int KEEP_USERS_VALUE = 0;

    JcudaDriver() {
        widenQueues();
        check("cuInit", JCudaDriver.cuInit(0));
    }

    @Override
    public List<Integer> ordinals(List<Integer> indexes) {
        int[] count = new int[1];
        check("cuDeviceGetCount", JCudaDriver.cuDeviceGetCount(count));
        List<Integer> all = IntStream.range(0, count[0]).boxed().toList();
        return indexes.isEmpty()
                ? all
                : SmiIndexes.toOrdinals(
                        indexes,
                        SmiIndexes.query(),
                        all.stream().map(JcudaDriver::busId).toList());
    }

    @Override
    public Context createContext(int ordinal, ContextKind kind) {
        return JcudaContext.create(device(ordinal), ordinal, kind);
    }

    /**
     * Green contexts share their GPU's work queues, of which the driver makes 8 unless its environment says otherwise. With
     * so few, one slot's streams wait behind another's, which cost 8 slots a quarter of their JPEG frames.
     */
    private static void widenQueues() {
        try {
            Function.getFunction(Platform.C_LIBRARY_NAME, "setenv")
                    .invokeInt(new Object[] {"CUDA_DEVICE_MAX_CONNECTIONS", "32", KEEP_USERS_VALUE});
        } catch (LinkageError e) {
            LOG.debug("Without JNA there are no green contexts either", e);
        }
    }

    private static CUdevice device(int ordinal) {
        CUdevice device = new CUdevice();
        check("cuDeviceGet", JCudaDriver.cuDeviceGet(device, ordinal));
        return device;
    }

    private static String busId(int ordinal) {
        String[] id = new String[1];
        check("cuDeviceGetPCIBusId", JCudaDriver.cuDeviceGetPCIBusId(id, 32, device(ordinal)));
        return id[0];
    }
}
