package io.tensorfeed.cuda.jcuda;

import static io.tensorfeed.cuda.jcuda.Calls.check;

import io.tensorfeed.cuda.driver.Context;
import io.tensorfeed.cuda.driver.Driver;
import io.tensorfeed.settings.ContextKind;
import java.util.List;
import java.util.stream.IntStream;
import jcuda.driver.CUdevice;
import jcuda.driver.JCudaDriver;

/** The GPUs that CUDA sees. */
final class JcudaDriver implements Driver {
    JcudaDriver() {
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
