package io.tensorfeed.video;

import io.tensorfeed.layout.RejectedFrameException;
import io.tensorfeed.settings.VideoSettings;
import io.tensorfeed.video.bitstream.CodedPicture.Setup;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.Iterator;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * The decoders of the streams that share a device, or that have none. Each is made on the thread that needs it.
 * Thread-safe. Close the streams before the pool.
 */
public final class DecoderPool implements AutoCloseable {
    /** Of those that no stream shares. Few, because another pool cannot have their part of the budget. */
    private static final int MOST_IDLE = 4;

    /** A decoder that counts against the budget until it is discarded. */
    record Lease(VideoDecoder decoder, VideoDecoderKind kind, Setup openedFor, DecoderBudget.Share share) {
        Purpose purpose() {
            return new Purpose(openedFor, kind);
        }
    }

    /** A decoder is reused only for the same parameter sets, so that no stream can meet another's. */
    record Purpose(Setup setup, VideoDecoderKind kind) {}

    private final VideoSettings settings;
    private final VideoDecoder.Factory factory;
    private final DecoderBudget budget;
    private final Deque<Lease> idle = new ArrayDeque<>();

    /** How many streams take turns with the decoders of each purpose. Guarded by {@link #idle}. */
    private final Map<Purpose, Integer> sharers = new HashMap<>();

    private final Map<VideoDecoderKind, Integer> open = new ConcurrentHashMap<>();
    private final AtomicLong bytes = new AtomicLong();
    private final AtomicLong fallbacks = new AtomicLong();
    private boolean closed;

    /** The pool closes the factory. */
    public DecoderPool(VideoSettings settings, VideoDecoder.Factory factory) {
        this(settings, factory, DecoderBudget.PROCESS);
    }

    DecoderPool(VideoSettings settings, VideoDecoder.Factory factory, DecoderBudget budget) {
        this.settings = settings;
        this.factory = factory;
        this.budget = budget;
    }

    /** This pool's decoders of one kind, with those that wait to be reused. */
    public int openDecoders(VideoDecoderKind kind) {
        return open.getOrDefault(kind, 0);
    }

    /** The estimated memory of this pool's decoders. */
    public long decoderBytes() {
        return bytes.get();
    }

    /** How often a stream has gone to software although the pool has a device. */
    public long fallbacks() {
        return fallbacks.get();
    }

    @Override
    public void close() {
        synchronized (idle) {
            closed = true;
            sharers.clear();
        }
        discardIdle();
        factory.close();
    }

    VideoSettings settings() {
        return settings;
    }

    void requireUsable() throws RejectedFrameException {
        factory.requireUsable();
    }

    boolean hasDevice() {
        return factory.gpu().isPresent();
    }

    void countFallback() {
        fallbacks.incrementAndGet();
    }

    Lease take(Setup setup, VideoDecoderKind kind) throws DecoderFailure {
        Lease reused = takeIdle(new Purpose(setup, kind));
        if (reused != null) {
            return reused;
        }
        DecoderBudget.Share share = DecoderBudget.Share.of(
                setup.format(), kind == VideoDecoderKind.NVDEC ? factory.gpu().orElseThrow() : null);
        reserve(share);
        VideoDecoder decoder = null;
        try {
            decoder = factory.open(setup.format(), kind);
        } finally {
            if (decoder == null) {
                budget.release(share);
            }
        }
        open.merge(kind, 1, Integer::sum);
        bytes.addAndGet(share.bytes());
        return new Lease(decoder, kind, setup, share);
    }

    /** Takes back a decoder that has been drained. */
    void giveBack(Lease lease) {
        Lease surplus = lease;
        synchronized (idle) {
            if (!closed) {
                idle.addLast(lease);
                surplus = idle.stream().filter(this::isSpare).count() > MOST_IDLE ? takeIdle(this::isSpare) : null;
            }
        }
        if (surplus != null) {
            discard(surplus);
        }
    }

    /** Keeps the idle decoders of a purpose for a stream that will want one again, until it calls {@link #unshare}. */
    void share(Purpose purpose) {
        synchronized (idle) {
            sharers.merge(purpose, 1, Integer::sum);
        }
    }

    void unshare(Purpose purpose) {
        synchronized (idle) {
            sharers.computeIfPresent(purpose, (unused, count) -> count == 1 ? null : count - 1);
        }
    }

    @Nullable
    Lease takeIdle(Purpose purpose) {
        return takeIdle(lease -> lease.purpose().equals(purpose));
    }

    void discard(Lease lease) {
        lease.decoder.close();
        open.merge(lease.kind, -1, Integer::sum);
        bytes.addAndGet(-lease.share.bytes());
        budget.release(lease.share);
    }

    /** Closes the idle decoders that no stream shares. Call it from time to time, so that they do not wait for ever. */
    public void discardIdle() {
        for (Lease lease = takeIdle(this::isSpare); lease != null; lease = takeIdle(this::isSpare)) {
            discard(lease);
        }
    }

    private void reserve(DecoderBudget.Share share) throws DecoderFailure {
        String refusal = budget.reserve(share, settings);
        if (refusal != null) {
            discardIdle();
            refusal = budget.reserve(share, settings);
        }
        if (refusal != null) {
            throw new DecoderFailure(refusal + "; raise it, or spread the streams over more processes");
        }
    }

    private boolean isSpare(Lease lease) {
        return !sharers.containsKey(lease.purpose());
    }

    private @Nullable Lease takeIdle(Predicate<Lease> wanted) {
        synchronized (idle) {
            for (Iterator<Lease> leases = idle.iterator(); leases.hasNext(); ) {
                Lease lease = leases.next();
                if (wanted.test(lease)) {
                    leases.remove();
                    return lease;
                }
            }
            return null;
        }
    }
}
