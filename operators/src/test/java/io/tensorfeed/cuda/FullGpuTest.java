package io.tensorfeed.cuda;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.tensorfeed.cuda.driver.Context;
import io.tensorfeed.cuda.driver.OutOfGpuMemoryException;
import io.tensorfeed.cuda.driver.Resources;
import io.tensorfeed.engine.BackendUnavailableException;
import io.tensorfeed.engine.Outcome;
import io.tensorfeed.engine.Work;
import io.tensorfeed.settings.ContextKind;
import io.tensorfeed.settings.GpuSettings;
import io.tensorfeed.settings.Slot;
import io.tensorfeed.testing.QueuedEngine;
import io.tensorfeed.testing.Works;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.extension.ExtendWith;

/** Takes all of the GPU's memory, which would harm any other program on it, and so runs only when asked. */
@ExtendWith(RequiresGpu.class)
@EnabledIfSystemProperty(named = "tensorfeed.test.fillGpu", matches = "true")
class FullGpuTest {
    private static final String CURE = "the GPU's memory is full";

    private final List<Work> usual = Collections.nCopies(40, Works.gray(2000));
    private final List<Object> expected = Works.contents(Works.onCpu(usual));

    @Test
    void slotsShareWhatIsLeftAndWhatDoesNotFitWaits() {
        CompletableFuture<List<Outcome>> waiting;
        Work large = Works.gray(6000);
        try (Resources own = new Resources();
                QueuedEngine early = open("early");
                QueuedEngine late = open("late")) {
            Context hog = SlotContexts.ofThisMachine().acquire(Slot.named("hog"), TestEngines.CONTEXT, own);
            Works.run(late, List.of(Works.gray(16)));
            requireRight(early);
            try (Resources taken = fill(hog)) {
                // The early slot's idle buffers are all that there is.
                requireRight(late);
                CompletableFuture<Void> beside = CompletableFuture.runAsync(() -> requireRight(early));
                requireRight(late);
                beside.join();

                // A green context takes no memory of its own, and so opens even now.
                if (TestEngines.CONTEXT == ContextKind.PLAIN) {
                    assertThatThrownBy(() -> open("third"))
                            .isInstanceOf(BackendUnavailableException.class)
                            .hasMessageContainingAll("no room for another slot's context", CURE);
                }

                waiting = CompletableFuture.supplyAsync(() -> Works.run(late, List.of(large)));
                assertThatThrownBy(() -> waiting.get(2, TimeUnit.SECONDS)).isInstanceOf(TimeoutException.class);
                hog.makeCurrent();
            }
            assertThat(waiting.join()).singleElement().isInstanceOf(Outcome.Converted.class);
        }
    }

    @Test
    void aSlotsIdleBuffersMakeWayForAnothersContext() {
        try (Resources own = new Resources();
                QueuedEngine early = open("early")) {
            Context hog = SlotContexts.ofThisMachine().acquire(Slot.named("hog"), TestEngines.CONTEXT, own);
            List<Work> burst = Collections.nCopies(GpuSettings.DEFAULT.depth(), Works.gray(7000));
            burst.forEach(early::offer);
            burst.forEach(work -> early.take());
            assertThat(early.stats().deviceBytes())
                    .as("more than a context takes")
                    .isGreaterThan(700L << 20);
            try (Resources taken = fill(hog)) {
                try (QueuedEngine late = open("late")) {
                    requireRight(late);
                }
                requireRight(early);
                hog.makeCurrent();
            }
        }
    }

    private void requireRight(QueuedEngine engine) {
        assertThat(Works.contents(Works.run(engine, usual)).equals(expected))
                .as("every frame is converted as on the CPU")
                .isTrue();
    }

    private static Resources fill(Context context) {
        context.makeCurrent();
        Resources taken = new Resources();
        for (int bytes = 1 << 30; bytes >= 2 << 20; ) {
            try {
                taken.add(context.allocateDevice(bytes));
            } catch (OutOfGpuMemoryException full) {
                bytes /= 2;
            }
        }
        return taken;
    }

    private static QueuedEngine open(String slot) {
        return TestEngines.open(GpuSettings.DEFAULT, Slot.named(slot));
    }
}
