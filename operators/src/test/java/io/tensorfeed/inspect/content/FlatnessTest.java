package io.tensorfeed.inspect.content;

import static org.assertj.core.api.Assertions.assertThat;

import io.tensorfeed.inspect.Picture;
import io.tensorfeed.inspect.Storage;
import io.tensorfeed.inspect.Storage.Filler;
import io.tensorfeed.schemas.Frame;
import io.tensorfeed.schemas.Rect;
import io.tensorfeed.testing.TestImages;
import java.awt.image.BufferedImage;
import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.List;
import java.util.zip.CRC32;
import java.util.zip.Deflater;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class FlatnessTest {
    private static final int WIDTH = 330;
    private static final int HEIGHT = 100;
    private static final int ORANGE = 0xd07020;

    private static boolean isBlank(Frame.Builder frame) {
        return Storage.inspect(frame).stream()
                .anyMatch(finding -> finding.code().equals("BLANK"));
    }

    private static boolean isBlank(String format, Picture picture) {
        Storage storage = Storage.tight(format, picture.width, picture.height);
        return isBlank(storage.declare(storage.store(picture)));
    }

    private static Picture withSquare(int left, int top) {
        return new Picture(
                WIDTH, HEIGHT, (x, y) -> x >= left && x < left + 16 && y >= top && y < top + 16 ? 0x2040f0 : ORANGE);
    }

    @ParameterizedTest
    @MethodSource("io.tensorfeed.inspect.layout.LayoutChecksTest#formats")
    void blackIsBlankInEveryFormatWhateverThePaddingAndAHalfBlackFrameIsNot(String format) {
        Storage storage = Storage.tight(format, 65, 49).withPitch(400);
        byte[] black = storage.store(Picture.flat(65, 49, 0), Filler.NOISE, storage.length());
        if (storage.sampling().isDeep() && storage.sampling().components().size() > 1) {
            // The test's own low bits are noise wherever a level is not 0.
            black = new byte[black.length];
        }

        assertThat(isBlank(storage.declare(black))).isTrue();
        assertThat(isBlank(format, new Picture(65, 49, (x, y) -> y < 40 ? 0 : ORANGE)))
                .isFalse();
    }

    @ParameterizedTest
    @ValueSource(strings = {"rgb24", "bgra", "nv12", "yuyv", "i444", "bayer_grbg8"})
    void aColourIsBlank(String format) {
        assertThat(isBlank(format, Picture.flat(65, 49, ORANGE))).isTrue();
    }

    @Test
    void twoStepsOfNoiseAreBlankAndThreeAreNot() {
        assertThat(isBlank("gray8", new Picture(64, 48, (x, y) -> (x + y) % 3 * 0x010101)))
                .isTrue();
        assertThat(isBlank("gray8", new Picture(64, 48, (x, y) -> (x + y) % 4 * 0x010101)))
                .isFalse();
    }

    @Test
    void aSceneInTheLowBitsOrInChromaAloneIsNotBlank() {
        byte[] chroma = Storage.tight("nv12", 64, 48).store(Picture.scene(64, 48, 1));
        Arrays.fill(chroma, 0, 64 * 48, (byte) 100);

        assertThat(isBlank("gray16", Picture.flat(64, 48, 0x202020))).isFalse();
        assertThat(isBlank(Storage.tight("nv12", 64, 48).declare(chroma))).isFalse();
    }

    @Test
    void stripesAFlatCropAndASinglePixelAreNotBlank() {
        Storage storage = Storage.tight("gray8", 64, 64);
        byte[] barred = storage.store(new Picture(64, 64, (x, y) -> y < 32 ? 0 : ORANGE));

        assertThat(isBlank("gray8", new Picture(64, 64, (x, y) -> y % 2 * ORANGE)))
                .isFalse();
        assertThat(isBlank("gray8", new Picture(64, 64, (x, y) -> x % 2 * ORANGE)))
                .isFalse();
        assertThat(isBlank(storage.declare(barred).crop(new Rect(0, 0, 64, 16))))
                .isFalse();
        assertThat(isBlank("gray8", Picture.flat(1, 1, 0))).isFalse();
    }

    @ParameterizedTest
    @CsvSource({"2,2,0", "2,1,0", "1,1,0", "2,2,1", "2,2,5", "2,1,21", "1,1,40"})
    void aJpegIsBlankOnlyIfAllOfItIs(int across, int down, int restartInterval) {
        for (int colour : List.of(0, 0xffffff, 0x808080, ORANGE)) {
            BufferedImage flat = Picture.flat(WIDTH, HEIGHT, colour).image(BufferedImage.TYPE_3BYTE_BGR);

            assertThat(isBlank(TestImages.frame(TestImages.jpeg(flat, across, down, restartInterval, false))))
                    .isTrue();
        }
        Picture stripes = new Picture(WIDTH, HEIGHT, (x, y) -> x / 8 % 2 * ORANGE);
        for (Picture picture : List.of(withSquare(0, 0), withSquare(160, 48), withSquare(320, 96), stripes)) {
            BufferedImage image = picture.image(BufferedImage.TYPE_3BYTE_BGR);

            assertThat(isBlank(TestImages.frame(TestImages.jpeg(image, across, down, restartInterval, false))))
                    .isFalse();
        }
    }

    @Test
    void aJpegThatStopsShortIsNotBlank() {
        byte[] jpeg = TestImages.jpeg(Picture.flat(WIDTH, HEIGHT, 0).image(BufferedImage.TYPE_3BYTE_BGR));
        int scan = TestImages.find(jpeg, 0xda) + 16;
        for (int end = scan; end < jpeg.length - 2; end += 7) {
            assertThat(isBlank(TestImages.frame(TestImages.splice(jpeg, end, jpeg.length - 2 - end))))
                    .isFalse();
        }
    }

    @ParameterizedTest
    @ValueSource(
            ints = {
                BufferedImage.TYPE_3BYTE_BGR,
                BufferedImage.TYPE_4BYTE_ABGR,
                BufferedImage.TYPE_BYTE_GRAY,
                BufferedImage.TYPE_USHORT_GRAY
            })
    void aPngIsBlankOnlyIfAllOfItIs(int type) {
        for (int lastPixel : List.of(ORANGE, 0)) {
            Picture picture = new Picture(
                    WIDTH, HEIGHT, (x, y) -> 0xff000000 | (x + y == WIDTH + HEIGHT - 2 ? lastPixel : ORANGE));

            assertThat(isBlank(TestImages.frame(TestImages.png(picture.image(type)))))
                    .isEqualTo(lastPixel == ORANGE);
        }
    }

    /** Rows of three gray pixels of 100, each after the number of its filter. */
    @Test
    void aPngIsBlankUnderEveryFilter() {
        byte[] below = {0, 100, 100, 100, 1, 100, 0, 0, 2, 0, 0, 0, 3, 50, 0, 0, 4, 0, 0, 0};
        byte[][] tops = {{1, 100, 0, 0}, {2, 100, 100, 100}, {3, 100, 50, 50}, {4, 100, 0, 0}};
        for (byte[] top : tops) {
            assertThat(isBlank(grayPng(TestImages.splice(below, 0, 0, top)))).isTrue();
        }
        assertThat(isBlank(grayPng(TestImages.splice(below, 0, 0, new byte[] {1, 100, 100, 100}))))
                .isFalse();
        assertThat(isBlank(grayPng(below))).isFalse();
    }

    /** 3x6, with each byte of the compressed rows in a chunk of its own. */
    private static Frame.Builder grayPng(byte[] rows) {
        Deflater deflater = new Deflater();
        deflater.setInput(rows);
        deflater.finish();
        byte[] coded = new byte[100];
        int length = deflater.deflate(coded);
        deflater.end();
        ByteArrayOutputStream file = new ByteArrayOutputStream();
        file.writeBytes(ByteBuffer.allocate(8).putLong(0x89504e470d0a1a0aL).array());
        chunk(file, "IHDR", new byte[] {0, 0, 0, 3, 0, 0, 0, 6, 8, 0, 0, 0, 0});
        for (int at = 0; at < length; at++) {
            chunk(file, "IDAT", new byte[] {coded[at]});
        }
        chunk(file, "IEND", new byte[0]);
        return TestImages.frame(file.toByteArray());
    }

    private static void chunk(ByteArrayOutputStream file, String name, byte[] content) {
        ByteBuffer chunk = ByteBuffer.allocate(12 + content.length)
                .putInt(content.length)
                .put(name.getBytes(StandardCharsets.US_ASCII))
                .put(content);
        CRC32 crc = new CRC32();
        crc.update(chunk.array(), 4, 4 + content.length);
        file.writeBytes(chunk.putInt((int) crc.getValue()).array());
    }
}
