package io.tensorfeed.cuda;

import static org.assertj.core.api.Assertions.assertThat;

import io.tensorfeed.cuda.schedule.Schedules;
import io.tensorfeed.engine.Surface;
import io.tensorfeed.engine.Work;
import io.tensorfeed.layout.Raster;
import io.tensorfeed.settings.GpuSettings;
import io.tensorfeed.testing.Works;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SchedulesTest {
    @ParameterizedTest
    @CsvSource({"1101, 2097152, 1, 2", "1101, 2097152, 2, 1", "1001, 2097152, 1, 1", "1101, 400000, 1, 3"})
    void aLargeFrameThatIsAloneOnTheGpuHasAtLeastTwoChunks(int side, int chunkBytes, int depth, int chunks) {
        Work work = Works.gray(side);
        Raster raster = ((Surface.OnHost) work.surface()).frame().raster();
        Schedules schedules = new Schedules(new GpuSettings(chunkBytes, depth, 1, 1 << 30));

        assertThat(schedules.ofRaw(raster, work.tasks()).steps()).hasSize(chunks);
    }
}
