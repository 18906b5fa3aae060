package io.tensorfeed.cuda;

import static org.assertj.core.api.Assertions.assertThat;

import io.tensorfeed.cuda.schedule.Schedule;
import io.tensorfeed.cuda.schedule.SharedStaging;
import io.tensorfeed.engine.Surface;
import io.tensorfeed.engine.Work;
import io.tensorfeed.layout.RawFrame;
import io.tensorfeed.testing.Works;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SharedStagingTest {
    @ParameterizedTest
    @CsvSource({"3, 2097152, 0", "1001, 2097152, 0", "1101, 2097152, 1", "101, 2048, 1"})
    void largeFramesAreSharedAndThePiecesMakeTheWholeWhoeverCopiesThem(int side, int chunkBytes, int helpers) {
        Work work = Works.gray(side);
        RawFrame frame = ((Surface.OnHost) work.surface()).frame();
        Schedule schedule = Schedule.ofRaw(frame.raster(), work.tasks(), chunkBytes);
        int steps = schedule.steps().size();
        ByteBuffer whole = ByteBuffer.allocate((int) schedule.hostBytes());
        IntStream.range(0, steps).forEach(step -> schedule.stage(step, 0, 1, frame, whole));

        ByteBuffer helped = ByteBuffer.allocate(whole.capacity());
        IntStream.range(0, steps).forEach(new SharedStaging(schedule, frame, helped, Runnable::run)::stage);
        ByteBuffer alone = ByteBuffer.allocate(whole.capacity());
        List<Runnable> late = new ArrayList<>();
        IntStream.range(0, steps).forEach(new SharedStaging(schedule, frame, alone, late::add)::stage);

        assertThat(helped).isEqualTo(whole);
        assertThat(alone).isEqualTo(whole);
        assertThat(late).hasSize(helpers);

        alone.put(0, new byte[alone.capacity()]);
        late.forEach(Runnable::run);
        assertThat(alone).as("a late helper writes nothing").isEqualTo(ByteBuffer.allocate(whole.capacity()));
    }
}
