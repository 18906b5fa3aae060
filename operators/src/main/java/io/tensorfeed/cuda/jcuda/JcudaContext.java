package io.tensorfeed.cuda.jcuda;

import static io.tensorfeed.cuda.jcuda.Calls.check;

import io.tensorfeed.cuda.driver.Context;
import io.tensorfeed.cuda.driver.DeviceBuffer;
import io.tensorfeed.cuda.driver.DriverException;
import io.tensorfeed.cuda.driver.Event;
import io.tensorfeed.cuda.driver.GpuStream;
import io.tensorfeed.cuda.driver.HostBuffer;
import io.tensorfeed.cuda.driver.JpegDecoder;
import io.tensorfeed.cuda.driver.JpegEncoder;
import io.tensorfeed.cuda.driver.Kernel;
import io.tensorfeed.cuda.driver.NativeUsage;
import io.tensorfeed.cuda.driver.OutOfGpuMemoryException;
import io.tensorfeed.cuda.driver.Resources;
import io.tensorfeed.schemas.ByteSlice;
import io.tensorfeed.settings.ContextKind;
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
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Function;
import jcuda.Pointer;
import jcuda.driver.CUcontext;
import jcuda.driver.CUctx_flags;
import jcuda.driver.CUdevice;
import jcuda.driver.CUdeviceptr;
import jcuda.driver.CUfunction;
import jcuda.driver.CUmodule;
import jcuda.driver.JCudaDriver;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A plain context, a GPU's primary one, or a green one within that, with the kernels' module. */
final class JcudaContext implements Context {
    private static final Logger LOG = LoggerFactory.getLogger(JcudaContext.class);
    private static final AtomicBoolean WARNED_OF_NVJPEG = new AtomicBoolean();

    private final CUcontext context;
    private final String deviceName;
    private final Resources resources;
    private final Map<Kernel, CUfunction> functions = new EnumMap<>(Kernel.class);

    /** Of a primary context, the GPU to make green ones on; otherwise null. */
    private @Nullable Integer greenOrdinal;

    private Context shared = this;

    private JcudaContext(CUcontext context, String deviceName, Resources resources) {
        this.context = context;
        this.deviceName = deviceName;
        this.resources = resources;
        makeCurrent();
        loadKernels();
    }

    static Context create(CUdevice device, int ordinal, ContextKind kind) {
        byte[] text = new byte[256];
        check("cuDeviceGetName", JCudaDriver.cuDeviceGetName(text, text.length, device));
        String name = new String(text, StandardCharsets.US_ASCII).trim() + " (GPU " + ordinal + ")";
        if (kind == ContextKind.GREEN) {
            try {
                return counted(owner -> primary(device, ordinal, name, owner));
            } catch (OutOfGpuMemoryException e) {
                throw e;
            } catch (LinkageError | DriverException e) {
                LOG.warn("Slots will take turns on {}, since it gives no green context: {}", name, e.toString());
            }
        }
        return counted(owner -> {
            CUcontext handle = new CUcontext();
            check("cuCtxCreate", JCudaDriver.cuCtxCreate(handle, CUctx_flags.CU_CTX_SCHED_BLOCKING_SYNC, device));
            owner.add(() -> check("cuCtxDestroy", JCudaDriver.cuCtxDestroy(handle)));
            return new JcudaContext(handle, name, owner);
        });
    }

    private static Context counted(Function<Resources, Context> make) {
        Resources owner = new Resources();
        NativeUsage.count(NativeUsage.Kind.CONTEXTS, 1);
        owner.add(() -> NativeUsage.count(NativeUsage.Kind.CONTEXTS, -1));
        return owner.orClose(() -> make.apply(owner));
    }

    /** It makes a green context on trial, so that a driver without them shows now. */
    private static Context primary(CUdevice device, int ordinal, String name, Resources owner) {
        check(
                "cuDevicePrimaryCtxSetFlags",
                JCudaDriver.cuDevicePrimaryCtxSetFlags(device, CUctx_flags.CU_CTX_SCHED_BLOCKING_SYNC));
        CUcontext handle = new CUcontext();
        check("cuDevicePrimaryCtxRetain", JCudaDriver.cuDevicePrimaryCtxRetain(handle, device));
        owner.add(() -> check("cuDevicePrimaryCtxRelease", JCudaDriver.cuDevicePrimaryCtxRelease(device)));
        JcudaContext primary = new JcudaContext(handle, name, owner);
        primary.greenOrdinal = ordinal;
        try (Resources trial = new Resources()) {
            primary.forOneThread(trial);
        }
        return primary;
    }

    @Override
    public Context forOneThread(Resources owner) {
        makeCurrent();
        if (greenOrdinal == null) {
            return this;
        }
        CUcontext handle = GreenContext.create(greenOrdinal, owner);
        owner.add(this::makeCurrent);
        JcudaContext green = new JcudaContext(handle, deviceName, owner);
        green.shared = this;
        return green;
    }

    @Override
    public Context shared() {
        return shared;
    }

    private void loadKernels() {
        CUmodule module = new CUmodule();
        check("loading the kernels", JCudaDriver.cuModuleLoadData(module, ptx()));
        resources.add(() -> {
            makeCurrent();
            check("cuModuleUnload", JCudaDriver.cuModuleUnload(module));
        });
        for (Kernel kernel : Kernel.values()) {
            CUfunction function = new CUfunction();
            check(
                    "cuModuleGetFunction",
                    JCudaDriver.cuModuleGetFunction(
                            function, module, kernel.name().toLowerCase(Locale.ROOT)));
            functions.put(kernel, function);
        }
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
    public long totalBytes() {
        long[] total = {0};
        check("cuMemGetInfo", JCudaDriver.cuMemGetInfo(new long[1], total));
        return total[0];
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
        } catch (LinkageError e) {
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
    public Optional<JpegEncoder> createJpegEncoder() {
        Resources owned = new Resources();
        try {
            return Optional.of(owned.orClose(() -> new NvjpegEncoder(this, owned)));
        } catch (LinkageError e) {
            LOG.info("nvJPEG cannot encode here: {}", e.toString());
            return Optional.empty();
        }
    }

    @Override
    public void read(long address, ByteSlice target) {
        Pointer to = Pointer.to(target.array()).withByteOffset(target.offset());
        check("cuMemcpyDtoH", JCudaDriver.cuMemcpyDtoH(to, new CUdeviceptr().withByteOffset(address), target.length()));
    }

    @Override
    public void close() {
        resources.close();
    }
}
