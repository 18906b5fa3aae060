package io.tensorfeed.cuda.memory;

import io.tensorfeed.cuda.driver.OutOfGpuMemoryException;
import java.time.Duration;
import java.util.Set;
import java.util.concurrent.CancellationException;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The buffer set pools that share a GPU. Those that grew first could leave nothing for another slot, which would never open or
 * would reject all its frames, so a slot with no buffer set at all may claim theirs. Any thread may call.
 */
public final class PoolGroup {
    /** A frame in flight takes milliseconds, unless its task is held up by its sink. */
    private static final Duration PATIENCE = Duration.ofSeconds(5);

    private final Set<BufferPool> members = ConcurrentHashMap.newKeySet();
    private final ReentrantLock claim = new ReentrantLock(true);
    private final Duration patience;

    public PoolGroup() {
        this(PATIENCE);
    }

    public PoolGroup(Duration patience) {
        this.patience = patience;
    }

    void add(BufferPool pool) {
        members.add(pool);
    }

    void remove(BufferPool pool) {
        members.remove(pool);
    }

    /** Whether another thread claims. No frame may start then, so that the buffer sets fall idle. */
    public boolean isClaimed() {
        return claim.isLocked() && !claim.isHeldByCurrentThread();
    }

    /**
     * Frees the pools' buffer sets as they fall idle, until the attempt succeeds. Returns null once there is none left to
     * wait for. The caller must hold no pool's lock, and each attempt must make its own context current.
     *
     * @throws OutOfGpuMemoryException if buffer sets stay busy. A frame may well fit later, so it must be replayed and not
     *     rejected
     */
    public <T> @Nullable T claim(Supplier<@Nullable T> attempt) {
        try {
            claim.lockInterruptibly();
            try {
                return persist(attempt);
            } finally {
                claim.unlock();
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new CancellationException("interrupted while waiting for GPU memory");
        }
    }

    private <T> @Nullable T persist(Supplier<@Nullable T> attempt) throws InterruptedException {
        long deadline = System.nanoTime() + patience.toNanos();
        T made = attempt.get();
        while (made == null) {
            boolean more = false;
            for (BufferPool pool : members) {
                more |= pool.giveWay();
            }
            made = attempt.get();
            if (made != null || !more) {
                break;
            }
            if (System.nanoTime() - deadline > 0) {
                throw new OutOfGpuMemoryException("the GPU's memory is full, and other slots have kept theirs for "
                        + patience.toMillis() + " ms, as they do behind a slow sink: run fewer slots on the GPU, or"
                        + " lower gpu.maxMemoryBytes");
            }
            Thread.sleep(1);
        }
        return made;
    }
}
