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
import io.tensorfeed.output.TensorBuffers;
import io.tensorfeed.recipe.Dtype;
import io.tensorfeed.recipe.Recipe;
import io.tensorfeed.schemas.ByteSlice;
import io.tensorfeed.settings.GpuSettings;
import io.tensorfeed.settings.Slot;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/**
 * Runs the engine's own GPU schedule on frames that are in pinned memory already, with the
 * tensors left there. No core copies anything, so this shows what overlapping alone is worth.
 */
final class PinnedBaseline implements Worker {
    /** A conversion that reads every row of a 1080p frame, and makes a tensor with no padding. */
    private static final Recipe WHOLE_FRAME =
            Recipe.builder("whole").size(640, 640).dtype(Dtype.FLOAT16).build();

    private static final long RING_BYTES = 400L << 20;

    private final Context context;
    private final Work work;
    private final Schedule schedule;
    private final List<FrameBuffers> pool = new ArrayList<>();
    private final Traffic traffic = new Traffic();
    private final ScheduleRunner runner;
    private final int depth;
    private long started;

    private PinnedBaseline(Work work, GpuSettings settings, boolean overlapped, Resources owner) {
        this.work = work;
        depth = settings.depth();
        RawFrame frame = ((Surface.OnHost) work.surface()).frame();
        schedule = Schedule.ofRaw(frame.raster(), work.tasks(), overlapped ? settings.chunkBytes() : Integer.MAX_VALUE);
        context = NaiveBaseline.contextOf(Slot.named("pinned"), owner);
        while (pool.size() < depth || pool.size() * schedule.hostBytes() < RING_BYTES) {
            FrameBuffers buffers = owner.add(FrameBuffers.allocate(
                    context, pool.size(), (int) schedule.hostBytes(), (int) schedule.deviceBytes()));
            schedule.writeTables(buffers.host().bytes(), schedule.stagedSurface(frame.raster()));
            for (int step = 0; step < schedule.steps().size(); step++) {
                schedule.stage(step, 0, 1, frame, buffers.host().bytes());
            }
            pool.add(buffers);
        }
        runner = new ScheduleRunner(
                context, overlapped ? ScheduleRunner.Mode.OVERLAPPED : ScheduleRunner.Mode.SERIAL, traffic, owner);
        owner.add(context::makeCurrent);
    }

    /** Its workers check one tensor as they open. Serial work goes whole, on one stream. */
    static Worker.Factory factory(WorkloadData inputs, GpuSettings settings, boolean overlapped) {
        return (thread, done, owner) -> {
            Work work = NaiveBaseline.workOf(inputs.frame("camera", 0).build(), WHOLE_FRAME);
            PinnedBaseline pinned = new PinnedBaseline(work, settings, overlapped, owner);
            pinned.submit(inputs.pictures().get(0));
            pinned.drain();
            Contender.requireWithin(inputs.madeBy(WHOLE_FRAME).levelsOff(0, pinned.lastTensor()), 0);
            return pinned;
        };
    }

    /** Queues the next pinned frame in place of the record, once fewer than the depth are in flight. */
    @Override
    public void submit(byte[] record) {
        context.makeCurrent();
        if (started >= depth) {
            buffers(started - depth).done().await();
        }
        runner.run(schedule, buffers(started++), null, step -> {}, Map.of());
    }

    @Override
    public void drain() {
        context.makeCurrent();
        for (long frame = Math.max(0, started - depth); frame < started; frame++) {
            buffers(frame).done().await();
        }
    }

    /** The tensor of the last frame, after {@link #drain}. */
    private ByteSlice lastTensor() {
        ByteSlice tensor =
                TensorBuffers.fresh().claim(work.tasks().get(0).plan()).buffer();
        schedule.collect(buffers(started - 1).host().bytes(), task -> tensor);
        return tensor;
    }

    @Override
    public Totals totals() {
        return new Totals((double) traffic.up(), (double) traffic.down(), 0);
    }

    private FrameBuffers buffers(long frame) {
        return pool.get((int) (frame % pool.size()));
    }
}
