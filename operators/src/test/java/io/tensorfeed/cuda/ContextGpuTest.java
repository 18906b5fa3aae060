package io.tensorfeed.cuda;

import static org.assertj.core.api.Assertions.assertThat;

import io.tensorfeed.cuda.driver.Context;
import io.tensorfeed.cuda.driver.NativeUsage;
import io.tensorfeed.cuda.driver.Resources;
import io.tensorfeed.engine.Outcome;
import io.tensorfeed.settings.ContextKind;
import io.tensorfeed.settings.GpuSettings;
import io.tensorfeed.settings.Slot;
import io.tensorfeed.testing.QueuedEngine;
import io.tensorfeed.testing.Works;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** A fallback to plain contexts would pass every other test. */
@ExtendWith(RequiresGpu.class)
class ContextGpuTest {
    @ParameterizedTest
    @EnumSource(ContextKind.class)
    void aSlotGetsTheKindThatItAsksForAndLeavesNothingBehind(ContextKind kind) {
        NativeUsage before = NativeUsage.now();
        try (Resources owner = new Resources()) {
            Context first = SlotContexts.ofThisMachine().acquire(Slot.named("kind"), kind, owner);
            Context second = SlotContexts.ofThisMachine().acquire(Slot.named("kind"), kind, owner);

            assertThat(second.shared()).isSameAs(first.shared());
            assertThat(first != second).as("each thread has a green context").isEqualTo(kind == ContextKind.GREEN);
        }
        assertThat(NativeUsage.now()).isEqualTo(before);
    }

    @Test
    void aFinishedFrameWakesItsTaskUnasked() throws InterruptedException {
        Semaphore woken = new Semaphore(0);
        try (QueuedEngine engine = TestEngines.open(GpuSettings.DEFAULT, Slot.named("wake"))) {
            for (int frame = 0; frame < 20; frame++) {
                engine.offer(Works.gray(1000));
                engine.oldest().whenDone(woken::release);

                assertThat(woken.tryAcquire(30, TimeUnit.SECONDS)).isTrue();
                assertThat(engine.poll()).isInstanceOf(Outcome.Converted.class);
            }
        }
    }
}
