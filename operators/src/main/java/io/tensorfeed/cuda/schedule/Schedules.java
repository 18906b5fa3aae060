package io.tensorfeed.cuda.schedule;

import io.tensorfeed.layout.Raster;
import io.tensorfeed.plan.BoundedCache;
import io.tensorfeed.plan.TensorTask;
import io.tensorfeed.settings.GpuSettings;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Makes schedules, and keeps the recent ones. For one thread. */
public final class Schedules {
    private static final long CACHE_BYTES = 32 << 20;

    /** A smaller frame would gain less from a second chunk than the calls for it cost. */
    private static final int LEAST_HALVED_BYTES = 1 << 20;

    /** A raw frame's schedule depends on its raster; a decoded frame's only on its depth. */
    private record Shape(@Nullable Raster raster, boolean deep, List<TensorTask> tasks) {}

    private final BoundedCache<Shape, Schedule> cache = new BoundedCache<>(CACHE_BYTES, Schedule::heapBytes);
    private final GpuSettings settings;

    public Schedules(GpuSettings settings) {
        this.settings = settings;
    }

    public Schedule ofRaw(Raster raster, List<TensorTask> tasks) {
        return cache.get(new Shape(raster, raster.sampling().isDeep(), tasks), () -> makeRaw(raster, tasks));
    }

    public Schedule ofDecoded(boolean deep, List<TensorTask> tasks) {
        return cache.get(new Shape(null, deep, tasks), () -> Schedule.ofDecoded(deep, tasks));
    }

    /** At a depth of one no other frame keeps the GPU busy, so a frame's first half does while its second is copied. */
    private Schedule makeRaw(Raster raster, List<TensorTask> tasks) {
        Schedule usual = Schedule.ofRaw(raster, tasks, settings.chunkBytes());
        return settings.depth() == 1 && usual.steps().size() == 1 && usual.stagedBytes() >= LEAST_HALVED_BYTES
                ? Schedule.ofRaw(raster, tasks, (int) (usual.stagedBytes() / 2))
                : usual;
    }
}
