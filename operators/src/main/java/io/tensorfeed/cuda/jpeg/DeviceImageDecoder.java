package io.tensorfeed.cuda.jpeg;

import io.tensorfeed.cuda.driver.Context;
import io.tensorfeed.cuda.driver.HelperThread;
import io.tensorfeed.cuda.driver.Resources;
import io.tensorfeed.cuda.memory.BufferPool;
import io.tensorfeed.cuda.memory.FrameBuffers;
import io.tensorfeed.cuda.schedule.Schedule;
import io.tensorfeed.cuda.schedule.Schedules;
import io.tensorfeed.cuda.schedule.SurfaceLayout;
import io.tensorfeed.cuda.schedule.Traffic;
import io.tensorfeed.engine.ImageDecoder;
import io.tensorfeed.engine.Surface;
import io.tensorfeed.engine.Work;
import io.tensorfeed.layout.ImageFrame;
import io.tensorfeed.layout.RejectedFrameException;
import java.util.ArrayDeque;
import java.util.List;
import java.util.Objects;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Decodes images on a thread of its own, into the buffers in which they will be converted. Each time that the thread
 * comes free it takes what is waiting as one batch, so a lone frame starts at once, and batches grow only as frames come
 * faster than they are decoded.
 */
public final class DeviceImageDecoder implements ImageDecoder {
    /** A decoded image in its frame's buffers, which have room for the schedule too. */
    public record DecodedImageBuffers(FrameBuffers buffers, Schedule schedule, SurfaceLayout layout)
            implements Surface {}

    /** A proof occupies only one multiprocessor, so several run side by side. */
    private static final int PROVERS = 8;

    private final BufferPool pool;
    private final Schedules schedules;
    private final int batchSize;
    private final Queue<ScanProver> provers = new ArrayDeque<>();
    private final DecoderChain decoders;
    private final HelperThread thread;
    private final Queue<ImageInFlight> waiting = new ConcurrentLinkedQueue<>();

    /** {@code context} must allow any thread. */
    public DeviceImageDecoder(
            Context context, BufferPool pool, Schedules schedules, int batchSize, Traffic traffic, Resources owner) {
        this.pool = pool;
        this.schedules = schedules;
        this.batchSize = batchSize;
        decoders = owner.add(new DecoderChain(context, batchSize, traffic));
        owner.add(context::makeCurrent);
        thread = owner.add(new HelperThread("tensorfeed-decoder"));
        owner.add(waiting::clear);
        while (provers.size() < PROVERS) {
            provers.add(new ScanProver(context, traffic, owner));
        }
    }

    /** How many JPEG frames have not had the best decoder. Any thread may ask. */
    public long fallbacks() {
        return decoders.fallbacks();
    }

    @Override
    public @Nullable Decoding start(ImageFrame frame, Work work) throws RejectedFrameException {
        // One batch is decoded while the next gathers.
        if (pool.inUse(BufferPool.Kind.IMAGE) >= 2 * batchSize) {
            return null;
        }
        Schedule schedule = schedules.ofDecoded(frame.file().isDeep(), work.tasks());
        ImageRoom room = ImageRoom.of(frame.file(), schedule);
        FrameBuffers buffers = pool.acquire(BufferPool.Kind.IMAGE, room.hostBytes(), room.deviceBytes());
        if (buffers == null) {
            return null;
        }
        buffers.serve(work.source());
        CompletableFuture<ImageInFlight.Result> result = new CompletableFuture<>();
        ScanProver prover = provers.remove();
        provers.add(prover);
        prover.prove(
                room,
                buffers,
                proved -> {
                    waiting.add(new ImageInFlight(frame, room, buffers, proved, result));
                    thread.execute(this::decodeWaiting);
                },
                failure -> result.complete(new ImageInFlight.Broken(failure)));
        return new Decoding(result, () -> finish(result.join(), buffers, schedule));
    }

    private void decodeWaiting() {
        List<ImageInFlight> batch = Stream.generate(waiting::poll)
                .limit(batchSize)
                .takeWhile(Objects::nonNull)
                .toList();
        try {
            if (!batch.isEmpty()) {
                decoders.decode(batch);
            }
        } catch (RuntimeException | Error e) {
            batch.forEach(image -> image.result().complete(new ImageInFlight.Broken(e)));
        }
    }

    private Decoded finish(ImageInFlight.Result result, FrameBuffers buffers, Schedule schedule)
            throws RejectedFrameException {
        if (result instanceof ImageInFlight.Decoded decoded) {
            return new Decoded(
                    new DecodedImageBuffers(buffers, schedule, decoded.surface()),
                    decoded.decoder(),
                    decoded.micros(),
                    decoded.warning());
        }
        if (result instanceof ImageInFlight.Broken broken) {
            // As itself, since callers tell a lost device by its type.
            if (broken.failure() instanceof Error error) {
                throw error;
            }
            throw (RuntimeException) broken.failure();
        }
        pool.release(buffers);
        throw new RejectedFrameException(((ImageInFlight.Corrupt) result).error());
    }
}
