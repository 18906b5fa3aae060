package io.tensorfeed.cuda.finish;

import io.tensorfeed.cuda.driver.Context;
import io.tensorfeed.cuda.driver.HelperThread;
import io.tensorfeed.cuda.driver.JpegEncoder;
import io.tensorfeed.cuda.driver.LateStart;
import io.tensorfeed.cuda.driver.Resources;
import io.tensorfeed.cuda.schedule.Traffic;
import io.tensorfeed.finish.FinishingDevice;
import io.tensorfeed.image.HostJpegEncoder;
import io.tensorfeed.model.BatchBuffer;
import io.tensorfeed.model.ModelInput;
import io.tensorfeed.model.onnx.Place;
import io.tensorfeed.schemas.ByteSlice;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Finishes tensors where the kernels left them, on other threads than the engine's. */
public final class DeviceFinishing implements FinishingDevice {
    private static final Logger LOG = LoggerFactory.getLogger(DeviceFinishing.class);

    private final Context context;
    private final int gpu;
    private final Traffic traffic;
    private final HelperThread thread;

    /** Only the helper thread uses these. */
    private final Resources lazy = new Resources();

    private final LateStart<Optional<JpegEncoder>> nvjpeg;
    private boolean warned;

    /** {@code context} must allow any thread. */
    public DeviceFinishing(Context context, int gpu, Traffic traffic, Resources owner) {
        this.context = context;
        this.gpu = gpu;
        this.traffic = traffic;
        nvjpeg = new LateStart<>(
                "nvJPEG's encoder", () -> context.createJpegEncoder().map(lazy::add));
        owner.add(lazy);
        owner.add(context::makeCurrent);
        thread = owner.add(new HelperThread("tensorfeed-encoder"));
    }

    @Override
    public Place place() {
        return Place.gpu(gpu);
    }

    @Override
    public BatchBuffer batchBuffer() {
        return new DeviceBatchBuffer(context);
    }

    @Override
    public CompletableFuture<ByteSlice> encodeJpeg(ModelInput.OnDevice tensor, int quality) {
        return CompletableFuture.supplyAsync(() -> encode(tensor.address(), tensor.shape(), quality), thread);
    }

    private ByteSlice encode(long address, List<Integer> shape, int quality) {
        context.makeCurrent();
        JpegEncoder encoder = nvjpeg.get().flatMap(found -> found).orElse(null);
        ByteSlice file =
                encoder == null ? null : encoder.encode(address, shape.get(1), shape.get(0), shape.get(2), quality);
        if (file != null) {
            traffic.downloaded(file.length());
            return file;
        }
        if (!warned) {
            warned = true;
            LOG.warn("A tensor of {} is encoded as JPEG on the CPU, since nvJPEG is missing or refuses it", shape);
        }
        ByteSlice pixels = ByteSlice.of(new byte[shape.get(0) * shape.get(1) * shape.get(2)]);
        context.read(address, pixels);
        traffic.downloaded(pixels.length());
        return HostJpegEncoder.encode(pixels, shape, quality);
    }
}
