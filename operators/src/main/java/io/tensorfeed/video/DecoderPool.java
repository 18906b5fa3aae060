package io.tensorfeed.video;

import io.tensorfeed.layout.RejectedFrameException;
import io.tensorfeed.settings.VideoSettings;
import io.tensorfeed.video.bitstream.CodedPicture.Setup;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Iterator;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/**
 * The decoders of the streams that share a device, or that have none. Each is made on the thread that needs it.
 * Thread-safe. Close the streams before the pool.
 */
public final class DecoderPool implements AutoCloseable {
    /** Few, because another pool cannot have their part of the budget. */
    private static final int MOST_IDLE = 4;

    /** A decoder that counts against the budget until it is discarded. */
    record Lease(VideoDecoder decoder, VideoDecoderKind kind, Setup openedFor, DecoderBudget.Share share) {}

    private final VideoSettings settings;
    private final VideoDecoder.Factory factory;
    private final DecoderBudget budget;
    private final Deque<Lease> idle = new ArrayDeque<>();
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

    /** An idle decoder is reused only for the same parameter sets, so that no stream can meet another's. */
    Lease take(Setup setup, VideoDecoderKind kind) throws DecoderFailure {
        Lease reused = takeIdle(setup, kind);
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
                surplus = idle.size() > MOST_IDLE ? idle.removeFirst() : null;
            }
        }
        if (surplus != null) {
            discard(surplus);
        }
    }

    void discard(Lease lease) {
        lease.decoder.close();
        open.merge(lease.kind, -1, Integer::sum);
        bytes.addAndGet(-lease.share.bytes());
        budget.release(lease.share);
    }

    /** Closes the decoders that wait to be reused. Call it from time to time, so that they do not wait for ever. */
    public void discardIdle() {
        for (Lease lease = pollIdle(); lease != null; lease = pollIdle()) {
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

    private @Nullable Lease pollIdle() {
        synchronized (idle) {
            return idle.pollFirst();
        }
    }

    private @Nullable Lease takeIdle(Setup setup, VideoDecoderKind kind) {
        synchronized (idle) {
            for (Iterator<Lease> leases = idle.iterator(); leases.hasNext(); ) {
                Lease lease = leases.next();
                if (lease.kind == kind && lease.openedFor.equals(setup)) {
                    leases.remove();
                    return lease;
                }
            }
            return null;
        }
    }
}
