package io.tensorfeed.inspect.layout;

import static io.tensorfeed.inspect.Storage.inspect;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import io.tensorfeed.inspect.Picture;
import io.tensorfeed.inspect.PixelInspector;
import io.tensorfeed.inspect.Storage;
import io.tensorfeed.inspect.Storage.Filler;
import io.tensorfeed.inspect.content.Fingerprint;
import io.tensorfeed.layout.PixelFormat;
import io.tensorfeed.layout.RawFrame;
import io.tensorfeed.schemas.ByteSlice;
import io.tensorfeed.schemas.Finding;
import io.tensorfeed.schemas.Frame;
import io.tensorfeed.schemas.Plane;
import io.tensorfeed.schemas.Rect;
import io.tensorfeed.testing.RandomFrames;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.assertj.core.groups.Tuple;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class LayoutChecksTest {
    private static final int WIDTH = 202;
    private static final int HEIGHT = 136;
    private static final Picture SCENE = Picture.scene(WIDTH, HEIGHT, 1);

    static Stream<String> formats() {
        return RandomFrames.RAW_FORMATS.stream().map(PixelFormat::name);
    }

    private static Storage tight(String format) {
        return Storage.tight(format, WIDTH, HEIGHT);
    }

    private static Storage aligned(Storage storage, int bytes) {
        return storage.withPitch((int) Rows.roundUp(storage.pitch(), bytes));
    }

    private static List<Tuple> numbers(Frame.Builder frame) {
        return inspect(frame).stream()
                .map(finding -> tuple(finding.code(), finding.plane(), finding.expected(), finding.actual()))
                .toList();
    }

    private static Tuple pitch(int plane, long expected, long actual) {
        return tuple("PITCH_SUSPECT", plane, expected, actual);
    }

    private static Tuple offset(int plane, long expected, long actual) {
        return tuple("CHROMA_OFFSET_SUSPECT", plane, expected, actual);
    }

    @ParameterizedTest
    @MethodSource("formats")
    void paddingThatIsLeftOutIsFoundInEveryFormatEitherWayUp(String format) {
        for (Storage declared : List.of(tight(format), tight(format).flipped())) {
            Storage truth = aligned(declared, 128);
            byte[] data = truth.store(SCENE);

            assertThat(numbers(declared.declare(data)))
                    .containsExactly(pitch(
                            0,
                            truth.planes().get(0).pitch(),
                            declared.planes().get(0).pitch()));
            assertThat(inspect(truth.declare(data))).isEmpty();
        }
    }

    @ParameterizedTest
    @EnumSource(Filler.class)
    void whatFillsTheSpareBytesChangesNoVerdict(Filler filler) {
        for (String format : List.of("gray8", "bgr24", "nv12", "i420")) {
            Storage padded = aligned(tight(format), 64).withRows(144);
            int length = 3 * padded.length();
            byte[] data = padded.store(SCENE, filler, length);

            assertThat(inspect(padded.declare(data))).isEmpty();
            assertThat(inspect(tight(format).declare(tight(format).store(SCENE, filler, length))))
                    .isEmpty();
            assertThat(numbers(tight(format).declare(data)))
                    .containsExactly(pitch(0, padded.pitch(), tight(format).pitch()));
        }
    }

    @Test
    void aPitchThatIsOneByteOrOnePixelShortIsFound() {
        Storage bitmap = Storage.tight("bgr24", 201, HEIGHT);
        Storage gray = Storage.tight("gray8", 199, HEIGHT);

        assertThat(numbers(bitmap.declare(aligned(bitmap, 4).store(SCENE)))).containsExactly(pitch(0, 604, 603));
        assertThat(numbers(gray.declare(aligned(gray, 4).store(SCENE)))).containsExactly(pitch(0, 200, 199));
    }

    @Test
    void paddingThatIsNotThereIsFound() {
        Storage declared = aligned(tight("bgra"), 256);
        byte[] data = tight("bgra").store(SCENE, Filler.ZEROS, declared.length());

        assertThat(numbers(declared.declare(data))).containsExactly(pitch(0, 808, 1024));
    }

    @Test
    void aBottomUpPlaneMayHaveTheRightOffsetAndTheWrongPitch() {
        Storage truth = aligned(tight("bgra"), 256).flipped();
        Plane top = new Plane(truth.planes().get(0).offset(), -808);

        assertThat(inspect(truth.declare(truth.store(SCENE)).planes(List.of(top))))
                .extracting(Finding::message)
                .containsExactly(
                        "the rows of plane 0 line up at a pitch of -1024, not the declared -808;" + " give that pitch");
    }

    @Test
    void aChromaPlaneCanHaveAWrongPitchOfItsOwn() {
        Storage truth = aligned(tight("nv12"), 256);
        List<Plane> planes = List.of(new Plane(0, 256), new Plane(256 * HEIGHT, WIDTH));

        assertThat(numbers(truth.declare(truth.store(SCENE)).planes(planes))).containsExactly(pitch(1, 256, WIDTH));
    }

    @ParameterizedTest
    @ValueSource(ints = {-2, -1, 1, 2})
    void slantedStripesAreNoShear(int slant) {
        Picture stripes =
                new Picture(199, HEIGHT, (x, y) -> (int) (128 + 100 * Math.sin((x + slant * y) / 2.3)) * 0x010101);
        for (int padding = 0; padding <= 3; padding++) {
            Storage storage = Storage.tight("gray8", 199, HEIGHT).withPitch(199 + padding);

            assertThat(inspect(storage.declare(storage.store(stripes, Filler.EDGE, 202 * HEIGHT))))
                    .isEmpty();
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"nv12", "nv21", "nv16", "p010", "i420", "yv12", "i422", "i444", "i010"})
    void anAlignedHeightThatIsLeftOutOrImaginedGivesEachChromaPlanesOffset(String format) {
        for (Storage exact : List.of(tight(format), tight(format).flipped())) {
            Storage taller = exact.withRows(144);
            for (Filler filler : List.of(Filler.ZEROS, Filler.EDGE)) {
                assertOffsetsFound(taller, exact, taller.store(SCENE, filler, taller.length()));
                assertOffsetsFound(exact, taller, exact.store(SCENE, filler, taller.length()));
            }
        }
    }

    private static void assertOffsetsFound(Storage truth, Storage declared, byte[] data) {
        assertThat(numbers(declared.declare(data)))
                .containsExactlyElementsOf(Stream.of(1, 2)
                        .limit(truth.planes().size() - 1L)
                        .map(plane -> offset(
                                plane,
                                truth.planes().get(plane).offset(),
                                declared.planes().get(plane).offset()))
                        .toList());
        assertThat(inspect(truth.declare(data))).isEmpty();
    }

    @Test
    void interleavedChromaPlanesMoveTogether() {
        byte[] data = tight("nv21").withRows(144).store(SCENE);
        long declared = WIDTH * HEIGHT;
        List<Plane> planes = List.of(
                new Plane(0, WIDTH), new Plane(declared + 1, WIDTH, 2, null), new Plane(declared, WIDTH, 2, null));

        assertThat(numbers(tight("i420").declare(data).planes(planes)))
                .containsExactly(offset(1, WIDTH * 144 + 1, declared + 1), offset(2, WIDTH * 144, declared));
    }

    @ParameterizedTest
    @CsvSource({
        "yuyv,uyvy",
        "vyuy,yvyu",
        "nv12,i420",
        "yv12,nv21",
        "i422,nv16",
        "nv24,i444",
        "p010,i010",
        "rgb-planar,rgb24",
        "bgr24,bgr-planar",
        "bgra,abgr",
        "argb,rgba",
        "rgb565be,rgb565le",
        "gray16be,gray16",
        "gray16,gray16be",
        "gray16,gray12",
        "gray14,gray10",
        "bayer_grbg16,bayer_grbg10",
        "mipi10,mono10p",
        "mono12packed,mipi12",
        "bayer_rggb12mipi,bayer_rggb12p"
    })
    void aSiblingFormatIsNamedWithOrWithoutPadding(String truth, String declared) {
        for (int pixels : List.of(200, 208)) {
            Storage stored = Storage.tight(truth, 200, HEIGHT)
                    .withPitch(Storage.tight(truth, pixels, HEIGHT).pitch());
            Storage claimed = Storage.tight(declared, 200, HEIGHT)
                    .withPitch(Storage.tight(declared, pixels, HEIGHT).pitch());
            byte[] data = stored.store(SCENE);
            assertThat(SiblingCheck.better((RawFrame)
                                    Storage.prove(claimed.declare(data).build()))
                            .orElseThrow())
                    .satisfies(
                            reading -> assertThat(reading.format().name()).isEqualTo(truth),
                            reading -> assertThat(reading.planes()).isEqualTo(stored.planes()));
            assertThat(inspect(stored.declare(data))).isEmpty();
            if (pixels == 200) {
                assertThat(inspect(claimed.declare(data)))
                        .singleElement()
                        .satisfies(finding -> assertThat(finding.message()).contains(" " + truth + " "));
            }
        }
    }

    @Test
    void samplesThatUseOnlySomeOfTheirBitsAreNoSibling() {
        byte[] gray = tight("gray8").store(SCENE);
        for (int shift : List.of(0, 2, 4, 6, 8)) {
            ByteBuffer words = ByteBuffer.allocate(2 * gray.length).order(ByteOrder.LITTLE_ENDIAN);
            for (byte level : gray) {
                words.putShort((short) ((level & 0xff) << shift));
            }
            assertThat(inspect(tight("gray16").declare(words.array())))
                    .as("shifted by %d", shift)
                    .isEmpty();
        }
    }

    @Test
    void noiseBehindAGrayPictureIsNotItsChroma() {
        Picture gray = new Picture(WIDTH, HEIGHT, (x, y) -> (SCENE.rgb(x, y) & 0xff) * 0x010101);
        for (String format : List.of("nv12", "i420", "i444")) {
            Storage storage = tight(format);

            assertThat(inspect(storage.declare(storage.store(gray, Filler.NOISE, 4 * storage.length()))))
                    .isEmpty();
        }
    }

    @ParameterizedTest
    @CsvSource({
        "bgra,bgr24,4,3",
        "rgb24,rgba,3,4",
        "rgb24,gray8,3,1",
        "rgba,gray8,4,1",
        "yuyv,gray8,2,1",
        "uyvy,rgb24,2,3"
    })
    void anotherPixelSizeIsFoundWithThePitchThatGoesWithIt(
            String truth, String declared, long size, long declaredSize) {
        byte[] data = tight(truth).store(SCENE, Filler.ZEROS, 4 * WIDTH * HEIGHT);
        Tuple format = tuple("FORMAT_SUSPECT", null, size, declaredSize);

        assertThat(numbers(tight(declared).declare(data)))
                .containsExactly(pitch(0, size * WIDTH, declaredSize * WIDTH), format);
        Storage wide = tight(truth).withPitch(4 * WIDTH);
        assertThat(numbers(tight(declared).withPitch(4 * WIDTH).declare(wide.store(SCENE))))
                .containsExactly(format);
        assertThat(inspect(wide.declare(wide.store(SCENE)))).isEmpty();
    }

    @Test
    void aBatchEntryIsJudgedByItsOwnBytesAndItsOffsetsCountFromItsStart() {
        Storage taller = tight("nv12").withRows(144);
        int stride = taller.length();
        byte[] batch = new byte[7 + 2 * stride];
        System.arraycopy(tight("nv12").store(SCENE), 0, batch, 7, tight("nv12").length());
        System.arraycopy(taller.store(SCENE), 0, batch, 7 + stride, stride);
        Frame.Builder frame = tight("nv12")
                .declare(batch)
                .data(ByteSlice.of(batch, 7, 2 * stride))
                .crop(new Rect(11, 7, 50, 40))
                .rotation(90);

        assertThat(inspect(frame.batch(0, 2, stride))).isEmpty();
        assertThat(numbers(frame.batch(1, 2, stride))).containsExactly(offset(1, WIDTH * 144, WIDTH * HEIGHT));
    }

    @Test
    void noPitchIsSuggestedThatTheExtentOrTheEntryHasNoRoomFor() {
        Storage truth = aligned(tight("gray8"), 256);
        byte[] data = truth.store(SCENE);
        long span = 256 * (HEIGHT - 1) + WIDTH;
        Frame.Builder frame = tight("gray8").declare(data);

        assertThat(inspect(frame.planes(List.of(new Plane(0, WIDTH, 0, span))))).hasSize(1);
        assertThat(inspect(frame.planes(List.of(new Plane(0, WIDTH, 0, Long.MAX_VALUE)))))
                .hasSize(1);
        assertThat(inspect(frame.planes(List.of(new Plane(0, WIDTH, 0, span - 1)))))
                .isEmpty();
        assertThat(inspect(tight("gray8").declare(data).data(ByteSlice.of(data, 0, (int) span - 1))))
                .isEmpty();
    }

    /** The entry is the whole array here, so a read outside it would throw. */
    @Test
    void noiseInAnyLayoutRaisesNothingAndNoReadLeavesTheEntry() {
        RandomFrames random = new RandomFrames(6);
        int looks = 0;
        for (int round = 0; round < 1500; round++) {
            Frame layout = random.frame(90);
            int length = layout.data().length();
            int spare = random.oneOf(List.of(0, random.between(1, 64), random.between(1, 3 * length)));
            Frame frame = Frame.builder("camera", 0, layout.format(), layout.width(), layout.height())
                    .planes(layout.planes())
                    .data(random.bytes(length + spare))
                    .build();
            RawFrame raw = (RawFrame) Storage.prove(frame);
            looks += LayoutChecks.applyTo(raw) ? 1 : 0;

            assertThat(new PixelInspector().inspect(frame, raw)).isEmpty();
            assertThat(Fingerprint.of(raw)).isNotZero();
        }
        assertThat(looks).isGreaterThan(500);
    }

    /** Pictures reach the checks that noise does not, such as the pitch that goes with another pixel size. */
    @Test
    void aPictureUnderAnyOtherLayoutIsGivenOnlyPitchesAndOffsetsThatFit() {
        RandomFrames random = new RandomFrames(7);
        List<byte[]> dumps = Stream.of("bgra", "rgb24", "yuyv", "nv12")
                .map(format -> Storage.tight(format, 64, 128).store(SCENE))
                .toList();
        int findings = 0;
        for (int round = 0; round < 1500; round++) {
            Frame layout = random.frame(64);
            int length =
                    layout.data().length() + random.between(0, layout.data().length() * 3);
            Frame.Builder frame = Frame.builder("camera", 0, layout.format(), layout.width(), layout.height())
                    .planes(layout.planes())
                    .data(Arrays.copyOf(random.oneOf(dumps), length));
            for (Finding finding : inspect(frame)) {
                findings++;
                assertThat(finding.expected() == null ? 0 : Math.abs(finding.expected()))
                        .isLessThan(length);
            }
        }
        assertThat(findings).isGreaterThan(20);
    }
}
