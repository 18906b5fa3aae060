package io.tensorfeed.cuda;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.tensorfeed.cuda.driver.Context;
import io.tensorfeed.cuda.memory.BufferPool;
import io.tensorfeed.cuda.memory.FrameBuffers;
import io.tensorfeed.cuda.memory.PoolGroup;
import io.tensorfeed.cuda.memory.RecentPeak;
import io.tensorfeed.layout.RejectedFrameException;
import io.tensorfeed.settings.ContextKind;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The pool under a soak's mix of frames, at a thousandth of their sizes. */
class BufferPoolTest {
    private static final int[] PIXELS = {77, 307, 922, 2074, 4086, 8294};

    private record Held(BufferPool.Kind kind, FrameBuffers buffers) {}

    private final Deque<Held> inFlight = new ArrayDeque<>();
    private final Random random = new Random(1);

    @ParameterizedTest
    @ValueSource(ints = {1 << 30, 1 << 20, 200_000})
    void changingSizesSoonStopAllocatingWhetherOrNotTheCapBinds(int cap) throws RejectedFrameException {
        SimulatedDriver driver = new SimulatedDriver(1);
        try (Context context = driver.createContext(0, ContextKind.PLAIN);
                BufferPool pool = new BufferPool(context, cap, new PoolGroup())) {
            feed(pool, 2000);
            BufferPool.Usage settled = pool.usage();
            feed(pool, 10_000);

            assertThat(pool.usage().allocations()).isEqualTo(settled.allocations());
            assertThat(pool.usage().deviceBytes()).isLessThanOrEqualTo(cap);
            // Four of the largest raw frames and 32 of the largest images, with their slack.
            assertThat(pool.usage().pinnedBytes()).isLessThanOrEqualTo((4 * 3 * 8294 + 32 * 8294 / 4) * 5 / 4);
        }
        driver.assertClean();
    }

    @Test
    void oneOutsizedFrameDoesNotKeepTheOthersWaitingForGood() throws RejectedFrameException {
        try (Context context = new SimulatedDriver(1).createContext(0, ContextKind.PLAIN);
                BufferPool pool = new BufferPool(context, 100_000, new PoolGroup())) {
            pool.release(pool.acquire(BufferPool.Kind.RAW, 60_000, 60_000));
            for (int frame = 0; frame < RecentPeak.MEMORY; frame++) {
                pool.release(pool.acquire(BufferPool.Kind.RAW, 100, 100));
            }
            for (int frame = 0; frame < 4; frame++) {
                assertThat(pool.acquire(BufferPool.Kind.RAW, 100, 100)).isNotNull();
            }
        }
    }

    @Test
    void aBurstOfImagesDoesNotKeepRawFramesWaitingForGood() throws RejectedFrameException {
        try (Context context = new SimulatedDriver(1).createContext(0, ContextKind.PLAIN);
                BufferPool pool = new BufferPool(context, 10_000, new PoolGroup())) {
            fill(pool, BufferPool.Kind.IMAGE, 1000).forEach(pool::release);
            for (int frame = 0; frame <= BufferPool.STALE_AFTER; frame++) {
                BufferPool.Kind kind = frame % 100 == 99 ? BufferPool.Kind.IMAGE : BufferPool.Kind.RAW;
                pool.release(pool.acquire(kind, 1000, 1000));
            }

            assertThat(fill(pool, BufferPool.Kind.RAW, 1000))
                    .as("all eight but the one that images still use")
                    .hasSize(7);
        }
    }

    @Test
    void aFrameThatFindsNoRoomDoesNotSizeTheBuffersOfTheNext() throws RejectedFrameException {
        SimulatedDriver driver = new SimulatedDriver(1);
        driver.deviceRoom = 1000;
        try (Context context = driver.createContext(0, ContextKind.PLAIN);
                BufferPool pool = new BufferPool(context, 100_000, new PoolGroup())) {
            assertThatThrownBy(() -> pool.acquire(BufferPool.Kind.RAW, 2000, 2000))
                    .isInstanceOf(RejectedFrameException.class);

            assertThat(fill(pool, BufferPool.Kind.RAW, 100)).hasSize(8);
        }
    }

    /** Takes buffer sets until the pool has no more. */
    static List<FrameBuffers> fill(BufferPool pool, BufferPool.Kind kind, int bytes) throws RejectedFrameException {
        List<FrameBuffers> taken = new ArrayList<>();
        for (FrameBuffers buffers = pool.acquire(kind, bytes, bytes);
                buffers != null;
                buffers = pool.acquire(kind, bytes, bytes)) {
            taken.add(buffers);
        }
        return taken;
    }

    private void feed(BufferPool pool, int runs) throws RejectedFrameException {
        for (int run = 0; run < runs; run++) {
            int pixels = PIXELS[random.nextInt(PIXELS.length)];
            BufferPool.Kind kind = random.nextInt(3) == 0 ? BufferPool.Kind.IMAGE : BufferPool.Kind.RAW;
            boolean raw = kind == BufferPool.Kind.RAW;
            for (int left = random.nextInt(8) == 0 ? 40 : 1; left > 0; ) {
                boolean full =
                        inFlight.stream().filter(held -> held.kind == kind).count() >= (raw ? 4 : 32);
                FrameBuffers buffers =
                        full ? null : pool.acquire(kind, raw ? 3 * pixels : pixels / 4, raw ? 4 * pixels : 3 * pixels);
                if (buffers == null) {
                    pool.release(inFlight.remove().buffers);
                } else {
                    inFlight.add(new Held(kind, buffers));
                    left--;
                }
            }
        }
    }
}
