package io.tensorfeed.cuda.memory;

import io.tensorfeed.cuda.driver.Context;
import io.tensorfeed.cuda.driver.OutOfGpuMemoryException;
import io.tensorfeed.cuda.driver.Resource;
import io.tensorfeed.cuda.driver.Resources;
import io.tensorfeed.engine.EngineStats;
import io.tensorfeed.layout.RejectedFrameException;
import io.tensorfeed.schemas.FindingCode;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Collections;
import java.util.Comparator;
import java.util.Deque;
import java.util.EnumMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CancellationException;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Keeps buffer sets for use again. They grow to fit the frames that come, and together stay within the cap.
 *
 * <p>A buffer set serves one kind of frame for good. Raw frames are few in flight and large in pinned memory, images many and
 * large on the device; buffer sets that served both would creep up to the most of each.
 *
 * <p>One thread acquires and releases. Another pool's may call {@link #giveWay}.
 */
public final class BufferPool implements Resource {
    /** What a buffer set is for. */
    public enum Kind {
        RAW,
        IMAGE,
        /** As {@link #RAW}, with tensors that wait on the device for a model or an encoder. */
        KEPT
    }

    /** The pool's part of {@link EngineStats}. */
    public record Usage(
            long pinnedBytes, long deviceBytes, int buffers, int buffersInUse, long allocations, long uses) {}

    private static final Logger LOG = LoggerFactory.getLogger(BufferPool.class);

    /** A buffer set that has sat out this many frames yields its room to the other kind. */
    public static final int STALE_AFTER = 2048;

    private static final long PAUSE_MILLIS = 100;

    /** What fills the GPU may be the slot's own models and decoders, which only a restart frees. */
    private static final Duration PATIENCE = Duration.ofSeconds(30);

    private final Context context;
    private final PoolGroup neighbours;
    private final long cap;
    private final Duration patience;
    private final Allocations allocations;
    private final Map<Kind, RecentPeak> hostPeaks = new EnumMap<>(Kind.class);
    private final Map<Kind, RecentPeak> devicePeaks = new EnumMap<>(Kind.class);

    /** The newest first: it is the likeliest to be in the processor's cache. */
    private final Deque<FrameBuffers> idle = new ArrayDeque<>();

    /** Metric reporters read it on threads of their own. */
    private volatile Usage usage = new Usage(0, 0, 0, 0, 0, 0);

    private volatile boolean waiting;
    private long uses;

    public BufferPool(Context context, long cap, PoolGroup neighbours) {
        this(context, cap, neighbours, PATIENCE);
    }

    public BufferPool(Context context, long cap, PoolGroup neighbours, Duration patience) {
        this.patience = patience;
        this.context = context;
        this.cap = cap;
        this.neighbours = neighbours;
        allocations = new Allocations(context, cap);
        neighbours.add(this);
    }

    /**
     * Returns a buffer set of at least these sizes, or null if a busy one must come back first. While something else fills
     * the GPU, it waits for a while.
     *
     * @throws RejectedFrameException if no amount of waiting would make room
     * @throws OutOfGpuMemoryException if the wait was in vain, so that the task restarts and replays the frame
     */
    public @Nullable FrameBuffers acquire(Kind kind, long hostBytes, long deviceBytes) throws RejectedFrameException {
        RejectedFrameException.requireWithin(
                Math.max(hostBytes, deviceBytes), cap, "bytes of GPU buffers", "gpu.maxMemoryBytes");
        FrameBuffers buffers = find(kind, hostBytes, deviceBytes);
        if (buffers != null || usage.buffersInUse() > 0) {
            return buffers;
        }
        Supplier<@Nullable FrameBuffers> attempt = () -> {
            context.makeCurrent();
            return find(kind, hostBytes, deviceBytes);
        };
        buffers = neighbours.claim(attempt);
        if (buffers != null) {
            return buffers;
        }
        // Or the next frames would get buffer sets as large as the GPU allows, and so too few.
        hostPeaks.remove(kind);
        devicePeaks.remove(kind);
        long total = context.totalBytes();
        // The rest is for the contexts, the decoders and the models.
        if (deviceBytes > total - total / 4) {
            throw new RejectedFrameException(
                    FindingCode.TOO_LARGE,
                    "the frame needs " + deviceBytes + " bytes on a GPU that has " + total
                            + " in all; use smaller frames and tensors, or a larger GPU");
        }
        return awaitRoom(attempt, deviceBytes);
    }

    /** Whether a frame waits for memory that no pool holds. Any thread may ask. */
    public boolean isWaiting() {
        return waiting;
    }

    private FrameBuffers awaitRoom(Supplier<@Nullable FrameBuffers> attempt, long deviceBytes) {
        waiting = true;
        try {
            LOG.warn("A frame waits for {} bytes on {}: {}", deviceBytes, context.deviceName(), allocations.shortage());
            long deadline = System.nanoTime() + patience.toNanos();
            while (System.nanoTime() - deadline < 0) {
                Thread.sleep(PAUSE_MILLIS);
                FrameBuffers buffers = neighbours.claim(attempt);
                if (buffers != null) {
                    LOG.info("{} has room again", context.deviceName());
                    return buffers;
                }
            }
            throw new OutOfGpuMemoryException("a frame has waited " + patience.toSeconds() + " s for " + deviceBytes
                    + " bytes on " + context.deviceName() + " (" + allocations.shortage()
                    + "); free the GPU of other programs, run fewer slots or models, or lower gpu.maxMemoryBytes");
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new CancellationException("interrupted while waiting for GPU memory");
        } finally {
            waiting = false;
        }
    }

    /** No work that uses the buffer set may be pending. */
    public synchronized void release(FrameBuffers buffers) {
        idle.addFirst(buffers);
        publish();
    }

    /** Frees the idle buffer sets, and returns whether any are left. It may leave another context current. */
    synchronized boolean giveWay() {
        if (!idle.isEmpty()) {
            context.shared().makeCurrent();
            while (!idle.isEmpty()) {
                allocations.free(idle.remove());
            }
            publish();
        }
        return !allocations.all().isEmpty();
    }

    /** The buffers that frames hold, the oldest frame's first. */
    public synchronized List<FrameBuffers> inUse() {
        return allocations.all().keySet().stream()
                .filter(buffers -> !idle.contains(buffers))
                .sorted(Comparator.comparingLong(FrameBuffers::lastUse))
                .toList();
    }

    /** How many frames of a kind hold buffers. */
    public synchronized int inUse(Kind kind) {
        return Collections.frequency(allocations.all().values(), kind)
                - (int) idle.stream()
                        .filter(buffers -> allocations.all().get(buffers) == kind)
                        .count();
    }

    public Usage usage() {
        return usage;
    }

    /** Frees busy buffer sets too: no work may be pending. */
    @Override
    public synchronized void close() {
        Resources resources = new Resources();
        // Closed last, so that a slot that claims waits for the memory.
        resources.add(() -> neighbours.remove(this));
        resources.add(this::publish);
        resources.add(allocations);
        idle.clear();
        resources.close();
    }

    private synchronized @Nullable FrameBuffers find(Kind kind, long hostBytes, long deviceBytes) {
        if (neighbours.isClaimed()) {
            return null;
        }

        // New buffer sets fit the largest recent frame, so that varying sizes soon stop allocating.
        long roomyHost =
                hostPeaks.computeIfAbsent(kind, unused -> new RecentPeak()).roomAfter(hostBytes);
        long roomyDevice =
                devicePeaks.computeIfAbsent(kind, unused -> new RecentPeak()).roomAfter(deviceBytes);
        FrameBuffers buffers = takeIdle(each -> allocations.all().get(each) == kind
                && each.hostBytes() >= hostBytes
                && each.device().size() >= deviceBytes);
        if (buffers == null) {
            buffers = grow(kind, roomyHost, roomyDevice);
        }
        if (allocations.all().isEmpty()) {
            buffers = allocations.tryAllocate(kind, hostBytes, deviceBytes);
        }
        if (buffers != null) {
            buffers.nextGeneration(++uses);
        }
        publish();
        return buffers;
    }

    /** A buffer set that has proved too small makes way for the new one, and more do if there is no room. */
    private @Nullable FrameBuffers grow(Kind kind, long hostBytes, long deviceBytes) {
        Predicate<FrameBuffers> own = each -> allocations.all().get(each) == kind;
        freeIdle(own);
        FrameBuffers buffers = allocations.tryAllocate(kind, hostBytes, deviceBytes);
        // The other kind keeps what it uses, unless this one has nothing, or they would pass it back and forth for
        // ever.
        Predicate<FrameBuffers> spare = each ->
                uses - each.lastUse() > STALE_AFTER || !allocations.all().containsValue(kind);
        while (buffers == null && (freeIdle(own) || freeIdle(spare))) {
            buffers = allocations.tryAllocate(kind, hostBytes, deviceBytes);
        }
        return buffers;
    }

    private @Nullable FrameBuffers takeIdle(Predicate<FrameBuffers> wanted) {
        for (Iterator<FrameBuffers> each = idle.iterator(); each.hasNext(); ) {
            FrameBuffers buffers = each.next();
            if (wanted.test(buffers)) {
                each.remove();
                return buffers;
            }
        }
        return null;
    }

    private boolean freeIdle(Predicate<FrameBuffers> wanted) {
        FrameBuffers buffers = takeIdle(wanted);
        if (buffers != null) {
            allocations.free(buffers);
        }
        return buffers != null;
    }

    private void publish() {
        usage = allocations.usage(idle.size(), uses);
    }
}
