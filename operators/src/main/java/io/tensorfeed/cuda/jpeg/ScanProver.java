package io.tensorfeed.cuda.jpeg;

import io.tensorfeed.cuda.driver.Context;
import io.tensorfeed.cuda.driver.GpuStream;
import io.tensorfeed.cuda.driver.HelperThread;
import io.tensorfeed.cuda.driver.Resources;
import io.tensorfeed.cuda.memory.FrameBuffers;
import io.tensorfeed.cuda.schedule.Traffic;
import java.util.function.Consumer;

/** Gets JPEGs ready for a decoder, on a thread of its own: it pins each file, and runs the {@link ScanFilter} on it. */
final class ScanProver {
    private final Context context;
    private final Traffic traffic;
    private final ScanFilter filter = new ScanFilter();
    private final GpuStream stream;
    private final HelperThread thread;

    /** {@code context} must be current, and allow any thread. */
    ScanProver(Context context, Traffic traffic, Resources owner) {
        this.context = context;
        this.traffic = traffic;
        stream = owner.add(context.createStream());
        owner.add(stream::synchronize);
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
        int bytes = filter.prepare(room, buffers);
        if (bytes > 0) {
            context.makeCurrent();
            ScanFilter.start(room, buffers, bytes, stream);
            traffic.uploaded(bytes);
        }
        if (room.jpeg() != null) {
            room.writeFile(room.jpeg(), buffers);
        }
        if (bytes == 0) {
            return false;
        }
        stream.synchronize();
        return ScanFilter.proved(room, buffers);
    }
}
