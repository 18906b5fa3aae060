package io.tensorfeed.cuda.jcuda;

import static io.tensorfeed.cuda.jcuda.Calls.check;

import io.tensorfeed.cuda.driver.Context;
import io.tensorfeed.cuda.driver.DeviceBuffer;
import io.tensorfeed.cuda.driver.DriverException;
import io.tensorfeed.cuda.driver.Event;
import io.tensorfeed.cuda.driver.GpuStream;
import io.tensorfeed.cuda.driver.HostBuffer;
import io.tensorfeed.cuda.driver.JpegDecoder;
import io.tensorfeed.cuda.driver.Kernel;
import io.tensorfeed.cuda.driver.NativeUsage;
import io.tensorfeed.cuda.driver.Resources;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.EnumMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicBoolean;
import jcuda.driver.CUcontext;
import jcuda.driver.CUctx_flags;
import jcuda.driver.CUdevice;
import jcuda.driver.CUfunction;
import jcuda.driver.CUmodule;
import jcuda.driver.JCudaDriver;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A context of its own, not the device's primary one, with the kernels' module. */
final class JcudaContext implements Context {
    private static final Logger LOG = LoggerFactory.getLogger(JcudaContext.class);
    private static final AtomicBoolean WARNED_OF_NVJPEG = new AtomicBoolean();

    private final CUcontext context;
    private final String deviceName;
    private final Map<Kernel, CUfunction> functions = new EnumMap<>(Kernel.class);

    private JcudaContext(CUcontext context, String deviceName) {
        this.context = context;
        this.deviceName = deviceName;
    }

    static Context create(CUdevice device, int ordinal) {
        byte[] name = new byte[256];
        check("cuDeviceGetName", JCudaDriver.cuDeviceGetName(name, name.length, device));
        CUcontext handle = new CUcontext();
        check("cuCtxCreate", JCudaDriver.cuCtxCreate(handle, CUctx_flags.CU_CTX_SCHED_BLOCKING_SYNC, device));
        NativeUsage.count(NativeUsage.Kind.CONTEXTS, 1);
        Resources resources = new Resources();
        JcudaContext context = resources.add(new JcudaContext(
                handle, new String(name, StandardCharsets.US_ASCII).trim() + " (GPU " + ordinal + ")"));
        return resources.orClose(context::loadKernels);
    }

    private Context loadKernels() {
        CUmodule module = new CUmodule();
        check("loading the kernels", JCudaDriver.cuModuleLoadData(module, ptx()));
        for (Kernel kernel : Kernel.values()) {
            CUfunction function = new CUfunction();
            check(
                    "cuModuleGetFunction",
                    JCudaDriver.cuModuleGetFunction(
                            function, module, kernel.name().toLowerCase(Locale.ROOT)));
            functions.put(kernel, function);
        }
        return this;
    }

    /** With the closing NUL that the driver needs. */
    private static byte[] ptx() {
        try (InputStream in = Objects.requireNonNull(JcudaContext.class.getResourceAsStream("kernels.ptx"))) {
            byte[] text = in.readAllBytes();
            return Arrays.copyOf(text, text.length + 1);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    @Override
    public String deviceName() {
        return deviceName;
    }

    @Override
    public void makeCurrent() {
        check("cuCtxSetCurrent", JCudaDriver.cuCtxSetCurrent(context));
    }

    @Override
    public DeviceBuffer allocateDevice(int bytes) {
        return new JcudaDeviceBuffer(bytes);
    }

    @Override
    public HostBuffer allocateHost(int bytes) {
        return new JcudaHostBuffer(bytes);
    }

    @Override
    public GpuStream createStream() {
        return new JcudaStream(functions);
    }

    @Override
    public Event createEvent(boolean timed) {
        return new JcudaEvent(timed);
    }

    @Override
    public List<JpegDecoder> createJpegDecoders(int batchSize) {
        try {
            return NvjpegDecoder.createAll(batchSize);
        } catch (LinkageError | DriverException e) {
            if (!WARNED_OF_NVJPEG.getAndSet(true)) {
                LOG.warn(
                        "JPEG frames will be decoded on the CPU, which is far slower: nvJPEG cannot be used ({}). It needs"
                                + " libnvjpeg.so.13 and libcudart.so.13 on the library path, and its binding's jars on the class path.",
                        e.toString());
            }
            return List.of();
        }
    }

    @Override
    public void close() {
        check("cuCtxDestroy", JCudaDriver.cuCtxDestroy(context));
        NativeUsage.count(NativeUsage.Kind.CONTEXTS, -1);
    }
}
