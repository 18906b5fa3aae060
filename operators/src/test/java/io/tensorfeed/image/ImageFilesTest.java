package io.tensorfeed.image;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.tensorfeed.engine.Surface;
import io.tensorfeed.engine.Work;
import io.tensorfeed.layout.ImageFrame;
import io.tensorfeed.layout.RejectedFrameException;
import io.tensorfeed.layout.Validator;
import io.tensorfeed.recipe.Channels;
import io.tensorfeed.recipe.Fit;
import io.tensorfeed.recipe.Recipe;
import io.tensorfeed.schemas.ByteSlice;
import io.tensorfeed.schemas.Frame;
import io.tensorfeed.settings.Limits;
import io.tensorfeed.testing.JpegQuirk;
import io.tensorfeed.testing.RandomFrames;
import io.tensorfeed.testing.TestImages;
import io.tensorfeed.testing.Works;
import java.awt.image.BufferedImage;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import java.util.zip.CRC32;
import javax.imageio.ImageIO;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

class ImageFilesTest {
    private static final BufferedImage PICTURE = TestImages.picture(67, 45, 1);
    private static final byte[] JPEG = TestImages.jpeg(PICTURE);

    private static byte[] rgb(byte[] file) {
        return Works.tensor(TestImages.frame(file).build(), Works.AS_IS);
    }

    private static byte[] rgb(BufferedImage image) {
        ByteBuffer out = ByteBuffer.allocate(3 * image.getWidth() * image.getHeight());
        for (int pixel : image.getRGB(0, 0, image.getWidth(), image.getHeight(), null, 0, image.getWidth())) {
            out.put((byte) (pixel >> 16)).put((byte) (pixel >> 8)).put((byte) pixel);
        }
        return out.array();
    }

    private static void assertCorrupt(ImageCodec codec, byte[] file, String reason) {
        assertThatThrownBy(() -> codec.read(ByteSlice.of(file)).decode())
                .isInstanceOf(CorruptImageException.class)
                .hasMessageContaining(reason);
    }

    @ParameterizedTest
    @CsvSource({"2,2,0,false", "2,1,0,false", "1,1,0,false", "4,1,0,false", "2,2,2,false", "2,2,0,true", "1,1,5,true"})
    void aJpegIsLibjpegsPixelsExactly(int across, int down, int restartInterval, boolean progressive)
            throws IOException {
        byte[] file = TestImages.jpeg(PICTURE, across, down, restartInterval, progressive);
        assertThat(rgb(file)).isEqualTo(rgb(ImageIO.read(new ByteArrayInputStream(file))));
    }

    @Test
    void chromaThatIsHalvedOnlyInHeightIsInterpolatedOnceOnAnyJdk() throws CorruptImageException {
        JpegFile file = (JpegFile)
                ImageCodec.JPEG.read(ByteSlice.of(TestImages.jpeg(TestImages.picture(1, 5, 0), 1, 2, 0, false)));
        byte[] samples = {0, 0, 0, 0, 0, 0, 0, 102, 0, 0, 102, 0, 0, 20, 0};
        byte[] interpolated = {0, 0, 0, 0, 26, 0, 0, 76, 0, 0, 82, 0, 0, 40, 0};
        HostJpegDecoder.interpolateRepeatedRows(file, 1, samples);
        assertThat(samples).isEqualTo(interpolated);
        HostJpegDecoder.interpolateRepeatedRows(file, 1, samples);
        assertThat(samples).isEqualTo(interpolated);
    }

    @Test
    void aOneBitPngDecodesToNoMoreThanItsHeaderPromised() throws CorruptImageException {
        ByteSlice file = ByteSlice.of(TestImages.png(new BufferedImage(67, 45, BufferedImage.TYPE_BYTE_BINARY)));
        assertThat(ImageCodec.PNG.read(file).decode().data().length())
                .isEqualTo(ImageCodec.PNG.size(file).orElseThrow().decodedBytes());
    }

    @Test
    void runningOutOfHeapIsNotTakenForCorruption() {
        assertThatThrownBy(() -> HostReader.read("PNG", ByteSlice.of(JPEG), reader -> {
                    throw new IOException("wrapped, as ImageIO does", new OutOfMemoryError());
                }))
                .isInstanceOf(OutOfMemoryError.class);
    }

    @Test
    void whatCamerasAddOrLeaveOutChangesNoPixel() {
        byte[] expected = rgb(JPEG);
        byte[] bare = TestImages.withoutHuffmanTables(JPEG);
        assertThat(bare.length).isLessThan(JPEG.length - 400);
        assertThat(rgb(bare)).isEqualTo(expected);
        assertThat(rgb(TestImages.withThumbnail(JPEG))).isEqualTo(expected);
        assertThat(rgb(TestImages.splice(JPEG, JPEG.length, 0, new RandomFrames(1).bytes(5000))))
                .isEqualTo(expected);
        assertThat(rgb(TestImages.splice(JPEG, JPEG.length - 2, 0, new byte[300])))
                .isEqualTo(expected);
        assertThat(rgb(TestImages.splice(JPEG, JPEG.length - 2, 0, (byte) -1, (byte) -1)))
                .isEqualTo(expected);
        byte[] restarts = TestImages.jpeg(PICTURE, 2, 2, 2, false);
        assertThat(rgb(TestImages.splice(restarts, TestImages.find(restarts, 0xd1), 0, (byte) 7, (byte) 9)))
                .isEqualTo(expected);
    }

    @ParameterizedTest
    @EnumSource(JpegQuirk.class)
    void anUnusualFileStillShowsItsPicture(JpegQuirk quirk) {
        assertThat(Works.meanDifference(rgb(quirk.encode(PICTURE)), rgb(PICTURE)))
                .isLessThan(9);
    }

    @ParameterizedTest
    @EnumSource(JpegQuirk.class)
    void decodersAreGivenAnIrregularFileAsItsEncoderWroteIt(JpegQuirk quirk) throws CorruptImageException {
        JpegFile checked = checked(quirk.encode(PICTURE));
        assertThat(checked.irregularity() != null).isEqualTo(quirk.isIrregular());
        if (quirk.isIrregular()) {
            byte[] regular =
                    TestImages.jpeg(PICTURE, 2, 2, quirk.name().contains("RESTART") ? 3 : 0, checked.progressive());
            assertThat(clean(checked)).isEqualTo(clean(checked(regular)));
        }
    }

    private static JpegFile checked(byte[] file) throws CorruptImageException {
        return ((JpegFile) ImageCodec.JPEG.read(ByteSlice.of(file))).checkScans();
    }

    private static byte[] clean(JpegFile file) {
        byte[] clean = new byte[file.cleanLength()];
        file.writeClean(ByteBuffer.wrap(clean), 0);
        return clean;
    }

    @ParameterizedTest
    @CsvSource({"0,false", "2,false", "0,true"})
    void zerosDoNotStandInForUnitsThatWereCutOff(int restartInterval, boolean progressive) {
        byte[] file = TestImages.jpeg(PICTURE, 2, 2, restartInterval, progressive);
        for (int length = TestImages.find(file, 0xda) + 14; length < file.length - (progressive ? 4 : 40); length++) {
            assertCorrupt(ImageCodec.JPEG, Arrays.copyOf(Arrays.copyOf(file, length), 4 * file.length), "JPEG");
        }
    }

    @Test
    void ycckIsRoundedAsLibjpegRoundsIt() {
        // Blue's share of this Cb is 221.5, which libjpeg rounds up before it inverts.
        byte[] samples = {0, (byte) 253, (byte) 128, (byte) 255};

        assertThat(HostJpegDecoder.inksToRgb(samples, true).toArray()).containsExactly(255, 255, 33);
    }

    @Test
    void aPngWithTooFewRowsSaysSo() {
        byte[] png = TestImages.png(PICTURE);
        CRC32 sum = new CRC32();
        sum.update(ByteBuffer.wrap(png).putInt(20, 90).slice(12, 17));
        ByteBuffer.wrap(png).putInt(29, (int) sum.getValue());
        assertCorrupt(ImageCodec.PNG, png, "stop before the last row");
    }

    @Test
    void decodersAreGivenGrayAsSampledOneByOne() throws CorruptImageException {
        JpegFile file = (JpegFile)
                ImageCodec.JPEG.read(ByteSlice.of(TestImages.jpeg(TestImages.gray(PICTURE), 2, 2, 0, false)));
        byte[] clean = clean(file);
        assertThat(clean[TestImages.find(clean, 0xc0) + 11]).isEqualTo((byte) 0x11);
    }

    @Test
    void grayKeepsItsLevels() {
        BufferedImage gray = TestImages.gray(PICTURE);
        int[] stored = gray.getRaster().getPixels(0, 0, 67, 45, (int[]) null);
        byte[] expected = new byte[3 * stored.length];
        IntStream.range(0, expected.length).forEach(at -> expected[at] = (byte) stored[at / 3]);
        assertThat(rgb(TestImages.png(gray))).isEqualTo(expected);
        assertThat(Works.meanDifference(rgb(TestImages.jpeg(gray)), expected)).isLessThan(4);
    }

    @ParameterizedTest
    @ValueSource(
            ints = {
                BufferedImage.TYPE_3BYTE_BGR,
                BufferedImage.TYPE_4BYTE_ABGR,
                BufferedImage.TYPE_BYTE_INDEXED,
                BufferedImage.TYPE_BYTE_BINARY
            })
    void aPngIsItsStoredColoursWithoutAlpha(int type) {
        BufferedImage image = new BufferedImage(67, 45, type);
        image.setRGB(
                0,
                0,
                67,
                45,
                Arrays.stream(PICTURE.getRGB(0, 0, 67, 45, null, 0, 67))
                        .map(pixel -> type == BufferedImage.TYPE_4BYTE_ABGR ? pixel & 0x40ffffff : pixel)
                        .toArray(),
                0,
                67);
        assertThat(rgb(TestImages.png(image))).isEqualTo(rgb(image));
    }

    @Test
    void aSixteenBitGrayPngKeepsItsPrecision() {
        BufferedImage image = new BufferedImage(1, 1, BufferedImage.TYPE_USHORT_GRAY);
        image.getRaster().setSample(0, 0, 0, 0x8123);
        Recipe recipe = Recipe.builder("deep")
                .fit(Fit.NONE)
                .channels(Channels.GRAY)
                .divisor(1)
                .build();
        Work work = Works.of(TestImages.frame(TestImages.png(image)).build(), recipe);
        assertThat(((Surface.Encoded) work.surface()).image().file().isDeep()).isTrue();
        assertThat(ByteSlice.of(Works.tensor(Works.onCpu(List.of(work)).get(0)))
                        .asBuffer()
                        .getFloat())
                .isEqualTo(0x8123 / 257f);
    }

    @Test
    void aFileCutAnywhereIsCorrupt() {
        byte[] jpeg = TestImages.withThumbnail(JPEG);
        IntStream.range(2, jpeg.length - 2)
                .forEach(length -> assertCorrupt(ImageCodec.JPEG, Arrays.copyOf(jpeg, length), "truncated"));
        byte[] png = TestImages.png(TestImages.picture(9, 7, 1));
        IntStream.range(33, png.length)
                .forEach(length -> assertCorrupt(ImageCodec.PNG, Arrays.copyOf(png, length), "truncated"));
    }

    @ParameterizedTest
    @CsvSource({"0,false", "2,false", "0,true"})
    void lostBytesAreNoticedThoughTheEndMarkerIsThere(int restartInterval, boolean progressive) {
        byte[] file = TestImages.jpeg(PICTURE, 2, 2, restartInterval, progressive);
        assertCorrupt(ImageCodec.JPEG, TestImages.splice(file, file.length - 42, 40), "damaged");
        assertCorrupt(ImageCodec.JPEG, TestImages.withGap(file), "JPEG");
    }

    @Test
    void validationAloneFindsATruncatedJpegAndItsCheckIsNotRepeated() throws Exception {
        Validator validator = new Validator(Limits.DEFAULT);
        Frame cut = TestImages.frame(Arrays.copyOf(JPEG, JPEG.length - 100)).build();
        assertThatThrownBy(() -> validator.validate(cut, picture -> {}))
                .isInstanceOf(RejectedFrameException.class)
                .hasMessageContaining("truncated");

        Frame unended =
                TestImages.frame(JpegQuirk.NO_END_MARKER.encode(PICTURE)).build();
        JpegFile file = (JpegFile) ((ImageFrame) validator.validate(unended, picture -> {})).file();
        assertThat(file.checkScans()).isSameAs(file);
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void unitsPastThePicturesEndAreNotTakenForStrayBytes(boolean progressive) {
        // A header with too few rows stops the scan early, as a repeated packet does, and at times on a byte's end.
        for (int seed = 0; seed < 40; seed++) {
            byte[] file = TestImages.jpeg(TestImages.picture(67, 96, seed), 2, 2, 0, progressive);
            ByteBuffer.wrap(file).putShort(TestImages.find(file, progressive ? 0xc2 : 0xc0) + 5, (short) 32);
            assertCorrupt(ImageCodec.JPEG, file, "damaged");
        }
    }

    @Test
    void aSmallFileThatClaimsAHugeImageRunsOutAtOnce() {
        byte[] file = JPEG.clone();
        ByteBuffer.wrap(file).putInt(TestImages.find(file, 0xc0) + 5, 6000 << 16 | 6000);
        assertCorrupt(ImageCodec.JPEG, file, "unit 15 of 140625");
    }

    @Test
    void otherKindsOfDataAreNamed() {
        byte[] arithmetic = JPEG.clone();
        arithmetic[TestImages.find(JPEG, 0xc0) + 1] = (byte) 0xc9;
        assertCorrupt(ImageCodec.JPEG, arithmetic, "SOF9");
        byte[] png = TestImages.png(PICTURE);
        assertCorrupt(ImageCodec.JPEG, png, "give the format as png");
        assertCorrupt(ImageCodec.PNG, JPEG, "give the format as jpeg");
        assertCorrupt(ImageCodec.JPEG, new byte[] {71, 73, 70, 56}, "47 49 46 38");
        png[png.length / 2] ^= 1;
        assertCorrupt(ImageCodec.PNG, png, "checksum");
    }
}
