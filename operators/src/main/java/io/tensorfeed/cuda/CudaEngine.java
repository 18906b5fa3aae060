package io.tensorfeed.cuda;

import io.tensorfeed.cuda.driver.Context;
import io.tensorfeed.cuda.driver.DriverException;
import io.tensorfeed.cuda.driver.OutOfGpuMemoryException;
import io.tensorfeed.cuda.driver.Resources;
import io.tensorfeed.cuda.jpeg.DecodeThread;
import io.tensorfeed.cuda.jpeg.DecoderChain;
import io.tensorfeed.cuda.jpeg.Decoding;
import io.tensorfeed.cuda.jpeg.ImageRoom;
import io.tensorfeed.cuda.jpeg.ScanFilter;
import io.tensorfeed.cuda.memory.BufferPool;
import io.tensorfeed.cuda.memory.FrameBuffers;
import io.tensorfeed.cuda.schedule.Schedule;
import io.tensorfeed.cuda.schedule.ScheduleRunner;
import io.tensorfeed.cuda.schedule.Traffic;
import io.tensorfeed.engine.BackendUnavailableException;
import io.tensorfeed.engine.DecoderKind;
import io.tensorfeed.engine.Engine;
import io.tensorfeed.engine.EngineStats;
import io.tensorfeed.engine.FatalDeviceException;
import io.tensorfeed.engine.Micros;
import io.tensorfeed.engine.Outcome;
import io.tensorfeed.engine.TensorArrays;
import io.tensorfeed.engine.Work;
import io.tensorfeed.image.CorruptImageException;
import io.tensorfeed.layout.ImageFrame;
import io.tensorfeed.layout.Raster;
import io.tensorfeed.layout.RawFrame;
import io.tensorfeed.layout.RejectedFrameException;
import io.tensorfeed.plan.BoundedCache;
import io.tensorfeed.plan.TensorTask;
import io.tensorfeed.schemas.Finding;
import io.tensorfeed.settings.Backend;
import io.tensorfeed.settings.GpuSettings;
import io.tensorfeed.settings.Slot;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.locks.Lock;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Converts on a GPU, in its slot's context, which it makes current on whichever thread calls. */
public final class CudaEngine implements Engine {
    private static final long SCHEDULE_CACHE_BYTES = 32 << 20;

    /** A raw frame's schedule depends on its raster; a decoded frame's only on its depth. */
    private record Shape(@Nullable Raster raster, boolean deep, List<TensorTask> tasks) {}

    /** A frame from {@link #offer} until its outcome is taken. */
    private sealed interface Flight {}

    private record Refused(Finding error) implements Flight {}

    private record AtDecoder(Work work, Decoding decoding, Schedule schedule) implements Flight {}

    private record OnStreams(
            Work work,
            FrameBuffers buffers,
            Schedule schedule,
            @Nullable DecoderKind decoder,
            Map<String, Long> timings)
            implements Flight {}

    private final GpuSettings settings;
    private final TensorArrays arrays;
    private final Resources resources;
    private final Context context;
    private final Traffic traffic = new Traffic();
    private final ScanFilter filter = new ScanFilter();
    private final BufferPool pool;
    private final ScheduleRunner runner;
    private final DecoderChain decoders;
    private final DecodeThread decodeThread;
    private final BoundedCache<Shape, Schedule> schedules =
            new BoundedCache<>(SCHEDULE_CACHE_BYTES, Schedule::heapBytes);
    private final List<Flight> flights = new ArrayList<>();
    private boolean closed;

    /** Closing goes backwards: the decoding thread stops and the streams finish before any buffer set is freed. */
    private CudaEngine(
            SlotContexts contexts, GpuSettings settings, Slot slot, TensorArrays arrays, Resources resources) {
        this.settings = settings;
        this.arrays = arrays;
        this.resources = resources;
        context = contexts.acquire(slot, resources);
        pool = resources.add(new BufferPool(context, settings.maxMemoryBytes(), contexts.pools(slot)));
        runner = new ScheduleRunner(
                context,
                settings.diagnostics() ? ScheduleRunner.Mode.STEPWISE : ScheduleRunner.Mode.OVERLAPPED,
                traffic,
                resources);
        decoders = resources.add(new DecoderChain(context, settings.jpegBatch(), traffic));
        decodeThread = resources.add(new DecodeThread(decoders, settings.jpegBatch()));
    }

    /**
     * Opens an engine on one of this machine's GPUs.
     *
     * @throws BackendUnavailableException saying why there is none to use
     */
    public static Engine open(GpuSettings settings, Slot slot, TensorArrays arrays) {
        return open(SlotContexts.ofThisMachine(), settings, slot, arrays);
    }

    static Engine open(SlotContexts contexts, GpuSettings settings, Slot slot, TensorArrays arrays) {
        Lock turn = settings.diagnostics() ? contexts.turn() : null;
        if (turn != null) {
            turn.lock();
        }
        try {
            return new GuardedEngine(openMakingRoom(contexts, settings, slot, arrays), contexts.failures(), turn);
        } catch (FatalDeviceException e) {
            throw contexts.failures().report(e, null, List.of(), false);
        } catch (OutOfGpuMemoryException e) {
            throw new BackendUnavailableException(
                    "the GPU has no room for another slot's context: " + e.getMessage(), e);
        } catch (DriverException e) {
            throw new BackendUnavailableException("CUDA cannot be used: " + e.getMessage(), e);
        } finally {
            if (turn != null) {
                turn.unlock();
            }
        }
    }

    /** While a slot restarts, its neighbours' pools can grow into the room that its context had. */
    private static CudaEngine openMakingRoom(
            SlotContexts contexts, GpuSettings settings, Slot slot, TensorArrays arrays) {
        Supplier<CudaEngine> open = () -> {
            Resources resources = new Resources();
            return resources.orClose(() -> new CudaEngine(contexts, settings, slot, arrays, resources));
        };
        try {
            return open.get();
        } catch (OutOfGpuMemoryException first) {
            CudaEngine engine = contexts.pools(slot).claim(() -> {
                try {
                    return open.get();
                } catch (OutOfGpuMemoryException again) {
                    return null;
                }
            });
            if (engine == null) {
                throw first;
            }
            return engine;
        }
    }

    @Override
    public Backend backend() {
        return Backend.CUDA;
    }

    @Override
    public String device() {
        return context.deviceName();
    }

    @Override
    public boolean offer(Work work) {
        context.makeCurrent();
        try {
            return work.frame() instanceof RawFrame raw
                    ? startRaw(work, raw)
                    : startImage(work, (ImageFrame) work.frame());
        } catch (RejectedFrameException e) {
            return flights.add(new Refused(e.finding()));
        }
    }

    @Override
    public @Nullable Outcome poll() {
        context.makeCurrent();
        startDecoded();
        Flight oldest = flights.isEmpty() ? null : flights.get(0);
        boolean ready = oldest instanceof Refused
                || (oldest instanceof OnStreams running
                        && running.buffers.done().isComplete());
        return ready ? finishOldest() : null;
    }

    @Override
    public Outcome take() {
        context.makeCurrent();
        if (flights.get(0) instanceof AtDecoder waiting) {
            resultOf(waiting.decoding);
        }
        startDecoded();
        if (flights.get(0) instanceof OnStreams running) {
            running.buffers.done().await();
        }
        return finishOldest();
    }

    @Override
    public EngineStats stats() {
        BufferPool.Usage usage = pool.usage();
        return new EngineStats(
                traffic.up(),
                traffic.down(),
                decoders.fallbacks(),
                usage.pinnedBytes(),
                usage.deviceBytes(),
                usage.buffers(),
                usage.buffersInUse(),
                usage.allocations(),
                usage.uses());
    }

    @Override
    public void close() {
        if (!closed) {
            closed = true;
            flights.clear();
            try (resources) {
                context.makeCurrent();
            }
        }
    }

    /** The frames that hold buffers, oldest first. */
    List<FailureRecord.Suspect> suspects() {
        List<FailureRecord.Suspect> suspects = new ArrayList<>();
        for (Flight flight : flights) {
            if (flight instanceof AtDecoder waiting) {
                suspects.add(new FailureRecord.Suspect(waiting.work.source(), waiting.decoding.buffers()));
            } else if (flight instanceof OnStreams running) {
                suspects.add(new FailureRecord.Suspect(running.work.source(), running.buffers));
            }
        }
        return suspects;
    }

    /** The stage at which a lone frame stopped, in the diagnostic mode. */
    @Nullable
    String place() {
        return !flights.isEmpty() && flights.get(0) instanceof AtDecoder ? "the decoding" : runner.place();
    }

    private boolean startRaw(Work work, RawFrame frame) throws RejectedFrameException {
        if (flights.size() - imagesInFlight() >= settings.depth()) {
            return false;
        }
        long start = System.nanoTime();
        Raster raster = frame.raster();
        Schedule schedule = schedules.get(
                new Shape(raster, raster.sampling().isDeep(), work.tasks()),
                () -> Schedule.ofRaw(raster, work.tasks(), settings.chunkBytes()));
        FrameBuffers buffers = pool.acquire(BufferPool.Kind.RAW, schedule.hostBytes(), schedule.deviceBytes());
        if (buffers == null) {
            return false;
        }
        Map<String, Long> timings = new LinkedHashMap<>();
        flights.add(new OnStreams(work, buffers, schedule, null, timings));
        ByteBuffer host = buffers.host().bytes();
        schedule.writeTables(host, schedule.stagedSurface(raster));
        runner.run(schedule, buffers, step -> schedule.stage(step, frame, host), timings);
        timings.put("stage", Micros.since(start));
        return true;
    }

    private boolean startImage(Work work, ImageFrame frame) throws RejectedFrameException {
        // One batch is decoded while the next gathers.
        if (imagesInFlight() >= 2 * settings.jpegBatch()) {
            return false;
        }
        boolean deep = frame.file().isDeep();
        Schedule schedule =
                schedules.get(new Shape(null, deep, work.tasks()), () -> Schedule.ofDecoded(deep, work.tasks()));
        ImageRoom room = ImageRoom.of(frame.file(), schedule);
        FrameBuffers buffers = pool.acquire(BufferPool.Kind.IMAGE, room.hostBytes(), room.deviceBytes());
        if (buffers == null) {
            return false;
        }
        int filterBytes;
        try {
            // Here, where validation has just brought the file into the cache; the decoding thread is the busier.
            filterBytes = filter.prepare(room, buffers);
        } catch (CorruptImageException e) {
            pool.release(buffers);
            throw RejectedFrameException.corrupt(e);
        }
        Decoding decoding = new Decoding(frame, room, buffers, filterBytes, new CompletableFuture<>());
        flights.add(new AtDecoder(work, decoding, schedule));
        decodeThread.submit(decoding);
        return true;
    }

    private int imagesInFlight() {
        int count = 0;
        for (Flight flight : flights) {
            if (flight instanceof AtDecoder || (flight instanceof OnStreams running && running.decoder != null)) {
                count++;
            }
        }
        return count;
    }

    /** Puts each frame that the decoder has finished on the streams. */
    private void startDecoded() {
        for (int index = 0; index < flights.size(); index++) {
            if (flights.get(index) instanceof AtDecoder waiting
                    && waiting.decoding.result().isDone()) {
                FrameBuffers buffers = waiting.decoding.buffers();
                Decoding.Result result = resultOf(waiting.decoding);
                if (result instanceof Decoding.Decoded decoded) {
                    Map<String, Long> timings = new LinkedHashMap<>(Map.of("decode", decoded.micros()));
                    flights.set(
                            index, new OnStreams(waiting.work, buffers, waiting.schedule, decoded.decoder(), timings));
                    waiting.schedule.writeTables(buffers.host().bytes(), decoded.surface());
                    runner.run(waiting.schedule, buffers, step -> {}, timings);
                } else {
                    pool.release(buffers);
                    flights.set(index, new Refused(((Decoding.Corrupt) result).error()));
                }
            }
        }
    }

    /** Waits, and throws what the decoding thread met as itself: callers tell a lost device by its type. */
    private static Decoding.Result resultOf(Decoding decoding) {
        try {
            return decoding.result().join();
        } catch (CompletionException e) {
            if (e.getCause() instanceof Error error) {
                throw error;
            }
            throw e.getCause() instanceof RuntimeException cause ? cause : e;
        }
    }

    /** The oldest frame must be refused, or complete. */
    private Outcome finishOldest() {
        Flight oldest = flights.remove(0);
        if (oldest instanceof Refused refused) {
            return new Outcome.Rejected(refused.error);
        }
        OnStreams done = (OnStreams) oldest;
        long start = System.nanoTime();
        try {
            List<byte[]> tensors = arrays.take(done.work);
            done.schedule.collect(done.buffers.host().bytes(), tensors);
            done.timings.put("collect", Micros.since(start));
            return new Outcome.Converted(tensors, done.decoder, done.timings);
        } catch (OutOfMemoryError e) {
            return Outcome.noHeapFor(done.work, e);
        } finally {
            pool.release(done.buffers);
        }
    }
}
