package io.tensorfeed.video;

import io.tensorfeed.layout.RejectedFrameException;
import io.tensorfeed.settings.VideoSettings;
import io.tensorfeed.video.bitstream.CodedPicture.Setup;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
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

    /** Far more than a keyframe takes. */
    private static final Duration LONGEST_TURN = Duration.ofSeconds(1);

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

    /** @param takesTurns whether the stream will soon give the decoder back, and so may have one that others share */
    Lease take(Setup setup, VideoDecoderKind kind, boolean takesTurns) throws DecoderFailure {
        Purpose purpose = new Purpose(setup, kind);
        Lease reused = takesTurns
                ? takeIdle(purpose)
                : takeSpare(lease -> lease.purpose().equals(purpose));
        if (reused != null) {
            return reused;
        }
        try {
            return open(setup, kind);
        } catch (DecoderFailure e) {
            reused = takesTurns ? awaitTurn(purpose) : null;
            if (reused == null) {
                throw e;
            }
            return reused;
        }
    }

    private Lease open(Setup setup, VideoDecoderKind kind) throws DecoderFailure {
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
                idle.notifyAll();
                surplus = spares().size() > MOST_IDLE ? takeSpare(any -> true) : null;
            }
        }
        if (surplus != null) {
            discard(surplus);
        }
    }

    /** Keeps an idle decoder of a purpose for a stream that will want one again, until it calls {@link #unshare}. */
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
        synchronized (idle) {
            return remove(idle, lease -> lease.purpose().equals(purpose));
        }
    }

    void discard(Lease lease) {
        lease.decoder.close();
        open.merge(lease.kind, -1, Integer::sum);
        bytes.addAndGet(-lease.share.bytes());
        budget.release(lease.share);
    }

    /** Closes the idle decoders that no stream shares. Call it from time to time, so that they do not wait for ever. */
    public void discardIdle() {
        for (Lease lease = takeSpare(any -> true); lease != null; lease = takeSpare(any -> true)) {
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

    /** Where no more decoders can be made, the shared ones are enough if their streams wait for each other. */
    private @Nullable Lease awaitTurn(Purpose purpose) {
        long deadline = System.nanoTime() + LONGEST_TURN.toNanos();
        synchronized (idle) {
            Lease lease = takeIdle(purpose);
            try {
                while (lease == null && sharers.containsKey(purpose) && System.nanoTime() - deadline < 0) {
                    TimeUnit.NANOSECONDS.timedWait(idle, deadline - System.nanoTime());
                    lease = takeIdle(purpose);
                }
            } catch (InterruptedException e) {
                Thread.currentThread().interrupt();
            }
            return lease;
        }
    }

    /** The idle decoders beyond one for each stream that shares them, the oldest first. */
    private List<Lease> spares() {
        Map<Purpose, Integer> wanted = new HashMap<>(sharers);
        List<Lease> spares = new ArrayList<>();
        for (Lease lease : idle) {
            if (wanted.merge(lease.purpose(), -1, Integer::sum) < 0) {
                spares.add(lease);
            }
        }
        return spares;
    }

    private @Nullable Lease takeSpare(Predicate<Lease> wanted) {
        synchronized (idle) {
            return remove(spares(), wanted);
        }
    }

    private @Nullable Lease remove(Collection<Lease> among, Predicate<Lease> wanted) {
        Lease lease = among.stream().filter(wanted).findFirst().orElse(null);
        idle.remove(lease);
        return lease;
    }
}
