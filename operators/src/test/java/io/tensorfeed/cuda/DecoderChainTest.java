package io.tensorfeed.cuda;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.tensorfeed.cuda.driver.GpuStream;
import io.tensorfeed.cuda.driver.JpegDecoder;
import io.tensorfeed.cuda.driver.OutOfGpuMemoryException;
import io.tensorfeed.engine.DecoderKind;
import io.tensorfeed.engine.Engine;
import io.tensorfeed.engine.FatalDeviceException;
import io.tensorfeed.engine.Outcome;
import io.tensorfeed.engine.Work;
import io.tensorfeed.settings.GpuSettings;
import io.tensorfeed.settings.Slot;
import io.tensorfeed.testing.QueuedEngine;
import io.tensorfeed.testing.RandomFrames;
import io.tensorfeed.testing.TestImages;
import io.tensorfeed.testing.Works;
import java.util.List;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** Compressed frames through the real engine, on the simulated driver and decoders. */
class DecoderChainTest {
    private final SimulatedDriver driver = new SimulatedDriver(1);
    private final SimulatedJpegDecoder hardware = new SimulatedJpegDecoder(DecoderKind.NVJPEG_HARDWARE);
    private final SimulatedJpegDecoder general = new SimulatedJpegDecoder(DecoderKind.NVJPEG);

    private QueuedEngine open(JpegDecoder... decoders) {
        driver.decoders = () -> List.of(decoders);
        return TestEngines.open(new SlotContexts(driver), new GpuSettings(512, 2, 4, 1 << 30), Slot.named("slot"));
    }

    private static byte[] jpeg(int width) {
        return TestImages.jpeg(TestImages.picture(width, 40, width), 1, 1, 0, false);
    }

    private static Work work(byte[] image) {
        return Works.of(TestImages.frame(image).build(), Works.AS_IS);
    }

    private static List<String> decoders(List<Outcome> outcomes) {
        return outcomes.stream()
                .map(outcome -> outcome instanceof Outcome.Converted converted
                        ? "" + converted.decoder()
                        : ((Outcome.Rejected) outcome).error().code())
                .toList();
    }

    @AfterEach
    void nothingIsMisusedOrLeaked() {
        driver.assertClean();
    }

    @Test
    void eachImageGoesToTheBestDecoderThatTakesItAndACorruptOneIsRejectedAlone() {
        hardware.refuses = jpeg -> jpeg.width() == 31;
        hardware.failsOn = jpeg -> jpeg.width() == 32 || jpeg.width() == 33;
        general.failsOn = jpeg -> jpeg.width() == 33;
        List<Work> works = List.of(
                work(jpeg(30)),
                work(jpeg(31)),
                work(jpeg(32)),
                work(jpeg(33)),
                work(TestImages.withGap(jpeg(34))),
                Works.of(new RandomFrames(1).frame(20), Works.AS_IS),
                work(TestImages.png(TestImages.picture(9, 7, 0))),
                work(jpeg(35)));
        try (QueuedEngine engine = open(hardware, general)) {
            List<Outcome> outcomes = Works.run(engine, works);
            assertThat(decoders(outcomes))
                    .containsExactly(
                            "NVJPEG_HARDWARE",
                            "NVJPEG",
                            "NVJPEG",
                            "HOST",
                            "CORRUPT_IMAGE",
                            "null",
                            "HOST",
                            "NVJPEG_HARDWARE");
            assertThat(Works.contents(outcomes)).isEqualTo(Works.contents(Works.onCpu(works)));
            assertThat(engine.stats().decoderFallbacks()).isEqualTo(3);
        }
        assertThat(List.of(hardware.closes, general.closes)).containsExactly(1, 1);
    }

    @Test
    void headersThatADecoderHasAcceptedAreNotPutToItAgainButRefusedOnesAre() {
        List<Work> works = Stream.of(1, 2, 3)
                .map(seed -> work(TestImages.jpeg(TestImages.picture(30, 40, seed), 1, 1, 0, false)))
                .toList();
        hardware.refuses = jpeg -> hardware.questions == 1;
        try (QueuedEngine engine = open(hardware, general)) {
            List<Outcome> outcomes = works.stream()
                    .map(work -> Works.run(engine, List.of(work)).get(0))
                    .toList();

            assertThat(decoders(outcomes)).containsExactly("NVJPEG", "NVJPEG_HARDWARE", "NVJPEG_HARDWARE");
            assertThat(Works.contents(outcomes)).isEqualTo(Works.contents(Works.onCpu(works)));
            assertThat(hardware.questions).isEqualTo(2);
        }
    }

    @Test
    void aFileWithOtherHeadersOrFurtherScansIsAlwaysAskedAbout() {
        byte[] progressive = TestImages.jpeg(TestImages.picture(30, 40, 1), 1, 1, 0, true);
        byte[] restarting = TestImages.jpeg(TestImages.picture(30, 40, 1), 1, 1, 2, false);
        try (QueuedEngine engine = open(hardware)) {
            Works.run(
                    engine,
                    Stream.of(jpeg(30), restarting, progressive, progressive)
                            .map(DecoderChainTest::work)
                            .toList());

            assertThat(hardware.questions).isEqualTo(4);
        }
    }

    @Test
    void strayBytesReachNoDecoderAndAreReportedAsOnTheCpu() {
        byte[] regular = jpeg(30);
        hardware.failsOn = jpeg -> jpeg.irregularity() != null || jpeg.cleanLength() > regular.length;
        List<Work> works = List.of(
                work(TestImages.splice(regular, regular.length - 2, 0, new byte[900])),
                work(TestImages.splice(regular, regular.length - 2, 2)),
                work(regular));
        try (QueuedEngine engine = open(hardware)) {
            List<Outcome> outcomes = Works.run(engine, works);
            assertThat(decoders(outcomes)).containsOnly("NVJPEG_HARDWARE");
            assertThat(Works.contents(outcomes)).isEqualTo(Works.contents(Works.onCpu(works)));
        }
        try (Engine engine = CudaStart.open(new SlotContexts(driver), GpuSettings.DEFAULT, Slot.named("slot"))) {
            assertThat(works.stream().map(work -> Works.warning(engine, work)))
                    .satisfiesExactly(
                            warning -> assertThat(warning.message()).contains("900 stray"),
                            warning -> assertThat(warning.message()).contains("no end marker"),
                            warning -> assertThat(warning).isNull());
        }
    }

    @Test
    void withoutNvjpegTheHostDecodesAndEachFrameCountsAsAFallback() {
        List<Work> works = List.of(work(jpeg(30)), work(TestImages.withGap(jpeg(34))), work(jpeg(31)));
        try (QueuedEngine engine = open()) {
            List<Outcome> outcomes = Works.run(engine, works);
            assertThat(decoders(outcomes)).containsExactly("HOST", "CORRUPT_IMAGE", "HOST");
            assertThat(Works.contents(outcomes)).isEqualTo(Works.contents(Works.onCpu(works)));
            assertThat(engine.stats().decoderFallbacks()).isEqualTo(2);
        }
    }

    @Test
    void nvjpegThatFailsToStartIsTriedAgain() {
        AtomicInteger starts = new AtomicInteger();
        try (QueuedEngine engine = open()) {
            driver.decoders = () -> {
                if (starts.incrementAndGet() < 3) {
                    throw new OutOfGpuMemoryException("no room");
                }
                return List.of(general);
            };

            assertThat(IntStream.range(30, 35)
                            .mapToObj(width -> decoders(Works.run(engine, List.of(work(jpeg(width)))))
                                    .get(0)))
                    .containsExactly("HOST", "HOST", "HOST", "NVJPEG", "NVJPEG");
        }
    }

    @Test
    void theHostChecksJpegsWhileTheGpuHasNoStreamForThat() {
        List<Work> works = List.of(work(jpeg(31)), work(TestImages.withGap(jpeg(34))));
        try (QueuedEngine engine = open(hardware)) {
            long atStart =
                    driver.live.stream().filter(GpuStream.class::isInstance).count();
            Works.run(engine, List.of(work(jpeg(30))));
            assertThat(driver.live)
                    .as("the streams of one check and of the decoder are made late")
                    .filteredOn(GpuStream.class::isInstance)
                    .hasSize((int) atStart + 2);

            driver.refusesStreams = true;
            assertThat(decoders(Works.run(engine, works))).containsExactly("NVJPEG_HARDWARE", "CORRUPT_IMAGE");
        }
    }

    @Test
    void aLoneFrameStartsAtOnceAndThoseThatWaitAreBatched() throws InterruptedException {
        Semaphore started = new Semaphore(0);
        Semaphore proceed = new Semaphore(0);
        hardware.beforeBatch = () -> {
            started.release();
            proceed.acquireUninterruptibly();
        };
        hardware.failsOn = jpeg -> jpeg.width() == 38;
        try (QueuedEngine engine = open(hardware, general)) {
            engine.offer(work(jpeg(30)));
            boolean startedAlone = started.tryAcquire(30, TimeUnit.SECONDS);
            List<Boolean> taken = IntStream.range(32, 40)
                    .mapToObj(width -> engine.offer(work(jpeg(width))))
                    .toList();
            proceed.release(100);
            assertThat(startedAlone).isTrue();
            assertThat(taken)
                    .as("two batches may be in flight")
                    .containsExactly(true, true, true, true, true, true, true, false);
            assertThat(decoders(Stream.generate(engine::take).limit(8).toList()))
                    .containsOnlyOnce("NVJPEG")
                    .endsWith("NVJPEG");
        }
        assertThat(hardware.batchSizes).containsExactly(1, 4, 3, 1, 1, 1);
    }

    @Test
    void aDeviceLostWhileDecodingIsThrownAsItself() {
        hardware.beforeBatch = () -> {
            throw new FatalDeviceException("lost");
        };
        try (QueuedEngine engine = open(hardware)) {
            assertThatThrownBy(() -> Works.run(engine, List.of(work(jpeg(30)))))
                    .isInstanceOf(FatalDeviceException.class);
        }
    }
}
