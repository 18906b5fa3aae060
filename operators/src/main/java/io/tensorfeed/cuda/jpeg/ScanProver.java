package io.tensorfeed.cuda.jpeg;

import io.tensorfeed.cuda.driver.Context;
import io.tensorfeed.cuda.driver.GpuStream;
import io.tensorfeed.cuda.driver.HelperThread;
import io.tensorfeed.cuda.driver.LateStart;
import io.tensorfeed.cuda.driver.Resources;
import io.tensorfeed.cuda.memory.FrameBuffers;
import io.tensorfeed.cuda.schedule.Traffic;
import java.util.function.Consumer;

/** Gets JPEGs ready for a decoder, on a thread of its own: it pins each file, and runs the {@link ScanFilter} on it. */
final class ScanProver {
    private final Context context;
    private final Traffic traffic;
    private final ScanFilter filter = new ScanFilter();
    private final LateStart<GpuStream> lateStream;
    private final HelperThread thread;

    /** {@code context} must allow any thread. The stream is made for the first JPEG, since streams share few work queues. */
    ScanProver(Context context, Traffic traffic, Resources owner) {
        this.context = context;
        this.traffic = traffic;
        Resources late = owner.add(new Resources());
        lateStream = new LateStart<>("A check of JPEG frames on the GPU", () -> {
            GpuStream stream = late.add(context.createStream());
            late.add(stream::synchronize);
            return stream;
        });
        owner.add(context::makeCurrent);
        thread = owner.add(new HelperThread("tensorfeed-prover"));
    }

    /** {@code then} hears whether the image is proved whole. One that is not may still be, as the host will find. */
    void prove(ImageRoom room, FrameBuffers buffers, Consumer<Boolean> then, Consumer<Throwable> failed) {
        thread.execute(() -> {
            try {
                then.accept(run(room, buffers));
            } catch (RuntimeException | Error e) {
                failed.accept(e);
            }
        });
    }

    private boolean run(ImageRoom room, FrameBuffers buffers) {
        context.makeCurrent();
        int bytes = filter.prepare(room, buffers);
        GpuStream stream = bytes == 0 ? null : lateStream.get().orElse(null);
        if (stream != null) {
            ScanFilter.start(room, buffers, bytes, stream);
            traffic.uploaded(bytes);
        }
        if (room.jpeg() != null) {
            room.writeFile(room.jpeg(), buffers);
        }
        if (stream == null) {
            return false;
        }
        stream.synchronize();
        return ScanFilter.proved(room, buffers);
    }
}
