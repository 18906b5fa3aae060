package io.tensorfeed.bench;

import io.tensorfeed.cuda.driver.Context;
import io.tensorfeed.cuda.driver.Resources;
import io.tensorfeed.cuda.memory.FrameBuffers;
import io.tensorfeed.cuda.schedule.Schedule;
import io.tensorfeed.cuda.schedule.ScheduleRunner;
import io.tensorfeed.cuda.schedule.Traffic;
import io.tensorfeed.engine.Surface;
import io.tensorfeed.engine.Work;
import io.tensorfeed.layout.RawFrame;
import io.tensorfeed.layout.RejectedFrameException;
import io.tensorfeed.output.TensorBuffers;
import io.tensorfeed.recipe.Recipe;
import io.tensorfeed.schemas.ByteSlice;
import io.tensorfeed.schemas.Frame;
import io.tensorfeed.settings.GpuSettings;
import io.tensorfeed.settings.Slot;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/**
 * Runs the engine's own GPU schedule on frames that are in pinned memory already, with the
 * tensors left there. No core copies anything, so this shows what overlapping alone is worth.
 */
final class PinnedBaseline implements AutoCloseable {
    private final Resources resources;
    private final Context context;
    private final Work work;
    private final Schedule schedule;
    private final List<FrameBuffers> pool = new ArrayList<>();
    private final Traffic traffic = new Traffic();
    private final ScheduleRunner runner;
    private final int depth;
    private long started;

    private PinnedBaseline(Work work, GpuSettings settings, boolean overlapped, long ringBytes, Resources resources) {
        this.resources = resources;
        this.work = work;
        depth = settings.depth();
        RawFrame frame = ((Surface.OnHost) work.surface()).frame();
        schedule = Schedule.ofRaw(frame.raster(), work.tasks(), overlapped ? settings.chunkBytes() : Integer.MAX_VALUE);
        context = NaiveBaseline.contextOf(Slot.named("pinned"), resources);
        while (pool.size() < depth || pool.size() * schedule.hostBytes() < ringBytes) {
            FrameBuffers buffers = resources.add(FrameBuffers.allocate(
                    context, pool.size(), (int) schedule.hostBytes(), (int) schedule.deviceBytes()));
            schedule.writeTables(buffers.host().bytes(), schedule.stagedSurface(frame.raster()));
            for (int step = 0; step < schedule.steps().size(); step++) {
                schedule.stage(step, frame, buffers.host().bytes());
            }
            pool.add(buffers);
        }
        runner = new ScheduleRunner(
                context, overlapped ? ScheduleRunner.Mode.OVERLAPPED : ScheduleRunner.Mode.SERIAL, traffic, resources);
    }

    /** Pins copies of a raw frame until they fill {@code ringBytes}. Serial work goes whole, on one stream. */
    static PinnedBaseline open(Frame frame, Recipe recipe, GpuSettings settings, boolean overlapped, long ringBytes)
            throws RejectedFrameException {
        Work work = NaiveBaseline.workOf(frame, recipe);
        Resources resources = new Resources();
        return resources.orClose(() -> new PinnedBaseline(work, settings, overlapped, ringBytes, resources));
    }

    /** Queues the next frame, once fewer than the depth are in flight. */
    void submit() {
        context.makeCurrent();
        if (started >= depth) {
            buffers(started - depth).done().await();
        }
        runner.run(schedule, buffers(started++), step -> {}, Map.of());
    }

    void drain() {
        context.makeCurrent();
        if (started > 0) {
            buffers(started - 1).done().await();
        }
    }

    /** The tensor of the last frame, after {@link #drain}. */
    byte[] lastTensor() {
        ByteSlice tensor =
                TensorBuffers.fresh().claim(work.tasks().get(0).plan()).buffer();
        schedule.collect(buffers(started - 1).host().bytes(), task -> tensor);
        return tensor.array();
    }

    long bytesUploaded() {
        return traffic.up();
    }

    long bytesDownloaded() {
        return traffic.down();
    }

    @Override
    public void close() {
        try (resources) {
            context.makeCurrent();
        }
    }

    private FrameBuffers buffers(long frame) {
        return pool.get((int) (frame % pool.size()));
    }
}
