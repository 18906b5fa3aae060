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

    private String shortage = "";

    /** Metric reporters read it on threads of their own. */
    private volatile Usage usage = new Usage(0, 0, 0, 0, 0, 0);

    private long allocations;
    private long uses;
    private long heldHost;
    private long heldDevice;

    /** The pool's part of {@link EngineStats}. */
    record Usage(long pinnedBytes, long deviceBytes, int buffers, int buffersInUse, long allocations, long uses) {}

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
        try {
            Lane lane = find(hostBytes, deviceBytes);
            if (lane != null) {
                lane.nextGeneration();
                uses++;
            }
            return lane;
        } finally {
            publish();
        }
    }

    Usage usage() {
        return usage;
    }

    private @Nullable Lane find(long hostBytes, long deviceBytes) throws RejectedFrameException {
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
                            + " pinned, and the driver has no such room: " + shortage);
        }
        return lane;
    }

    /** No work that uses the lane may be pending. */
    void release(Lane lane) {
        idle.addFirst(lane);
        publish();
    }

    /** Frees busy lanes too: no work may be pending. */
    @Override
    public void close() {
        Resources resources = new Resources();
        all.forEach(resources::add);
        all.clear();
        idle.clear();
        heldHost = 0;
        heldDevice = 0;
        publish();
        resources.close();
    }

    private void publish() {
        usage = new Usage(heldHost, heldDevice, all.size(), all.size() - idle.size(), allocations, uses);
    }

    private @Nullable Lane tryAllocate(long hostBytes, long deviceBytes) {
        if (hostBytes + heldHost > cap || deviceBytes + heldDevice > cap) {
            return null;
        }
        try {
            Lane lane = Lane.allocate(context, allocations + 1, (int) hostBytes, (int) deviceBytes);
            all.add(lane);
            allocations++;
            heldHost += hostBytes;
            heldDevice += deviceBytes;
            return lane;
        } catch (OutOfGpuMemoryException e) {
            shortage = String.valueOf(e.getMessage());
            return null;
        }
    }

    private void free(Lane lane) {
        all.remove(lane);
        heldHost -= lane.hostBytes();
        heldDevice -= lane.device().size();
        lane.close();
    }
}
