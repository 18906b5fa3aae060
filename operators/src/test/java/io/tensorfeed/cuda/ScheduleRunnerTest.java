package io.tensorfeed.cuda;

import static org.assertj.core.api.Assertions.assertThat;

import io.tensorfeed.cuda.driver.Context;
import io.tensorfeed.cuda.driver.Event;
import io.tensorfeed.cuda.driver.Resources;
import io.tensorfeed.cuda.memory.FrameBuffers;
import io.tensorfeed.cuda.schedule.Schedule;
import io.tensorfeed.cuda.schedule.ScheduleRunner;
import io.tensorfeed.cuda.schedule.Traffic;
import io.tensorfeed.engine.Surface;
import io.tensorfeed.engine.Work;
import io.tensorfeed.layout.Raster;
import io.tensorfeed.settings.ContextKind;
import io.tensorfeed.testing.Works;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What waits for what, on a simulated driver that does only the work that is awaited. */
class ScheduleRunnerTest {
    private static final int ONE_CHUNK = 1 << 20;

    private final SimulatedDriver driver = SimulatedDriver.lazy();
    private final Resources owner = new Resources();
    private final Context context = owner.add(driver.createContext(0, ContextKind.PLAIN));
    private final Resources buffersOwner = owner.add(new Resources());
    private final ScheduleRunner runner =
            new ScheduleRunner(context, ScheduleRunner.Mode.OVERLAPPED, new Traffic(), owner);

    @AfterEach
    void nothingIsMisusedOrLeaked() {
        owner.close();
        driver.assertClean();
    }

    private Event start(int chunkBytes, Event after) {
        Work work = Works.gray(40);
        Raster raster = ((Surface.OnHost) work.surface()).frame().raster();
        Schedule schedule = Schedule.ofRaw(raster, work.tasks(), chunkBytes);
        FrameBuffers buffers = buffersOwner.add(
                FrameBuffers.allocate(context, 0, (int) schedule.hostBytes(), (int) schedule.deviceBytes()));
        schedule.writeTables(buffers.host().bytes(), schedule.stagedSurface(raster));
        runner.run(schedule, buffers, after, step -> {}, Map.of());
        return buffers.done();
    }

    @Test
    void threeFramesOfOneChunkDoNotWaitForEachOther() {
        Event first = start(ONE_CHUNK, null);
        Event second = start(ONE_CHUNK, null);

        start(ONE_CHUNK, null).await();
        assertThat(second.isComplete()).isFalse();
        second.await();
        assertThat(first.isComplete()).isFalse();
    }

    @ParameterizedTest
    @ValueSource(ints = {ONE_CHUNK, 64})
    void aFrameWaitsForItsDecoderOnWhicheverStreamItTakes(int chunkBytes) {
        for (int frame = 0; frame < 3; frame++) {
            Event decoded = owner.add(context.createEvent(false));
            owner.add(context.createStream()).record(decoded);
            Event done = start(chunkBytes, decoded);
            assertThat(decoded.isComplete()).isFalse();

            done.await();

            assertThat(decoded.isComplete()).isTrue();
        }
    }
}
