package io.tensorfeed.cuda;

import io.tensorfeed.cuda.driver.Context;
import io.tensorfeed.cuda.driver.Event;
import io.tensorfeed.cuda.driver.HelperThread;
import io.tensorfeed.cuda.driver.Resources;
import io.tensorfeed.cuda.finish.DeviceFinishing;
import io.tensorfeed.cuda.jpeg.DeviceImageDecoder;
import io.tensorfeed.cuda.memory.BufferPool;
import io.tensorfeed.cuda.memory.FrameBuffers;
import io.tensorfeed.cuda.schedule.Schedule;
import io.tensorfeed.cuda.schedule.ScheduleRunner;
import io.tensorfeed.cuda.schedule.Schedules;
import io.tensorfeed.cuda.schedule.SharedStaging;
import io.tensorfeed.cuda.schedule.SurfaceLayout;
import io.tensorfeed.cuda.schedule.Traffic;
import io.tensorfeed.cuda.video.DecodingDevice;
import io.tensorfeed.engine.BackendUnavailableException;
import io.tensorfeed.engine.Conversion;
import io.tensorfeed.engine.Engine;
import io.tensorfeed.engine.EngineStats;
import io.tensorfeed.engine.ImageDecoder;
import io.tensorfeed.engine.Micros;
import io.tensorfeed.engine.Surface;
import io.tensorfeed.engine.Work;
import io.tensorfeed.finish.FinishingDevice;
import io.tensorfeed.layout.RawFrame;
import io.tensorfeed.layout.RejectedFrameException;
import io.tensorfeed.plan.TensorTask;
import io.tensorfeed.schemas.ByteSlice;
import io.tensorfeed.settings.Backend;
import io.tensorfeed.settings.GpuSettings;
import io.tensorfeed.settings.Slot;
import io.tensorfeed.video.VideoDevice;
import io.tensorfeed.video.VideoPicture;
import java.nio.ByteBuffer;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/** Converts on a GPU, in its slot's context, which it makes current on whichever thread calls. */
public final class CudaEngine implements Engine {
    /** Two batches of a model's usual size, so that one gathers while the other runs. */
    private static final int MOST_KEPT = 32;

    private final GpuSettings settings;
    private final Resources resources;
    private final Context context;
    private final Traffic traffic = new Traffic();
    private final Schedules schedules;
    private final BufferPool pool;
    private final ScheduleRunner runner;
    private final CompletionThread completions;
    private final DeviceImageDecoder images;
    private final DecodingDevice video;
    private final HelperThread stager;
    private final DeviceFinishing finishing;
    private final DeviceGuard guard;

    /** Closing goes backwards: the other threads stop and the streams finish before any buffer is freed. */
    CudaEngine(SlotContexts contexts, GpuSettings settings, Slot slot, Resources resources) {
        this.settings = settings;
        this.resources = resources;
        schedules = new Schedules(settings);
        context = contexts.acquire(slot, settings.context(), resources);
        pool = resources.add(new BufferPool(context, settings.maxMemoryBytes(), contexts.pools(slot)));
        runner = new ScheduleRunner(
                context,
                settings.diagnostics() ? ScheduleRunner.Mode.STEPWISE : ScheduleRunner.Mode.OVERLAPPED,
                traffic,
                resources);
        resources.add(context::makeCurrent);
        completions = new CompletionThread(context, resources);
        video = new DecodingDevice(context, contexts.ordinalOf(slot), resources);
        images = new DeviceImageDecoder(context.shared(), pool, schedules, settings.jpegBatch(), traffic, resources);
        stager = resources.add(new HelperThread("tensorfeed-stager"));
        finishing = new DeviceFinishing(context.shared(), contexts.ordinalOf(slot), traffic, resources);
        guard = new DeviceGuard(
                context, pool, runner, contexts.failures(), settings.diagnostics() ? contexts.turn() : null);
    }

    /**
     * Opens an engine on one of this machine's GPUs.
     *
     * @throws BackendUnavailableException saying why there is none to use
     */
    public static Engine open(GpuSettings settings, Slot slot) {
        return CudaStart.open(SlotContexts.ofThisMachine(), settings, slot);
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
    public ImageDecoder images() {
        return (image, work) -> guard.call(() -> {
            ImageDecoder.Decoding decoding = isTakenByDiagnosis() ? null : images.start(image, work);
            return decoding == null ? null : guard.watch(decoding);
        });
    }

    @Override
    public @Nullable Conversion start(Surface surface, Work work) throws RejectedFrameException {
        return guard.call(() -> {
            if (surface instanceof DeviceImageDecoder.DecodedImageBuffers image) {
                return startDecoded(image);
            }
            BufferPool.Kind kind = kindOf(work);
            if (pool.inUse(kind) >= (kind == BufferPool.Kind.KEPT ? MOST_KEPT : settings.depth())
                    || isTakenByDiagnosis()) {
                return null;
            }
            return surface instanceof Surface.OnDevice video
                    ? startPicture(video.picture(), work)
                    : startRaw(((Surface.OnHost) surface).frame(), work);
        });
    }

    @Override
    public VideoDevice videoDevice() {
        return video;
    }

    @Override
    public void requireAlive() {
        guard.run(video::requireAlive);
    }

    @Override
    public boolean isWaitingForMemory() {
        return pool.isWaiting();
    }

    @Override
    public EngineStats stats() {
        BufferPool.Usage usage = pool.usage();
        return new EngineStats(
                traffic.up(),
                traffic.down(),
                images.fallbacks(),
                usage.pinnedBytes(),
                usage.deviceBytes(),
                usage.buffers(),
                usage.buffersInUse(),
                usage.allocations(),
                usage.uses());
    }

    @Override
    public void close() {
        guard.close(resources);
    }

    /** Finishes this engine's tensors on its device. */
    public FinishingDevice finishing() {
        return finishing;
    }

    private static BufferPool.Kind kindOf(Work work) {
        return work.tasks().stream().anyMatch(TensorTask::onDevice) ? BufferPool.Kind.KEPT : BufferPool.Kind.RAW;
    }

    /** The diagnostic mode takes one frame at a time, so that a failure has one suspect. */
    private boolean isTakenByDiagnosis() {
        return settings.diagnostics() && pool.usage().buffersInUse() > 0;
    }

    private @Nullable Conversion startRaw(RawFrame frame, Work work) throws RejectedFrameException {
        long start = System.nanoTime();
        Schedule schedule = schedules.ofRaw(frame.raster(), work.tasks());
        FrameBuffers buffers = pool.acquire(kindOf(work), schedule.hostBytes(), schedule.deviceBytes());
        if (buffers == null) {
            return null;
        }
        buffers.serve(work.source());
        ByteBuffer host = buffers.host().bytes();
        OnStreams running = new OnStreams(schedule, buffers);
        running.start(schedule.stagedSurface(frame.raster()), null, new SharedStaging(schedule, frame, host, stager));
        running.timings.put("stage", Micros.since(start));
        return running;
    }

    /** The kernels read the picture where the decoder left it. */
    private @Nullable Conversion startPicture(VideoPicture picture, Work work) throws RejectedFrameException {
        Schedule schedule = schedules.ofDecoded(picture.raster().sampling().isDeep(), work.tasks());
        FrameBuffers buffers = pool.acquire(kindOf(work), schedule.hostBytes(), schedule.deviceBytes());
        if (buffers == null) {
            return null;
        }
        buffers.serve(work.source());
        OnStreams running = new OnStreams(schedule, buffers);
        running.start(DecodingDevice.layoutOf(picture, buffers.device()), video.picturesSoFar(), step -> {});
        return running;
    }

    private Conversion startDecoded(DeviceImageDecoder.DecodedImageBuffers image) {
        OnStreams running = new OnStreams(image.schedule(), image.buffers());
        running.start(image.layout(), null, step -> {});
        return running;
    }

    /** A frame whose copies and launches are queued. */
    private final class OnStreams implements Conversion {
        private final Schedule schedule;
        private final FrameBuffers buffers;
        private final Map<String, Long> timings = new LinkedHashMap<>();

        OnStreams(Schedule schedule, FrameBuffers buffers) {
            this.schedule = schedule;
            this.buffers = buffers;
        }

        void start(SurfaceLayout layout, @Nullable Event after, ScheduleRunner.Stager stager) {
            schedule.writeTables(buffers.host().bytes(), layout);
            runner.run(schedule, buffers, after, stager, timings);
        }

        @Override
        public boolean isDone() {
            return guard.holds(buffers.done()::isComplete);
        }

        @Override
        public void await() {
            guard.run(buffers.done()::await);
        }

        @Override
        public void whenDone(Runnable wake) {
            guard.run(() -> completions.after(buffers.done(), wake));
        }

        @Override
        public Map<String, Long> finish(IntFunction<ByteSlice> tensors) {
            long start = System.nanoTime();
            schedule.collect(buffers.host().bytes(), tensors);
            timings.put("collect", Micros.since(start));
            return timings;
        }

        @Override
        public long addressOf(int task) {
            return buffers.device().address() + schedule.offsetOf(task);
        }

        @Override
        public void release() {
            pool.release(buffers);
        }
    }
}
