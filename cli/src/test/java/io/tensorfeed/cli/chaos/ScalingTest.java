package io.tensorfeed.cli.chaos;

import static org.assertj.core.api.Assertions.assertThat;

import com.sun.management.ThreadMXBean;
import io.tensorfeed.convert.Converter;
import io.tensorfeed.convert.ConverterSettings;
import io.tensorfeed.convert.Envelope;
import io.tensorfeed.convert.FrameInput;
import io.tensorfeed.job.config.ConfigLoader;
import io.tensorfeed.schemas.Frame;
import io.tensorfeed.schemas.FrameCodec;
import io.tensorfeed.schemas.FrameEventCodec;
import io.tensorfeed.schemas.Source;
import io.tensorfeed.schemas.TensorCodec;
import io.tensorfeed.settings.Backend;
import io.tensorfeed.settings.Slot;
import java.lang.management.ManagementFactory;
import java.nio.file.Path;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** From a frame's record to its tensor's and its event's, on the CPU. Times are printed, and only counts are judged. */
class ScalingTest {
    private static final ThreadMXBean THREADS = (ThreadMXBean) ManagementFactory.getThreadMXBean();

    /** Enough for the counts. The times need 20 or more, or they are mostly the compiler's. */
    private static final int FRAMES = Integer.getInteger("scaling.frames", 2);

    private record Cost(long allocatedBytes, long stateBytes, long tensors, long cpuMillis) {}

    private long tensors;

    @ParameterizedTest
    @ValueSource(strings = {"preset: yolo", "preset: clip", "fit: none, dtype: uint8"})
    void tenTimesThePixelsAllocateAtMostTenTimesTheBytes(String recipe) throws Exception {
        cost(recipe, 1920, 1080, 1, FRAMES);
        Cost usual = cost(recipe, 1920, 1080, 1, FRAMES);
        Cost tenfold = cost(recipe, 6072, 3416, 1, FRAMES);

        System.out.println(recipe + ", 1920x1080: " + usual + "; 6072x3416: " + tenfold);
        assertThat(tenfold.tensors()).isEqualTo(FRAMES);
        assertThat(tenfold.allocatedBytes()).isLessThan(usual.allocatedBytes() * 11);
        assertThat(tenfold.stateBytes()).isLessThan(usual.stateBytes() * 2);
    }

    @Test
    void tenTimesTheStreamsAllocateAndKeepAtMostTenTimesTheBytes() throws Exception {
        String recipe = "width: 16, height: 16";
        cost(recipe, 64, 48, 200, 5 * FRAMES);
        Cost usual = cost(recipe, 64, 48, 200, 5 * FRAMES);
        Cost tenfold = cost(recipe, 64, 48, 2000, 5 * FRAMES);

        System.out.println("200 streams: " + usual + "; 2000: " + tenfold);
        assertThat(tenfold.tensors()).isEqualTo(10_000L * FRAMES);
        assertThat(tenfold.allocatedBytes()).isLessThan(usual.allocatedBytes() * 11);
        assertThat(tenfold.stateBytes()).isLessThan(usual.stateBytes() * 11);
    }

    private Cost cost(String recipe, int width, int height, int streams, int framesEach) throws Exception {
        ConverterSettings settings = ConfigLoader.parse("recipes: {one: {" + recipe + "}}", Path.of("."), Map.of())
                .converterSettings(Backend.CPU);
        byte[] pixels = Pictures.noise(width * height * 3 / 2, new Random(1));
        tensors = 0;
        long bytes = 0;
        long nanos = 0;
        try (Converter converter = Converter.openRecycling(settings, Slot.named("scaling"), result -> {
            FrameEventCodec.encode(result.event());
            tensors +=
                    result.tensors().stream().map(TensorCodec::encode).toList().size();
        })) {
            for (int offset = 0; offset < streams * framesEach; offset++) {
                byte[] record = FrameCodec.encode(
                        Frame.builder("cam-" + (10_000 + offset % streams), offset / streams, "nv12", width, height)
                                .data(pixels)
                                .build());
                Envelope envelope = new Envelope(new Source("frames", 0, offset), null, null, null);
                bytes -= THREADS.getCurrentThreadAllocatedBytes();
                nanos -= THREADS.getCurrentThreadCpuTime();
                converter.submit(new FrameInput.Parsed(FrameCodec.decode(record), envelope));
                converter.drain();
                nanos += THREADS.getCurrentThreadCpuTime();
                bytes += THREADS.getCurrentThreadAllocatedBytes();
            }
            long state = converter.saveStreams(0, 1).stream()
                    .mapToLong(saved -> saved.length)
                    .sum();
            return new Cost(bytes, state, tensors, nanos / 1_000_000);
        }
    }
}
