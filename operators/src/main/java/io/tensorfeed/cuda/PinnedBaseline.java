package io.tensorfeed.cuda;

import io.tensorfeed.cuda.driver.Context;
import io.tensorfeed.cuda.driver.Resources;
import io.tensorfeed.engine.TensorArrays;
import io.tensorfeed.engine.Work;
import io.tensorfeed.layout.RawFrame;
import io.tensorfeed.layout.RejectedFrameException;
import io.tensorfeed.recipe.Recipe;
import io.tensorfeed.schemas.Frame;
import io.tensorfeed.settings.GpuSettings;
import io.tensorfeed.settings.Slot;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/**
 * For the benchmark, and no backend: the engine's own conveyor on frames that are in pinned memory already, with the
 * tensors left there. No core copies anything, so this shows what overlapping alone is worth.
 */
public final class PinnedBaseline implements AutoCloseable {
    private final Resources resources;
    private final Context context;
    private final Work work;
    private final Schedule schedule;
    private final List<Lane> lanes = new ArrayList<>();
    private final Traffic traffic = new Traffic();
    private final Conveyor conveyor;
    private final int depth;
    private long started;

    private PinnedBaseline(Work work, GpuSettings settings, boolean overlapped, long ringBytes, Resources resources) {
        this.resources = resources;
        this.work = work;
        depth = settings.depth();
        RawFrame frame = (RawFrame) work.frame();
        schedule = Schedule.ofRaw(frame.raster(), work.cuts(), overlapped ? settings.chunkBytes() : Integer.MAX_VALUE);
        context = SlotContexts.ofThisMachine().acquire(Slot.named("pinned"), resources);
        while (lanes.size() < depth || lanes.size() * schedule.hostBytes() < ringBytes) {
            Lane lane = resources.add(
                    Lane.allocate(context, lanes.size(), (int) schedule.hostBytes(), (int) schedule.deviceBytes()));
            schedule.writeTables(lane.host().bytes(), schedule.stagedSurface(frame.raster()));
            for (int step = 0; step < schedule.steps().size(); step++) {
                schedule.stage(step, frame, lane.host().bytes());
            }
            lanes.add(lane);
        }
        conveyor =
                new Conveyor(context, overlapped ? Conveyor.Mode.OVERLAPPED : Conveyor.Mode.SERIAL, traffic, resources);
    }

    /** Pins copies of a raw frame until they fill {@code ringBytes}. Serial work goes whole, on one stream. */
    public static PinnedBaseline open(
            Frame frame, Recipe recipe, GpuSettings settings, boolean overlapped, long ringBytes)
            throws RejectedFrameException {
        Work work = NaiveBaseline.workOf(frame, recipe);
        Resources resources = new Resources();
        return resources.orClose(() -> new PinnedBaseline(work, settings, overlapped, ringBytes, resources));
    }

    /** Queues the next frame, once fewer than the depth are in flight. */
    public void submit() {
        context.makeCurrent();
        if (started >= depth) {
            lane(started - depth).done().await();
        }
        conveyor.run(schedule, lane(started++), step -> {}, Map.of());
    }

    public void drain() {
        context.makeCurrent();
        if (started > 0) {
            lane(started - 1).done().await();
        }
    }

    /** The tensor of the last frame, after {@link #drain}. */
    public byte[] lastTensor() {
        List<byte[]> tensors = new TensorArrays().take(work);
        schedule.collect(lane(started - 1).host().bytes(), tensors);
        return tensors.get(0);
    }

    public long bytesUploaded() {
        return traffic.up();
    }

    public long bytesDownloaded() {
        return traffic.down();
    }

    @Override
    public void close() {
        try (resources) {
            context.makeCurrent();
        }
    }

    private Lane lane(long frame) {
        return lanes.get((int) (frame % lanes.size()));
    }
}
