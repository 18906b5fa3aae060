package io.tensorfeed.cli.doctor;

import static org.assertj.core.api.Assertions.assertThat;

import io.tensorfeed.cli.images.Images;
import io.tensorfeed.cli.media.TestClips;
import java.awt.image.BufferedImage;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntBinaryOperator;
import javax.imageio.ImageIO;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import picocli.CommandLine;

class DoctorCommandTest {
    private static final int WIDTH = 240;
    private static final int HEIGHT = 136;

    @TempDir
    Path directory;

    private record Run(int status, String out, String err) {}

    /** Cells with slanted, uneven borders, each with its own level in each channel. */
    private static int level(int x, int y, int channel) {
        int cell = (int) ((x + 9 * Math.sin(y / 11.0) + 20) / 19) * 31 + (int) ((y + 7 * Math.sin(x / 13.0) + 20) / 17);
        int hash = cell * 0x9E3779B9;
        hash = (hash ^ hash >>> 15) * 0x85EBCA6B;
        return 96 + (hash >>> (24 - 8 * channel) & 63) + (channel == 0 ? (x + y) / 8 : 0);
    }

    private static byte[] rows(int rowBytes, int pitch, int rows, IntBinaryOperator byteAt) {
        byte[] data = new byte[pitch * rows];
        for (int y = 0; y < rows; y++) {
            for (int x = 0; x < rowBytes; x++) {
                data[y * pitch + x] = (byte) byteAt.applyAsInt(x, y);
            }
        }
        return data;
    }

    private static byte[] bgra(int pitch) {
        return rows(4 * WIDTH, pitch, HEIGHT, (x, y) -> x % 4 == 3 ? 255 : level(x / 4, y, x % 4));
    }

    private static byte[] nv12(int pitch, int lumaRows) {
        return rows(WIDTH, pitch, lumaRows * 3 / 2, (x, y) -> {
            int row = y < lumaRows ? y : 2 * (y - lumaRows);
            return row >= HEIGHT ? 0 : y < lumaRows ? level(x, y, 0) : level(x & ~1, row, 1 + x % 2);
        });
    }

    private static byte[] yuyv() {
        return rows(
                2 * WIDTH,
                2 * WIDTH,
                HEIGHT,
                (x, y) -> x % 2 == 0 ? level(x / 2, y, 0) : level(x / 4 * 2, y, 1 + x % 4 / 2));
    }

    private static String json(String format, int... offsetsAndPitches) {
        List<String> planes = new ArrayList<>();
        for (int at = 0; at < offsetsAndPitches.length; at += 2) {
            planes.add("{\"offset\": " + offsetsAndPitches[at] + ", \"pitch\": " + offsetsAndPitches[at + 1] + "}");
        }
        return "{\"format\": \"" + format + "\", \"width\": 240, \"height\": 136, \"planes\": " + planes + "}";
    }

    private Run doctor(byte[] data, String format, String size, String... more) throws IOException {
        List<String> args = new ArrayList<>(List.of(
                Files.write(directory.resolve("dump.raw"), data).toString(), "--format", format, "--size", size));
        args.addAll(List.of(more));
        if (!args.contains("--out")) {
            args.addAll(List.of("--out", directory.resolve("out.png").toString()));
        }
        StringWriter out = new StringWriter();
        StringWriter err = new StringWriter();
        int status = new CommandLine(new DoctorCommand())
                .setOut(new PrintWriter(out))
                .setErr(new PrintWriter(err))
                .execute(args.toArray(String[]::new));
        return new Run(status, out.toString().replaceAll("[ \\r]+", " "), err.toString());
    }

    @Test
    void aWrongPitchGetsTheArithmeticTheWarningTheDescriptorAndBothPictures() throws IOException {
        byte[] data = bgra(1024);
        Run run = doctor(data, "bgra", "240x136", "--pitch", "960");

        assertThat(run.status).isZero();
        assertThat(run.out)
                .containsSubsequence(
                        "0 0 136 960 960 130560 139264",
                        "warning PITCH_SUSPECT",
                        "0 0 136 960 1024 139200 139264",
                        json("bgra", 0, 1024));
        BufferedImage picture = ImageIO.read(directory.resolve("out.png").toFile());
        assertThat(picture.getRGB(12 + 100, 12 + 90)).isEqualTo(argb(data, 90 * 960 + 400));
        assertThat(picture.getRGB(24 + WIDTH + 100, 12 + 90))
                .isEqualTo(argb(data, 90 * 1024 + 400))
                .isNotEqualTo(argb(data, 90 * 960 + 400));
    }

    private static int argb(byte[] bgra, int at) {
        return 0xff000000 | (bgra[at + 2] & 0xff) << 16 | (bgra[at + 1] & 0xff) << 8 | (bgra[at] & 0xff);
    }

    @Test
    void aSoundFrameIsLeftAloneHoweverItsOptionsAreTyped() throws IOException {
        Run run = doctor(nv12(WIDTH, HEIGHT), " NV12 ", " 240 X 136 ");

        assertThat(run.status).isZero();
        assertThat(run.out).contains("Findings: none", "no change");
        assertThat(doctor(bgra(1024), "BGRx", "240x136", "--pitch", "-1024").out)
                .contains("Findings: none", "no change", json("bgra", 135 * 1024, -1024));
    }

    @Test
    void aFileThatIsTooLongGetsItsPitchAndItsChromaOffset() throws IOException {
        Run run = doctor(nv12(256, 144), "nv12", "240x136");

        assertThat(run.status).isEqualTo(1);
        assertThat(run.out).contains("error AMBIGUOUS_LAYOUT", json("nv12", 0, 256, 256 * 144, 256));
    }

    @Test
    void aPitchThatNoAlignmentExplainsIsFound() throws IOException {
        assertThat(doctor(Arrays.copyOf(bgra(1004), 1004 * HEIGHT + 3000), "bgra", "240x136").out)
                .contains(json("bgra", 0, 1004), "The last 3000 bytes are not used");
    }

    @Test
    void aPitchGivenInPixelsIsPutRight() throws IOException {
        assertThat(doctor(bgra(960), "bgra", "240x136", "--pitch", "240").out)
                .contains("error PITCH_TOO_SMALL", json("bgra", 0, 960));
    }

    @Test
    void anotherFormatIsFoundWhetherTheFileIsTooLongTooShortOrJustRight() throws IOException {
        assertThat(doctor(bgra(960), "bgr24", "240x136").out).contains(json("bgra", 0, 960));
        assertThat(doctor(yuyv(), "nv12", "240x136").out).contains(json("yuyv", 0, 480));
        assertThat(doctor(nv12(WIDTH, HEIGHT), "yuyv", "240x136").out)
                .contains("error PLANE_OUT_OF_BOUNDS", json("nv12", 0, 240, 240 * 136, 240));
        assertThat(doctor(yuyv(), "uyvy", "240x136").out).contains(json("yuyv", 0, 480));
    }

    @ParameterizedTest
    @CsvSource({"136x240", "160x90", "480x272"})
    void anotherSizeIsFound(String size) throws IOException {
        assertThat(doctor(nv12(WIDTH, HEIGHT), "nv12", size).out).contains(json("nv12", 0, 240, 240 * 136, 240));
    }

    @Test
    void aFileThatIsCutShortOrEmptyIsToldWhatItLacks() throws IOException {
        assertThat(doctor(Arrays.copyOf(bgra(960), 100_001), "bgra", "240x136").out)
                .contains("it lacks 30559 bytes");
        assertThat(doctor(new byte[0], "bgra", "16384x16384").out).contains("it lacks 1073741824 bytes");
    }

    @Test
    void severalFramesAndACompressedImageAreRecognised() throws IOException {
        byte[] two = rows(960, 960, 2 * HEIGHT, (x, y) -> level(x / 4, y % HEIGHT, x % 4 % 3));
        byte[] jpeg = Images.encode(new BufferedImage(64, 48, BufferedImage.TYPE_INT_RGB), "jpeg");

        assertThat(doctor(two, "bgra", "240x136").out).contains("exactly 2 such frames");
        assertThat(doctor(jpeg, "yuyv", "64x48").out).contains("{\"format\": \"jpeg\", \"width\": 64, \"height\": 48}");
    }

    @ParameterizedTest
    @CsvSource({
        "nv13,240x136,240,did you mean nv12",
        "mjpeg,240x136,240,no layout",
        "nv12,240,240,--size",
        "nv12,0x136,240,--size",
        "nv12,240x99999,240,--size",
        "nv12,240x136,0,--pitch",
        "nv12,240x136,-2147483648,--pitch"
    })
    void aWrongCallSaysWhatToChange(String format, String size, String pitch, String message) throws IOException {
        Run run = doctor(new byte[1], format, size, "--pitch", pitch);

        assertThat(run.status).isEqualTo(2);
        assertThat(run.err).contains(message);
    }

    @Test
    void aVideoFrameIsDescribedAndAWrongCodecOrFramingIsNamed() throws IOException {
        List<byte[]> records = TestClips.records("plain.hevc");
        Run keyframe = doctor(records.get(0), "h265", "64x48");
        Run wrongCodec = doctor(records.get(0), "h264", "64x48");

        assertThat(keyframe.status).isZero();
        assertThat(keyframe.out).contains("an entry point", "say 192x160, 8 bits");
        assertThat(doctor(records.get(1), "hevc", "64x48").out).contains("needs earlier frames");
        assertThat(wrongCodec.status).isOne();
        assertThat(wrongCodec.out).contains("CORRUPT_VIDEO", "{\"format\": \"hevc\"");
        assertThat(doctor(records.get(0), "nv12", "640x480").out).contains("{\"format\": \"hevc\"");
        assertThat(doctor(new byte[] {0, 0, 0, 2, 0x65, 1}, "h264", "64x48").out)
                .contains("length-prefixed");
    }

    @Test
    void theDumpIsNeverOverwritten() throws IOException {
        Path dump = directory.resolve("dump.raw");

        assertThat(doctor(bgra(960), "bgra", "240x136", "--out", dump.toString()).status)
                .isEqualTo(2);
        assertThat(dump).hasBinaryContent(bgra(960));
    }
}
