package io.tensorfeed.cuda;

import static org.assertj.core.api.Assertions.assertThat;

import io.tensorfeed.cpu.CpuEngine;
import io.tensorfeed.cuda.driver.Context;
import io.tensorfeed.cuda.driver.GpuStream;
import io.tensorfeed.cuda.driver.Resources;
import io.tensorfeed.cuda.jpeg.ImageRoom;
import io.tensorfeed.cuda.jpeg.ScanFilter;
import io.tensorfeed.cuda.memory.FrameBuffers;
import io.tensorfeed.engine.DecoderKind;
import io.tensorfeed.engine.Engine;
import io.tensorfeed.engine.Outcome;
import io.tensorfeed.engine.Surface;
import io.tensorfeed.engine.Work;
import io.tensorfeed.image.CorruptImageException;
import io.tensorfeed.image.ImageCodec;
import io.tensorfeed.image.JpegFile;
import io.tensorfeed.recipe.Dtype;
import io.tensorfeed.recipe.Interpolation;
import io.tensorfeed.recipe.Recipe;
import io.tensorfeed.schemas.ByteSlice;
import io.tensorfeed.schemas.Frame;
import io.tensorfeed.settings.GpuSettings;
import io.tensorfeed.settings.Slot;
import io.tensorfeed.testing.JpegQuirk;
import io.tensorfeed.testing.QueuedEngine;
import io.tensorfeed.testing.RandomFrames;
import io.tensorfeed.testing.TestImages;
import io.tensorfeed.testing.Works;
import java.awt.image.BufferedImage;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** nvJPEG and the scan filter against the host's libjpeg and the host's check. */
@ExtendWith(RequiresGpu.class)
class JpegGpuTest {
    private static final Slot SLOT = Slot.named("jpeg");
    private static final Resources KEPT = new Resources();
    private static final ScanFilter FILTER = new ScanFilter();
    private static Context context;

    private static List<Outcome> onGpu(List<Work> works) {
        try (QueuedEngine engine = TestEngines.open(GpuSettings.DEFAULT, SLOT)) {
            return Works.run(engine, works);
        }
    }

    @BeforeAll
    static void keepOneContext() {
        context = SlotContexts.ofThisMachine().acquire(SLOT, TestEngines.CONTEXT, KEPT);
    }

    @AfterAll
    static void releaseIt() {
        context.makeCurrent();
        KEPT.close();
    }

    @ParameterizedTest
    @CsvSource({
        "2,2,0,false",
        "2,1,0,false",
        "1,1,0,false",
        "1,2,0,false",
        "4,1,0,false",
        "4,2,0,false",
        "2,2,3,false",
        "2,2,0,true",
        "0,0,0,false",
        "0,0,0,true"
    })
    void nvjpegFollowsLibjpegAtAnySizeAndOrientation(int across, int down, int restartInterval, boolean progressive) {
        RandomFrames random = new RandomFrames(across * 100L + down);
        List<Work> works = new ArrayList<>();
        for (int index = 0; index < 40; index++) {
            int width = index == 0 ? 1920 : random.between(1, index < 12 ? 20 : 400);
            int height = index == 0 ? 1080 : random.between(1, index < 12 ? 20 : 400);
            BufferedImage picture = TestImages.picture(width, height, index);
            byte[] jpeg = across == 0
                    ? TestImages.jpeg(
                            TestImages.gray(picture), 1 + index % 2, 1 + index % 2, restartInterval, progressive)
                    : TestImages.jpeg(picture, across, down, restartInterval, progressive);
            jpeg = !progressive && index % 3 == 0
                    ? TestImages.withoutHuffmanTables(jpeg)
                    : TestImages.withThumbnail(jpeg);
            Frame frame = random.view(
                            TestImages.frame(Arrays.copyOf(jpeg, jpeg.length + index)), width, height, index % 8)
                    .build();
            works.add(Works.of(frame, Works.AS_IS));
        }
        String kind = across + "x" + down + ", restart " + restartInterval + ", progressive " + progressive;
        assertThat(assertFollowsLibjpeg(kind, works)).doesNotContainKey(DecoderKind.HOST);
    }

    /** Returns how many images each decoder took. */
    private static Map<DecoderKind, Long> assertFollowsLibjpeg(String kind, List<Work> works) {
        List<Outcome> actual = onGpu(works);
        List<Outcome> expected = Works.onCpu(works);
        double[] differences = IntStream.range(0, works.size())
                .mapToDouble(index ->
                        Works.meanDifference(Works.tensor(actual.get(index)), Works.tensor(expected.get(index))))
                .toArray();
        Map<DecoderKind, Long> decoders = actual.stream()
                .collect(Collectors.groupingBy(
                        outcome -> ((Outcome.Converted) outcome).decoder(), TreeMap::new, Collectors.counting()));
        System.out.printf(
                "%s: %s; levels from libjpeg: mean %.3f, worst image %.3f%n",
                kind,
                decoders,
                Arrays.stream(differences).average().orElseThrow(),
                Arrays.stream(differences).max().orElseThrow());
        assertThat(Arrays.stream(differences).max().orElseThrow()).isLessThanOrEqualTo(1);
        return decoders;
    }

    @ParameterizedTest
    @EnumSource(JpegQuirk.class)
    void anUnusualFileIsDecodedRightByWhicheverDecoderTakesIt(JpegQuirk quirk) {
        List<Work> works = Stream.of(
                        TestImages.picture(67, 45, 1),
                        TestImages.picture(640, 481, 2),
                        TestImages.picture(1280, 720, 3))
                .map(picture -> Works.of(TestImages.frame(quirk.encode(picture)).build(), Works.AS_IS))
                .toList();
        Map<DecoderKind, Long> decoders = assertFollowsLibjpeg(quirk.name(), works);

        if (quirk.isIrregular()) {
            assertThat(decoders).doesNotContainKey(DecoderKind.HOST);
        }
        try (Engine engine = CudaEngine.open(GpuSettings.DEFAULT, SLOT)) {
            assertThat(Works.warning(engine, works.get(1))).isEqualTo(Works.warning(new CpuEngine(), works.get(1)));
        }
    }

    @Test
    void theLargestImagesAreDecodedRight() {
        assertFollowsLibjpeg(
                "largest",
                Stream.of(
                                TestImages.picture(16_384, 17, 1),
                                TestImages.picture(17, 16_384, 2),
                                TestImages.picture(7680, 4320, 3))
                        .map(picture -> Works.of(
                                TestImages.frame(TestImages.jpeg(picture)).build(), Works.AS_IS))
                        .toList());
    }

    @Test
    void aMixedStreamKeepsItsOrderAndRejectsExactlyWhatTheCpuRejects() {
        RandomFrames random = new RandomFrames(7);
        List<Work> works = new ArrayList<>();
        for (int index = 0; index < 120; index++) {
            BufferedImage picture = TestImages.picture(random.between(64, 500), random.between(64, 500), index);
            Recipe recipe = Recipe.builder("a")
                    .size(48, 40)
                    .dtype(Dtype.UINT8)
                    .interpolation(random.oneOf(List.of(Interpolation.values())))
                    .build();
            Frame frame =
                    switch (random.between(0, 5)) {
                        case 0 -> random.frame(200);
                        case 1 -> TestImages.frame(TestImages.png(picture)).build();
                        case 2 ->
                            TestImages.frame(TestImages.withGap(TestImages.jpeg(picture)))
                                    .build();
                        default ->
                            TestImages.frame(TestImages.jpeg(
                                            index % 4 == 0 ? TestImages.gray(picture) : picture,
                                            random.between(1, 2),
                                            1,
                                            0,
                                            index % 5 == 0))
                                    .build();
                    };
            works.add(Works.of(frame, recipe));
        }
        List<Outcome> actual = onGpu(works);
        List<Outcome> expected = Works.onCpu(works);
        assertThat(expected).hasAtLeastOneElementOfType(Outcome.Rejected.class);
        for (int index = 0; index < works.size(); index++) {
            if (expected.get(index) instanceof Outcome.Converted onCpu) {
                boolean jpeg = works.get(index).surface() instanceof Surface.Encoded encoded
                        && encoded.image().file() instanceof JpegFile;
                assertThat(Works.meanDifference(Works.tensor(actual.get(index)), Works.tensor(onCpu)))
                        .isLessThanOrEqualTo(jpeg ? 1 : 0);
            } else {
                assertThat(actual.get(index)).isEqualTo(expected.get(index));
            }
        }
    }

    @Test
    void theScanFilterProvesWholeImagesAndNeverADamagedOne() throws CorruptImageException {
        RandomFrames random = new RandomFrames(8);
        int damaged = 0;
        context.makeCurrent();
        try (Resources resources = new Resources()) {
            FrameBuffers buffers = resources.add(FrameBuffers.allocate(context, 1, 4 << 20, 4 << 20));
            GpuStream stream = resources.add(context.createStream());
            for (int image = 0; image < 24; image++) {
                BufferedImage picture = TestImages.picture(
                        image < 4 ? 1920 : random.between(64, 700), image < 4 ? 1080 : random.between(64, 700), image);
                byte[] jpeg = TestImages.jpeg(
                        image % 7 == 6 ? TestImages.gray(picture) : picture,
                        random.between(1, 2),
                        random.between(1, 2),
                        random.oneOf(List.of(0, 0, 1, 40)),
                        false);
                assertThat(proves((JpegFile) ImageCodec.JPEG.read(ByteSlice.of(jpeg)), buffers, stream))
                        .as("image %d", image)
                        .isTrue();
                for (int trial = 0; trial < 25; trial++) {
                    int at = random.between(TestImages.find(jpeg, 0xda) + 14, jpeg.length - 40);
                    byte[] changed =
                            TestImages.splice(jpeg, at, random.between(0, 30), random.bytes(random.between(0, 3)));
                    boolean proved = false;
                    try {
                        JpegFile file = (JpegFile) ImageCodec.JPEG.read(ByteSlice.of(changed));
                        proved = proves(file, buffers, stream);
                        file.checkScans();
                    } catch (CorruptImageException e) {
                        assertThat(proved).as(e.reason()).isFalse();
                        damaged++;
                    }
                }
            }
        }
        System.out.println(damaged + " of 600 changed images were damaged, and the filter proved none of those");
        assertThat(damaged).isGreaterThan(100);
    }

    private static boolean proves(JpegFile jpeg, FrameBuffers buffers, GpuStream stream) {
        ImageRoom room = new ImageRoom(jpeg, 0, 0, ScanFilter.bytesFor(jpeg), 0, 0);
        int size = FILTER.prepare(room, buffers);
        if (size == 0) {
            return false;
        }
        ScanFilter.start(room, buffers, size, stream);
        stream.synchronize();
        return ScanFilter.proved(room, buffers);
    }
}
