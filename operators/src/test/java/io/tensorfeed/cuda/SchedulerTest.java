package io.tensorfeed.cuda;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.tensorfeed.convert.Converter;
import io.tensorfeed.convert.ConverterHost;
import io.tensorfeed.convert.ConverterSettings;
import io.tensorfeed.convert.FrameInput;
import io.tensorfeed.convert.FrameResult;
import io.tensorfeed.convert.OpenEngine;
import io.tensorfeed.convert.Publisher;
import io.tensorfeed.cpu.CpuEngine;
import io.tensorfeed.cuda.driver.Context;
import io.tensorfeed.cuda.driver.DeviceBuffer;
import io.tensorfeed.cuda.driver.DriverException;
import io.tensorfeed.cuda.driver.GpuStream;
import io.tensorfeed.cuda.driver.HostBuffer;
import io.tensorfeed.cuda.driver.Resources;
import io.tensorfeed.engine.Engine;
import io.tensorfeed.engine.EngineStats;
import io.tensorfeed.engine.FatalDeviceException;
import io.tensorfeed.engine.Outcome;
import io.tensorfeed.engine.Work;
import io.tensorfeed.output.TensorBuffers;
import io.tensorfeed.recipe.Channels;
import io.tensorfeed.recipe.Dtype;
import io.tensorfeed.recipe.Each;
import io.tensorfeed.recipe.Interpolation;
import io.tensorfeed.recipe.Preset;
import io.tensorfeed.recipe.Recipe;
import io.tensorfeed.schemas.ByteSlice;
import io.tensorfeed.schemas.Finding;
import io.tensorfeed.schemas.Frame;
import io.tensorfeed.schemas.Region;
import io.tensorfeed.schemas.Tensor;
import io.tensorfeed.settings.ContextKind;
import io.tensorfeed.settings.GpuSettings;
import io.tensorfeed.settings.Slot;
import io.tensorfeed.testing.ColouredScenes;
import io.tensorfeed.testing.QueuedEngine;
import io.tensorfeed.testing.RandomFrames;
import io.tensorfeed.testing.TestImages;
import io.tensorfeed.testing.Works;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import java.util.stream.Stream;
import net.jqwik.api.Assume;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The real engine on the simulated driver. */
class SchedulerTest {
    private static final Recipe YOLO =
            Recipe.builder("yolo").preset(Preset.YOLO).dtype(Dtype.FLOAT16).build();

    private static QueuedEngine open(SimulatedDriver driver, GpuSettings settings) {
        return TestEngines.open(new SlotContexts(driver), settings, Slot.named("slot"));
    }

    private static List<Work> randomWorks(RandomFrames random, int count) {
        return Stream.generate(() -> Works.of(random.frame(48), random.recipe("a", 24), random.recipe("b", 24)))
                .limit(count)
                .toList();
    }

    private static void assertEqualsCpu(SimulatedDriver driver, GpuSettings settings, List<Work> works) {
        try (QueuedEngine engine = open(driver, settings)) {
            assertThat(Works.contents(Works.run(engine, works))).isEqualTo(Works.contents(Works.onCpu(works)));
        }
        driver.assertClean();
    }

    @Property(tries = 300, seed = "1")
    void tensorsEqualTheCpusInOrderWhateverTheChunksDepthAndTiming(@ForAll long seed) {
        RandomFrames random = new RandomFrames(seed);
        assertEqualsCpu(new SimulatedDriver(seed), random.gpuSettings(), randomWorks(random, 7));
    }

    @Test
    void framesOfOneChunkNeedNoEventBetweenTheirStages() {
        SimulatedDriver driver = new SimulatedDriver(4);
        driver.ignoresWaits = true;
        assertEqualsCpu(
                driver,
                GpuSettings.DEFAULT,
                List.of(Works.gray(40), Works.gray(41), Works.gray(42), Works.gray(43), Works.gray(44)));
    }

    @Test
    void theSimulationNoticesWorkThatEventsDoNotOrder() {
        SimulatedDriver driver = new SimulatedDriver(4);
        driver.ignoresWaits = true;
        assertThatThrownBy(() -> assertEqualsCpu(
                        driver, new GpuSettings(64, 3, 1, 1 << 30), List.of(Works.gray(40), Works.gray(41))))
                .isInstanceOfAny(AssertionError.class, IndexOutOfBoundsException.class);
    }

    @Test
    void theSimulationNoticesReuseEarlyReleaseDoubleReleaseAndLeaks() {
        SimulatedDriver driver = new SimulatedDriver(4096);
        Context context = driver.createContext(0, ContextKind.PLAIN);
        HostBuffer host = context.allocateHost(8);
        DeviceBuffer device = context.allocateDevice(8);
        GpuStream stream = context.createStream();
        stream.upload(host, 0, device, 0, 8);
        host.bytes().put(0, (byte) 1);
        device.close();
        device.close();
        stream.synchronize();
        assertThat(driver.misuses)
                .contains(
                        "pinned memory was written before its upload",
                        "a release under pending work",
                        "a second release");
        assertThat(driver.live).contains(host, stream, context);
    }

    @Test
    void onlyRowsThatTapsReadGoUpAndNoPaddingComesDown() {
        SimulatedDriver driver = new SimulatedDriver(1);
        Frame frame = Frame.builder("camera", 0, "nv12", 1920, 1080)
                .data(new RandomFrames(1).bytes(1920 * 1620))
                .build();
        assertEqualsCpu(driver, new GpuSettings(256 << 10, 3, 1, 1 << 30), List.of(Works.of(frame, YOLO)));
        // Three to one: 360 rows of each plane, and the tables.
        assertThat(driver.uploadedBytes).isBetween(720L * 1918, 720L * 1920 + 32_768);
        assertThat(driver.downloadedBytes).isEqualTo(3 * 640 * 360 * 2);
        assertThat(driver.uploads).isBetween(5, 6);
    }

    @Test
    void recipesAndRegionsShareOneUploadOfOnlyTheirColumns() {
        SimulatedDriver driver = new SimulatedDriver(2);
        Frame frame = Frame.builder("camera", 0, "gray8", 2048, 1024)
                .data(new RandomFrames(2).bytes(2048 * 1024))
                .regions(List.of(new Region(1000, 100, 256, 400, null), new Region(1000, 300, 256, 400, null)))
                .build();
        Recipe.Builder crops =
                Recipe.builder("a").each(Each.REGION).size(8, 8).interpolation(Interpolation.OPENCV_AREA);
        Recipe others = Recipe.builder("b").each(Each.REGION).size(16, 16).build();
        assertEqualsCpu(driver, GpuSettings.DEFAULT, List.of(Works.of(frame, crops.build(), others)));
        assertThat(driver.uploadedBytes).isBetween(256L * 600, 256L * 600 + 20_000);
    }

    @ParameterizedTest
    @CsvSource({"7680, 96, 32, 32", "96, 7680, 32, 32", "1, 1, 640, 64"})
    void scratchStaysSmallAtExtremeRatios(int width, int height, int toWidth, int toHeight) {
        SimulatedDriver driver = new SimulatedDriver(3);
        Frame frame = Frame.builder("camera", 0, "gray8", width, height)
                .data(new RandomFrames(3).bytes(width * height))
                .build();
        Recipe recipe = Recipe.builder("a")
                .size(toWidth, toHeight)
                .channels(Channels.GRAY)
                .interpolation(Interpolation.PILLOW_LANCZOS)
                .build();
        assertEqualsCpu(driver, GpuSettings.DEFAULT, List.of(Works.of(frame, recipe)));
        assertThat(driver.mostDeviceBytes).isLessThan(3 << 20);
    }

    @Property(tries = 30, seed = "3")
    void aHeaderStandsBeforeItsTensorUntouchedOnBothBackends(@ForAll long seed) {
        RandomFrames random = new RandomFrames(seed);
        List<Work> works = List.of(Works.of(random.frame(48), random.recipe("a", 24)));
        Assume.that(!works.get(0).tasks().isEmpty());
        byte[] header = random.bytes(random.between(1, 300));
        byte[] tensor = Works.tensor(Works.onCpu(works).get(0));
        for (QueuedEngine engine :
                List.of(open(new SimulatedDriver(seed), random.gpuSettings()), new QueuedEngine(new CpuEngine()))) {
            try (engine) {
                engine.header = header;
                assertThat(((Outcome.Converted) Works.run(engine, works).get(0))
                                .tensors()
                                .get(0)
                                .array())
                        .startsWith(header)
                        .endsWith(tensor)
                        .hasSize(header.length + tensor.length);
            }
        }
    }

    @Test
    void aFrameThatIsDoneWakesItsTaskAndSoDoesALostDevice() throws InterruptedException {
        SimulatedDriver driver = new SimulatedDriver(4096);
        Semaphore woken = new Semaphore(0);
        QueuedEngine engine = open(driver, GpuSettings.DEFAULT);
        engine.offer(Works.gray(9));
        assertThat(engine.poll()).isNull();
        engine.oldest().whenDone(woken::release);
        assertThat(woken.tryAcquire(30, TimeUnit.SECONDS)).isTrue();
        assertThat(engine.poll()).isInstanceOf(Outcome.Converted.class);

        engine.offer(Works.gray(9));
        driver.failingCall = driver.calls + 1;
        driver.failure = new FatalDeviceException("planted");
        engine.oldest().whenDone(woken::release);
        assertThat(woken.tryAcquire(30, TimeUnit.SECONDS)).isTrue();
        assertThatThrownBy(engine::poll).isInstanceOf(FatalDeviceException.class);
        assertThatThrownBy(engine::close).isInstanceOf(FatalDeviceException.class);
        driver.assertClean();
    }

    @Test
    void aSteadyStreamAllocatesNothingAndItsFiguresAreTheDrivers() {
        SimulatedDriver driver = new SimulatedDriver(4096);
        try (QueuedEngine engine = open(driver, GpuSettings.DEFAULT)) {
            Works.run(engine, Collections.nCopies(40, Works.gray(50)));
            EngineStats stats = engine.stats();
            assertThat(stats.allocations()).isEqualTo(stats.buffers()).isBetween(1L, (long)
                    GpuSettings.DEFAULT.depth());
            assertThat(stats.uses()).isEqualTo(40);
            assertThat(stats.buffersInUse()).isZero();
            assertThat(stats.deviceBytes()).isEqualTo(driver.deviceBytes);
            assertThat(stats.bytesUploaded()).isEqualTo(driver.uploadedBytes);
            assertThat(stats.bytesDownloaded())
                    .isEqualTo(driver.downloadedBytes)
                    .isEqualTo(40 * 50 * 50 * 3 + 40 * 4);
        }
    }

    @Test
    void aFullEngineRefusesWorkUntilAnOutcomeIsTaken() {
        try (QueuedEngine engine = open(new SimulatedDriver(5), new GpuSettings(64, 3, 1, 1 << 30))) {
            assertThat(Stream.generate(() -> engine.offer(Works.gray(9))).limit(4))
                    .containsExactly(true, true, true, false);
            engine.take();
            assertThat(engine.offer(Works.gray(9))).isTrue();
        }
    }

    @Test
    void buffersGrowOnlyToTheCapAndAFrameBeyondItIsRejectedAlone() {
        SimulatedDriver driver = new SimulatedDriver(6);
        List<Work> works = List.of(
                Works.gray(100), Works.gray(300), Works.gray(480), Works.gray(700), Works.gray(300), Works.gray(480));
        List<Outcome> outcomes;
        try (QueuedEngine engine = open(driver, new GpuSettings(1 << 16, 4, 1, 1 << 20))) {
            outcomes = Works.run(engine, works);
        }
        Finding error = ((Outcome.Rejected) outcomes.get(3)).error();
        assertThat(error.code()).isEqualTo("TOO_LARGE");
        assertThat(error.message()).contains("gpu.maxMemoryBytes");
        List<Outcome> expected = Works.onCpu(works);
        expected.set(3, outcomes.get(3));
        assertThat(Works.contents(outcomes)).isEqualTo(Works.contents(expected));
        assertThat(driver.mostDeviceBytes).isLessThanOrEqualTo(1 << 20);
        driver.assertClean();
    }

    @Test
    void aGpuWithRoomForOneFrameTakesThemOneAtATime() {
        SimulatedDriver driver = new SimulatedDriver(7);
        driver.deviceRoom = 50_000;
        assertEqualsCpu(driver, GpuSettings.DEFAULT, List.of(Works.gray(100), Works.gray(99), Works.gray(101)));
    }

    @Property(tries = 50, seed = "2")
    void closingWithFramesInFlightReleasesEverythingOnce(@ForAll long seed) {
        RandomFrames random = new RandomFrames(seed);
        SimulatedDriver driver = new SimulatedDriver(seed);
        QueuedEngine engine = open(driver, random.gpuSettings());
        randomWorks(random, 3).forEach(engine::offer);
        engine.offer(Works.of(
                TestImages.frame(TestImages.jpeg(TestImages.picture(24, 16, seed)))
                        .build(),
                Works.AS_IS));
        engine.close();
        engine.close();
        driver.assertClean();
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aFailureOfAnyCallIsThrownAndLeaksNothing(boolean fatal) {
        List<Work> works = List.of(Works.gray(20), Works.gray(30), Works.gray(20));
        GpuSettings settings = new GpuSettings(256, 2, 1, 1 << 30);
        SimulatedDriver rehearsal = new SimulatedDriver(8);
        assertEqualsCpu(rehearsal, settings, works);
        for (int call = 0; call < rehearsal.calls; call++) {
            SimulatedDriver driver = new SimulatedDriver(8);
            driver.failingCall = call;
            driver.failure = fatal ? new FatalDeviceException("planted") : new DriverException("planted");
            assertThatThrownBy(() -> {
                        try (QueuedEngine engine = open(driver, settings)) {
                            Works.run(engine, works);
                        }
                    })
                    .hasMessageContaining("planted")
                    .matches(thrown -> fatal == thrown instanceof FatalDeviceException);
            driver.assertClean();
        }
    }

    @Test
    void enginesInASlotShareItsContextOnAnyThreadAndSlotsSpreadOverGpus() {
        SimulatedDriver driver = new SimulatedDriver(9);
        driver.gpus = 4;
        SlotContexts contexts = new SlotContexts(driver);
        Function<String, QueuedEngine> open =
                slot -> TestEngines.open(contexts, GpuSettings.DEFAULT, new Slot(slot, List.of(1, 3)));
        List<QueuedEngine> engines = Stream.of("a", "a", "b", "c").map(open).toList();
        assertThat(driver.contextOrdinals).containsExactly(1, 3, 1);

        engines.get(0).close();
        engines.get(2).close();
        List<Work> works = List.of(Works.gray(12));
        assertThat(Works.contents(CompletableFuture.supplyAsync(() -> Works.run(engines.get(1), works))
                        .join()))
                .isEqualTo(Works.contents(Works.onCpu(works)));
        open.apply("d").close();
        assertThat(driver.contextOrdinals).containsExactly(1, 3, 1, 3);
        engines.forEach(QueuedEngine::close);
        driver.assertClean();
    }

    @Property(tries = 100, seed = "4")
    void aTensorThatStaysOnTheDeviceIsWholeAndPaddedThere(@ForAll long seed) {
        RandomFrames random = new RandomFrames(seed);
        SimulatedDriver driver = new SimulatedDriver(seed);
        SlotContexts contexts = new SlotContexts(driver);
        try (Resources owner = new Resources();
                QueuedEngine engine = TestEngines.open(contexts, random.gpuSettings(), Slot.named("slot"))) {
            Works.assertKeptAsOnCpu(
                    engine,
                    contexts.acquire(Slot.named("slot"), TestEngines.CONTEXT, owner),
                    randomWorks(random, 1).get(0));
        }
        driver.assertClean();
    }

    @Test
    void aRecipeThatChangesUnderItsNameGetsSchedulesOfItsOwn() {
        SimulatedDriver driver = new SimulatedDriver(5);
        List<FrameResult> results = new ArrayList<>();
        List<ByteSlice> expected = new ArrayList<>();
        Engine engine = CudaStart.open(new SlotContexts(driver), GpuSettings.DEFAULT, Slot.named("slot"));
        try (Converter converter = new Converter(
                ConverterSettings.of(),
                new OpenEngine(engine, null),
                ConverterHost.of(Publisher.to(TensorBuffers.fresh(), (ticket, result) -> results.add(result))))) {
            for (int version = 0; version < 6; version++) {
                Recipe recipe = Recipe.builder("a")
                        .size(8 + version / 2, 8)
                        .divisor(1 + version)
                        .build();
                converter.change(converter.load(List.of(recipe))).close();
                for (int x = 0; x < 3; x++) {
                    Frame frame = ColouredScenes.frame("cam", 3 * version + x, x, 0xff)
                            .build();
                    converter.submit(FrameInput.of(frame));
                    expected.add(ByteSlice.of(Works.tensor(frame, recipe)));
                }
            }
            converter.drain();
        }
        assertThat(results)
                .flatExtracting(FrameResult::tensors)
                .extracting(Tensor::data)
                .isEqualTo(expected);
        driver.assertClean();
    }
}
