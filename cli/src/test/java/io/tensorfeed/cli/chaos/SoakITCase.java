package io.tensorfeed.cli.chaos;

import static org.assertj.core.api.Assertions.assertThat;

import io.tensorfeed.cli.cluster.Jvm;
import io.tensorfeed.convert.Converter;
import io.tensorfeed.convert.ConverterSettings;
import io.tensorfeed.convert.FrameInput;
import io.tensorfeed.convert.FrameResult;
import io.tensorfeed.cuda.driver.NativeUsage;
import io.tensorfeed.engine.EngineStats;
import io.tensorfeed.job.config.ConfigLoader;
import io.tensorfeed.schemas.Frame;
import io.tensorfeed.settings.Backend;
import io.tensorfeed.settings.Slot;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.lang.management.MemoryUsage;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.IntSummaryStatistics;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;

/** One converter, as the job opens it, fed as fast as it takes frames. With Kafka ahead it would seldom be full. */
@Tag("chaos")
@EnabledOnOs(OS.LINUX)
class SoakITCase {
    private static final long SECONDS =
            Long.parseLong(System.getProperty("soak.seconds", "30").strip());

    private static final int SAMPLES = 30;
    private static final long MIB = 1 << 20;
    private static final int[][] SIZES = {{320, 240}, {641, 479}, {1280, 720}, {1920, 1080}, {2688, 1520}, {3840, 2160}
    };

    private static final String RECIPES = """
            recipes:
              detector: {preset: yolo, dtype: float16, streams: raw-*}
              classifier: {preset: imagenet, streams: raw-*}
              preview: {fit: letterbox, width: 320, height: 320, dtype: uint8, streams: jpeg-*}
            """;

    private record Clip(Frame frame, List<Expected> tensors) {}

    private record Sample(long gpu, long device, long pinned, long handles, long heap, long resident) {}

    private final Deque<Clip> inFlight = new ArrayDeque<>();
    private long frames;

    @Test
    void memoryStaysFlatWhileSizesAndFormatsChange() throws Exception {
        assertThat(SECONDS).as("soak.seconds").isPositive();
        ConverterSettings settings = ConfigLoader.parse(RECIPES, Path.of("."), Map.of())
                .converterSettings(TestBackend.CUDA ? Backend.CUDA : Backend.CPU);
        Random random = new Random(1);
        List<Clip> clips = clips(settings, random);
        List<Sample> samples = new ArrayList<>();
        IntSummaryStatistics depth = new IntSummaryStatistics();
        EngineStats stats;
        try (Converter converter = Converter.openRecycling(settings, Slot.named("soak"), this::check)) {
            long start = System.nanoTime();
            for (long sequence = 0; samples.size() < SAMPLES; ) {
                // Runs of one size, which fill the queue with it, among frames that differ each from the last.
                Clip clip = clips.get(random.nextInt(clips.size()));
                for (int left = TestBackend.CUDA && random.nextInt(8) == 0 ? 40 : 1; left > 0; left--) {
                    inFlight.add(clip);
                    converter.submit(FrameInput.of(renumbered(clip.frame(), sequence++)));
                    depth.accept(converter.inFlight());
                }
                if (System.nanoTime() - start > TimeUnit.SECONDS.toNanos(SECONDS) / SAMPLES * (samples.size() + 1)) {
                    samples.add(sample());
                }
            }
            converter.drain();
            stats = converter.stats();
        }
        System.out.printf(
                "Soak of %d s on %s: %d frames, every tensor checked, %.1f in flight on average and %d at most%n",
                SECONDS, TestBackend.NAME, frames, depth.getAverage(), depth.getMax());
        System.out.printf(
                "%d sets of buffers were made and %d kept; they served %d frames, %.0f each on average%n",
                stats.allocations(),
                stats.buffers(),
                stats.uses(),
                (double) stats.uses() / Math.max(1, stats.allocations()));
        requireFlat(samples);
        assertThat(inFlight).isEmpty();
        assertThat(NativeUsage.now()).isEqualTo(NativeUsage.NONE);
        assertThat(samples.get(SAMPLES - 1).device() > 0).isEqualTo(TestBackend.CUDA);
        assertThat(samples).as("what the driver sees").allMatch(sample -> sample.gpu() >= sample.device());
    }

    private static List<Clip> clips(ConverterSettings settings, Random random) {
        List<Frame> frames = new ArrayList<>();
        for (int[] size : SIZES) {
            int width = size[0];
            int height = size[1];
            int nv12 = width * height + 2 * ((width + 1) / 2) * ((height + 1) / 2);
            frames.add(frame("raw-a", "nv12", size, Pictures.noise(nv12, random)));
            frames.add(frame("raw-b", "bgr24", size, Pictures.noise(3 * width * height, random)));
            frames.add(frame("jpeg-a", "jpeg", size, Pictures.jpeg(width, height, random)));
        }
        return frames.parallelStream()
                .map(frame -> new Clip(frame, Expected.of(frame, settings)))
                .toList();
    }

    private static Frame frame(String streamId, String format, int[] size, byte[] data) {
        return Frame.builder(streamId, 0, format, size[0], size[1]).data(data).build();
    }

    private static Frame renumbered(Frame frame, long sequence) {
        return Frame.builder(frame.streamId(), sequence, frame.format(), frame.width(), frame.height())
                .generation(sequence)
                .data(frame.data())
                .build();
    }

    private void check(FrameResult result) {
        List<Expected> expected = inFlight.remove().tensors();
        boolean right =
                result.event().sequence() == frames++ && result.tensors().size() == expected.size();
        for (int index = 0; right && index < expected.size(); index++) {
            right = expected.get(index).matches(result.tensors().get(index));
        }
        if (!right) {
            throw new AssertionError("wrong tensors with " + result.event());
        }
    }

    private static Sample sample() throws IOException, InterruptedException {
        System.gc();
        MemoryUsage heap = ManagementFactory.getMemoryMXBean().getHeapMemoryUsage();
        NativeUsage usage = NativeUsage.now();
        return new Sample(
                GpuMemory.usedBytes(),
                usage.deviceBytes(),
                usage.pinnedBytes(),
                usage.contexts() + usage.streams() + usage.events() + usage.decoders(),
                heap.getUsed(),
                Jvm.residentBytes(ProcessHandle.current().pid()));
    }

    private static void requireFlat(List<Sample> samples) {
        new Growth<>(samples)
                .judge("GPU MiB, by the driver", sample -> sample.gpu() / MIB, 64)
                .judge("device MiB", sample -> sample.device() / MIB, 16)
                .judge("pinned MiB", sample -> sample.pinned() / MIB, 16)
                .judge("driver handles", Sample::handles, 16)
                .judge("heap MiB after a collection", sample -> sample.heap() / MIB, 16)
                .judge("resident MiB", sample -> sample.resident() / MIB, 64)
                .requireNone();
    }
}
