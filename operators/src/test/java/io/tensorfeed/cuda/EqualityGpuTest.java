package io.tensorfeed.cuda;

import static org.assertj.core.api.Assertions.assertThat;

import io.tensorfeed.cuda.driver.Context;
import io.tensorfeed.cuda.driver.Resources;
import io.tensorfeed.engine.Work;
import io.tensorfeed.layout.Formats;
import io.tensorfeed.layout.PixelFormat;
import io.tensorfeed.recipe.Channels;
import io.tensorfeed.recipe.Interpolation;
import io.tensorfeed.recipe.Recipe;
import io.tensorfeed.schemas.Frame;
import io.tensorfeed.settings.GpuSettings;
import io.tensorfeed.settings.Slot;
import io.tensorfeed.testing.QueuedEngine;
import io.tensorfeed.testing.RandomFrames;
import io.tensorfeed.testing.Works;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** CUDA against the CPU, byte for byte, with outputs poisoned first. */
@ExtendWith(RequiresGpu.class)
class EqualityGpuTest {
    private static WatchedGpu gpu;

    @BeforeAll
    static void openGpu() {
        gpu = new WatchedGpu(false);
    }

    @AfterAll
    static void closeGpu() {
        gpu.close();
    }

    static Stream<String> formats() {
        return RandomFrames.RAW_FORMATS.stream().map(PixelFormat::name);
    }

    private static void assertEqualsCpu(GpuSettings settings, List<Work> works) {
        try (QueuedEngine engine = gpu.open(settings)) {
            List<Object> actual = Works.contents(Works.run(engine, works));
            List<Object> expected = Works.contents(Works.onCpu(works));
            assertThat(IntStream.range(0, works.size())
                            .filter(index -> !actual.get(index).equals(expected.get(index))))
                    .as("frames that differ, with %s", settings)
                    .isEmpty();
        }
    }

    @ParameterizedTest
    @MethodSource("formats")
    void everyInterpolationAndOrientationOfAFormat(String name) {
        RandomFrames random = new RandomFrames(name.hashCode());
        PixelFormat.Raw format = (PixelFormat.Raw) Formats.find(name).orElseThrow();
        for (Interpolation interpolation : Interpolation.values()) {
            assertEqualsCpu(
                    random.gpuSettings(),
                    IntStream.range(0, 8)
                            .mapToObj(orientation -> Works.of(
                                    random.frame(format, 160, orientation),
                                    Recipe.builder("resized")
                                            .size(random.between(1, 90), random.between(1, 90))
                                            .interpolation(interpolation)
                                            .build(),
                                    random.recipe("any", 90, interpolation)))
                            .toList());
        }
    }

    @ParameterizedTest
    @ValueSource(longs = {1, 2, 3, 4, 5, 6})
    void largeFramesOfMixedFormats(long seed) {
        RandomFrames random = new RandomFrames(seed);
        assertEqualsCpu(
                new GpuSettings(1 << random.between(14, 21), random.between(1, 6), 1, 1 << 30),
                Stream.generate(() -> Works.of(random.frame(2000), random.recipe("a", 700), random.recipe("b", 300)))
                        .limit(8)
                        .toList());
    }

    @ParameterizedTest
    @CsvSource({"7680, 4320, 32", "1, 1, 640", "1, 16384, 224"})
    void extremeRatios(int width, int height, int side) {
        Frame frame = Frame.builder("camera", 0, "gray8", width, height)
                .data(new RandomFrames(side).bytes(width * height))
                .build();
        assertEqualsCpu(
                GpuSettings.DEFAULT,
                List.of(Works.of(
                        frame,
                        Stream.of(Interpolation.values())
                                .map(filter -> Recipe.builder(filter.name())
                                        .size(side, side)
                                        .channels(Channels.GRAY)
                                        .interpolation(filter)
                                        .build())
                                .toArray(Recipe[]::new))));
    }

    @Test
    void slotsRunSideBySideEachInItsOwnContext() {
        IntStream.range(0, 4).parallel().forEach(slot -> {
            RandomFrames random = new RandomFrames(slot);
            List<Work> works = Stream.generate(() -> Works.of(random.frame(300), random.recipe("a", 200)))
                    .limit(30)
                    .toList();
            try (QueuedEngine engine = TestEngines.open(random.gpuSettings(), new Slot("slot " + slot, List.of(0)))) {
                assertThat(Works.contents(Works.run(engine, works))).isEqualTo(Works.contents(Works.onCpu(works)));
            }
        });
    }

    @Test
    void tensorsThatStayOnTheDeviceAreWholeAndPaddedThere() {
        RandomFrames random = new RandomFrames(9);
        try (Resources owner = new Resources();
                QueuedEngine engine = gpu.open(random.gpuSettings())) {
            Context context = SlotContexts.ofThisMachine().acquire(Slot.named("watched"), TestEngines.CONTEXT, owner);
            for (int frame = 0; frame < 100; frame++) {
                Works.assertKeptAsOnCpu(
                        engine, context, Works.of(random.frame(300), random.recipe("a", 200), random.recipe("b", 90)));
            }
        }
    }
}
