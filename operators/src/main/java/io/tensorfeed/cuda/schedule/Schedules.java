package io.tensorfeed.cuda.schedule;

import io.tensorfeed.layout.Raster;
import io.tensorfeed.plan.BoundedCache;
import io.tensorfeed.plan.TensorTask;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Makes schedules, and keeps the recent ones. For one thread. */
public final class Schedules {
    private static final long CACHE_BYTES = 32 << 20;

    /** A raw frame's schedule depends on its raster; a decoded frame's only on its depth. */
    private record Shape(@Nullable Raster raster, boolean deep, List<TensorTask> tasks) {}

    private final BoundedCache<Shape, Schedule> cache = new BoundedCache<>(CACHE_BYTES, Schedule::heapBytes);
    private final int chunkBytes;

    public Schedules(int chunkBytes) {
        this.chunkBytes = chunkBytes;
    }

    public Schedule ofRaw(Raster raster, List<TensorTask> tasks) {
        return cache.get(
                new Shape(raster, raster.sampling().isDeep(), tasks), () -> Schedule.ofRaw(raster, tasks, chunkBytes));
    }

    public Schedule ofDecoded(boolean deep, List<TensorTask> tasks) {
        return cache.get(new Shape(null, deep, tasks), () -> Schedule.ofDecoded(deep, tasks));
    }
}
