package io.tensorfeed.cuda;

import io.tensorfeed.cuda.driver.Context;
import io.tensorfeed.cuda.driver.OutOfGpuMemoryException;
import io.tensorfeed.cuda.driver.Resource;
import io.tensorfeed.cuda.driver.Resources;
import io.tensorfeed.layout.RejectedFrameException;
import io.tensorfeed.schemas.FindingCode;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.Iterator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Keeps lanes for use again. They grow to fit the frames that come, and together stay within the cap. */
final class LanePool implements Resource {
    private final Context context;
    private final long cap;

    /** The newest first: it is the likeliest to be in the processor's cache. */
    private final Deque<Lane> idle = new ArrayDeque<>();

    private final List<Lane> all = new ArrayList<>();

    LanePool(Context context, long cap) {
        this.context = context;
        this.cap = cap;
    }

    /**
     * Returns a lane of at least these sizes, or null if a busy one must come back first.
     *
     * @throws RejectedFrameException if no amount of waiting would make room
     */
    @Nullable
    Lane acquire(long hostBytes, long deviceBytes) throws RejectedFrameException {
        RejectedFrameException.requireWithin(
                Math.max(hostBytes, deviceBytes), cap, "bytes of GPU buffers", "gpu.maxMemoryBytes");
        for (Iterator<Lane> lanes = idle.iterator(); lanes.hasNext(); ) {
            Lane lane = lanes.next();
            if (lane.hostBytes() >= hostBytes && lane.device().size() >= deviceBytes) {
                lanes.remove();
                return lane;
            }
        }
        // Some slack, and no less than the lane that is replaced, so that varying sizes soon stop allocating.
        long roomyHost = hostBytes + hostBytes / 4;
        long roomyDevice = deviceBytes + deviceBytes / 4;
        if (!idle.isEmpty()) {
            roomyHost = Math.max(roomyHost, idle.getLast().hostBytes());
            roomyDevice = Math.max(roomyDevice, idle.getLast().device().size());
            free(idle.removeLast());
        }
        Lane lane = tryAllocate(roomyHost, roomyDevice);
        if (lane == null) {
            while (!idle.isEmpty()) {
                free(idle.removeLast());
            }
            lane = tryAllocate(hostBytes, deviceBytes);
        }
        if (lane == null && all.isEmpty()) {
            throw new RejectedFrameException(
                    FindingCode.TOO_LARGE,
                    "the frame needs " + deviceBytes + " bytes on the GPU and " + hostBytes
                            + " pinned, and the driver has no such room; run fewer slots or other programs on this GPU");
        }
        return lane;
    }

    /** No work that uses the lane may be pending. */
    void release(Lane lane) {
        idle.addFirst(lane);
    }

    /** Frees busy lanes too: no work may be pending. */
    @Override
    public void close() {
        Resources resources = new Resources();
        all.forEach(lane -> resources.add(lane.resources()));
        all.clear();
        idle.clear();
        resources.close();
    }

    private @Nullable Lane tryAllocate(long hostBytes, long deviceBytes) {
        if (hostBytes + all.stream().mapToLong(Lane::hostBytes).sum() > cap
                || deviceBytes
                                + all.stream()
                                        .mapToLong(lane -> lane.device().size())
                                        .sum()
                        > cap) {
            return null;
        }
        try {
            Lane lane = Lane.allocate(context, (int) hostBytes, (int) deviceBytes);
            all.add(lane);
            return lane;
        } catch (OutOfGpuMemoryException e) {
            return null;
        }
    }

    private void free(Lane lane) {
        all.remove(lane);
        lane.resources().close();
    }
}
