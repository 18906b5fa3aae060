package io.tensorfeed.cuda;

import java.time.Duration;
import java.util.Set;
import java.util.concurrent.CancellationException;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The lane pools of a process, which draw on the same memory. Those that grew first could leave none for another, whose
 * frames would all be rejected, so a pool with no lane at all may claim theirs. Any thread may call.
 */
final class Pools {
    /** A frame in flight takes milliseconds. Its task may be held up by its sink, or be the one that claims. */
    private static final Duration PATIENCE = Duration.ofSeconds(5);

    private final Set<LanePool> members = ConcurrentHashMap.newKeySet();
    private final ReentrantLock claim = new ReentrantLock(true);
    private final Duration patience;

    Pools() {
        this(PATIENCE);
    }

    Pools(Duration patience) {
        this.patience = patience;
    }

    void add(LanePool pool) {
        members.add(pool);
    }

    void remove(LanePool pool) {
        members.remove(pool);
    }

    /** While it is, no other pool may start a frame, so that its lanes fall idle. */
    boolean isClaimed() {
        return claim.isLocked();
    }

    /**
     * Frees the pools' lanes as they fall idle, until the attempt succeeds. Returns null once there is none left to
     * wait for. The caller must hold no pool's lock, and each attempt must make its own context current.
     */
    @Nullable
    Lane claim(Supplier<@Nullable Lane> attempt) {
        claim.lock();
        try {
            long deadline = System.nanoTime() + patience.toNanos();
            Lane lane = attempt.get();
            for (boolean more = true; lane == null && more; lane = attempt.get()) {
                more = freeIdle() && System.nanoTime() - deadline < 0;
                if (more) {
                    Thread.sleep(1);
                }
            }
            return lane;
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new CancellationException("interrupted while waiting for GPU memory");
        } finally {
            claim.unlock();
        }
    }

    /** Returns whether any busy lane is left. */
    private boolean freeIdle() {
        boolean busy = false;
        for (LanePool pool : members) {
            busy |= pool.giveWay();
        }
        return busy;
    }
}
