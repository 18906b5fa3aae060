package io.tensorfeed.cuda;

import static io.tensorfeed.cuda.memory.BufferPool.Kind.RAW;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.tensorfeed.cuda.driver.Context;
import io.tensorfeed.cuda.driver.OutOfGpuMemoryException;
import io.tensorfeed.cuda.memory.BufferPool;
import io.tensorfeed.cuda.memory.FrameBuffers;
import io.tensorfeed.cuda.memory.PoolGroup;
import io.tensorfeed.engine.BackendUnavailableException;
import io.tensorfeed.engine.Outcome;
import io.tensorfeed.engine.Work;
import io.tensorfeed.layout.RejectedFrameException;
import io.tensorfeed.settings.ContextKind;
import io.tensorfeed.settings.GpuSettings;
import io.tensorfeed.settings.Slot;
import io.tensorfeed.testing.QueuedEngine;
import io.tensorfeed.testing.Works;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Collections;
import java.util.Deque;
import java.util.List;
import java.util.Random;
import java.util.concurrent.Callable;
import java.util.concurrent.CancellationException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** Slots on a GPU that is too small for all that their caps allow. */
@Timeout(120)
class PoolGroupTest {
    private static final int CAP = 100_000;

    private final SimulatedDriver driver = new SimulatedDriver(1);
    private final ExecutorService threads = Executors.newCachedThreadPool();
    private PoolGroup pools = new PoolGroup(Duration.ofHours(1));

    private Duration patience = Duration.ofHours(1);

    private final class TestSlot implements AutoCloseable {
        final Context context = driver.createContext(0, ContextKind.PLAIN);
        final BufferPool pool = new BufferPool(context, CAP, pools, patience);

        List<FrameBuffers> takeAll() throws RejectedFrameException {
            context.makeCurrent();
            return BufferPoolTest.fill(pool, RAW, 100);
        }

        FrameBuffers acquire(int bytes) throws RejectedFrameException {
            context.makeCurrent();
            return pool.acquire(RAW, bytes, bytes);
        }

        @Override
        public void close() {
            context.makeCurrent();
            pool.close();
            context.close();
        }
    }

    @BeforeEach
    void shrinkTheGpu() {
        driver.deviceRoom = 1000;
    }

    @AfterEach
    void requireNoMisuse() {
        threads.shutdownNow();
        driver.assertClean();
    }

    @Test
    void oneSlotsIdleBuffersMakeWayForAnothersFrame() throws Exception {
        try (TestSlot early = new TestSlot();
                TestSlot late = new TestSlot()) {
            early.takeAll().forEach(early.pool::release);

            assertThat(late.acquire(500).device().size()).isGreaterThanOrEqualTo(500);
            assertThat(early.pool.usage().deviceBytes()).isZero();
            assertThat(early.acquire(100)).isNotNull();
        }
    }

    @Test
    void aSlotThatHasBuffersWaitsForItAndLeavesTheOthersAlone() throws Exception {
        try (TestSlot early = new TestSlot();
                TestSlot late = new TestSlot()) {
            late.acquire(100);
            early.takeAll().forEach(early.pool::release);

            assertThat(late.acquire(100)).isNull();
            assertThat(early.pool.usage().buffers()).isEqualTo(7);
        }
    }

    @Test
    void aFrameThatTheEmptyGpuCannotHoldIsRejectedWithoutWaiting() throws Exception {
        try (TestSlot early = new TestSlot();
                TestSlot late = new TestSlot()) {
            early.takeAll().forEach(early.pool::release);

            assertThatThrownBy(() -> late.acquire(1001)).isInstanceOf(RejectedFrameException.class);
        }
    }

    @Test
    void aFrameWaitsWhileAnotherProgramFillsTheGpu() throws Exception {
        driver.othersBytes = 900;
        try (TestSlot slot = new TestSlot()) {
            Future<FrameBuffers> frame = threads.submit(() -> slot.acquire(500));
            while (!slot.pool.isWaiting() && !frame.isDone()) {
                Thread.sleep(1);
            }
            assertThat(frame).isNotDone();

            driver.othersBytes = 0;

            assertThat(frame.get().device().size()).isGreaterThanOrEqualTo(500);
            assertThat(slot.pool.isWaiting()).isFalse();
        }
    }

    @Test
    void aWaitInVainFailsTheTaskAndRejectsNoFrame() {
        driver.othersBytes = 900;
        patience = Duration.ofMillis(20);
        try (TestSlot slot = new TestSlot()) {
            assertThatThrownBy(() -> slot.acquire(500))
                    .isInstanceOf(OutOfGpuMemoryException.class)
                    .hasMessageContainingAll("500 bytes", "gpu.maxMemoryBytes");
            assertThat(slot.pool.isWaiting()).isFalse();
        }
    }

    @Test
    void cancellingEndsTheWaitForAnotherProgram() throws Exception {
        driver.othersBytes = 900;
        try (TestSlot slot = new TestSlot()) {
            Future<FrameBuffers> frame = threads.submit(() -> slot.acquire(500));
            while (!slot.pool.isWaiting() && !frame.isDone()) {
                Thread.sleep(1);
            }

            threads.shutdownNow();

            assertThatThrownBy(frame::get).hasCauseInstanceOf(CancellationException.class);
        }
    }

    @Test
    void lanesThatAStuckTaskKeepsFailTheTaskAndRejectNoFrame() throws Exception {
        pools = new PoolGroup(Duration.ofMillis(20));
        try (TestSlot stuck = new TestSlot();
                TestSlot late = new TestSlot()) {
            threads.submit(stuck::takeAll).get();

            assertThatThrownBy(() -> late.acquire(500))
                    .isInstanceOf(OutOfGpuMemoryException.class)
                    .hasMessageContainingAll("slow sink", "gpu.maxMemoryBytes");
            assertThat(stuck.pool.usage().buffersInUse()).isEqualTo(8);
        }
    }

    @Test
    void buffersThatTheSameThreadHoldsRejectNoFrameEither() throws Exception {
        pools = new PoolGroup(Duration.ofMillis(20));
        try (TestSlot chained = new TestSlot();
                TestSlot late = new TestSlot()) {
            chained.takeAll();

            assertThatThrownBy(() -> late.acquire(500)).isInstanceOf(OutOfGpuMemoryException.class);
        }
    }

    @Test
    void idleBuffersMakeWayForAContext() {
        SlotContexts contexts = new SlotContexts(driver);
        List<Work> works = List.of(Works.gray(64));
        driver.deviceRoom = Long.MAX_VALUE;
        try (QueuedEngine early = open(contexts, "early")) {
            Works.run(early, works);
            driver.contextBytes = driver.deviceBytes;
            driver.deviceRoom = driver.deviceBytes;

            try (QueuedEngine late = open(contexts, "late")) {
                assertThat(Works.contents(Works.run(late, works))).isEqualTo(Works.contents(Works.onCpu(works)));
            }
            driver.contextBytes++;
            assertThatThrownBy(() -> open(contexts, "late"))
                    .isInstanceOf(BackendUnavailableException.class)
                    .hasMessageContaining("no room");
        }
    }

    @Test
    void aSlotOnAnotherGpuIsLeftAlone() {
        SlotContexts contexts = new SlotContexts(driver);
        driver.gpus = 2;
        driver.deviceRoom = Long.MAX_VALUE;
        try (QueuedEngine first = open(contexts, "first");
                QueuedEngine second = open(contexts, "second")) {
            Works.run(first, List.of(Works.gray(64)));
            driver.deviceRoom = 1;

            assertThat(Works.run(second, List.of(Works.gray(64)))).hasOnlyElementsOfType(Outcome.Rejected.class);
            assertThat(first.stats().buffers()).isOne();
        }
    }

    @Test
    void aCancelledTaskStopsWaitingAndRejectsNothing() throws Exception {
        try (TestSlot stuck = new TestSlot();
                TestSlot late = new TestSlot()) {
            threads.submit(stuck::takeAll).get();
            Thread.currentThread().interrupt();

            assertThatThrownBy(() -> late.acquire(500)).isInstanceOf(CancellationException.class);
            assertThat(Thread.interrupted()).isTrue();
            assertThat(pools.isClaimed()).isFalse();
        }
    }

    @Test
    void busySlotsAllGetTheirFramesThrough() throws Exception {
        Random sizes = new Random(1);
        Callable<Long> saturated = () -> {
            try (TestSlot slot = new TestSlot()) {
                Deque<FrameBuffers> inFlight = new ArrayDeque<>();
                for (int frame = 0; frame < 500; frame++) {
                    int bytes = sizes.nextInt(20) == 0 ? 900 : 100;
                    FrameBuffers buffers = slot.acquire(bytes);
                    for (; buffers == null; buffers = slot.acquire(bytes)) {
                        slot.pool.release(inFlight.remove());
                    }
                    inFlight.add(buffers);
                }
                return slot.pool.usage().uses();
            }
        };
        for (int round = 0; round < 20; round++) {
            for (Future<Long> frames : threads.invokeAll(Collections.nCopies(4, saturated))) {
                assertThat(frames.get()).isEqualTo(500);
            }
        }
    }

    private static QueuedEngine open(SlotContexts contexts, String slot) {
        return TestEngines.open(contexts, GpuSettings.DEFAULT, Slot.named(slot));
    }
}
