package io.tensorfeed.cli.send;

import static io.tensorfeed.cli.send.Sending.NOW_MILLIS;
import static io.tensorfeed.cli.send.Sending.bytes;
import static io.tensorfeed.cli.send.Sending.image;
import static io.tensorfeed.cli.send.Sending.text;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;
import static org.assertj.core.api.Assertions.within;

import io.tensorfeed.schemas.Frame;
import java.io.ByteArrayInputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import javax.imageio.ImageIO;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@Timeout(60)
class PipesAndImagesTest {
    @TempDir
    Path directory;

    /** A JPEG whose EXIF block has this orientation, and a thumbnail with start and end markers of its own. */
    private static String withExif(byte[] jpeg, int orientation) {
        String exif = "Exif\0\0MM\0*\0\0\0\b\0\1\1\22\0\3\0\0\0\1\0" + (char) orientation
                + "\0\0\0\0\0\0\u00ff\u00d8\u00ff\u00d9";
        return "\u00ff\u00d8\u00ff\u00e1\0" + (char) (exif.length() + 2) + exif
                + text(jpeg).substring(2);
    }

    @Test
    void rawFramesAreCutToTheirFormatAndARemainderIsAFailure() throws Exception {
        Sending run = Sending.piped(
                bytes("abcdefgABCDEFGxy"),
                "-",
                "--format= YUV420P",
                "--size=3 X 1",
                "--color-matrix=BT.709",
                "--rotation=-90",
                "--mirror",
                "--attribute=site=north");

        assertThat(run.data()).containsExactly("abcdefg", "ABCDEFG");
        assertThat(run.frames().get(1))
                .isEqualTo(Frame.builder("stdin", 1, "i420", 3, 1)
                        .generation(NOW_MILLIS)
                        .captureTimeMicros(NOW_MILLIS * 1000)
                        .colorMatrix("bt709")
                        .rotation(270)
                        .mirror(true)
                        .attributes(Map.of("site", "north"))
                        .data(bytes("ABCDEFG"))
                        .build());
        assertThat(run.whole()).isFalse();
        assertThat(run.said()).contains("ended 2 bytes into a frame", "has 7");
    }

    @Test
    void y4mCarriesItsRangeAndANewHeaderStartsAGeneration() throws Exception {
        Sending run = Sending.piped(
                bytes("YUV4MPEG2 W2 H2 F30:1 C420mpeg2 XCOLORRANGE=FULL\nFRAME\nabcdefFRAME Ip\n\nFRAME"
                        + "YUV4MPEG2 H1 W2 Cmono\r\nFRAME\r\nzz"),
                "-");

        assertThat(run.whole()).isTrue();
        assertThat(run.data()).containsExactly("abcdef", "\nFRAME", "zz");
        assertThat(run.frames())
                .extracting(Frame::format, Frame::colorRange, Frame::generation)
                .containsExactly(
                        tuple("i420", "full", NOW_MILLIS),
                        tuple("i420", "full", NOW_MILLIS),
                        tuple("gray8", null, NOW_MILLIS + 1));
    }

    @ParameterizedTest
    @CsvSource({
        "YUV4MPEG2 W99999 H99999|FRAME|, limits.maxSide",
        "YUV4MPEG2 W16000 H16000|FRAME|, limits.maxDataBytes",
        "YUV4MPEG2 W2 H2 C411|FRAME|, -pix_fmt",
        "YUV4MPEG2 W2|FRAME|, no height",
        "YUV4MPEG2 W2 H2|FRAME|, ended after",
        "YUV4MPEG2 W2 H2|pixels|, damaged",
        "some raw pixels, --format and --size",
        "'', no frame"
    })
    void inputThatCannotBeReadIsNamed(String input, String cause) throws Exception {
        Sending run = Sending.piped(bytes(input.replace('|', '\n')), "-");

        assertThat(run.whole()).isFalse();
        assertThat(run.frames()).isEmpty();
        assertThat(run.said()).contains(cause);
    }

    @Test
    void y4mIsNotCutUpAsRawFrames() throws Exception {
        Sending run = Sending.piped(bytes("YUV4MPEG2 W2 H2 Cmono\nFRAME\nabcd"), "-", "--format=gray", "--size=2x2");

        assertThat(run.frames()).isEmpty();
        assertThat(run.said()).contains("leave out --format");
    }

    @Test
    void mjpegIsSplitPastThumbnailsMultipartHeadersAndACutImage() throws Exception {
        String plain = text(image("jpeg", 16, 8));
        String turned = withExif(image("jpeg", 24, 8), 6);
        String cut = plain.substring(0, plain.length() - 4);
        String part = "--boundary\r\nContent-Type: image/jpeg\r\n\r\n";

        Sending run = Sending.piped(bytes(part + turned + "\r\n" + part + cut + plain + "\r\n--"), "-");

        assertThat(run.data()).containsExactly(turned, cut, plain);
        assertThat(run.frames())
                .extracting(Frame::format, Frame::width, Frame::rotation)
                .containsExactly(tuple("jpeg", 24, 90), tuple("jpeg", 16, 0), tuple("jpeg", 16, 0));
    }

    @Test
    void aFolderGoesInNaturalOrderLoopsAndPosesAsSeveralCameras() throws Exception {
        Path folder = Files.createDirectory(directory.resolve("gate"));
        Files.write(folder.resolve("shot10.JPG"), bytes(withExif(image("jpeg", 8, 8), 7)));
        Files.write(folder.resolve("Shot2.jpg"), image("png", 4, 2));
        Files.writeString(folder.resolve("._shot1.jpg"), "a resource fork");
        Files.writeString(folder.resolve("notes.txt"), "no image");

        Sending run = Sending.of(folder, "--loop", "--frames=3", "--copies=2");

        assertThat(run.whole()).isTrue();
        assertThat(run.frames()).extracting(Frame::streamId).hasSize(6).containsOnly("gate-1", "gate-2");
        assertThat(run.frames())
                .filteredOn(frame -> frame.streamId().equals("gate-2"))
                .extracting(
                        frame -> frame.attributes().get("file"),
                        Frame::sequence,
                        Frame::format,
                        Frame::rotation,
                        Frame::mirror)
                .containsExactly(
                        tuple("Shot2.jpg", 0L, "png", 0, false),
                        tuple("shot10.JPG", 1L, "jpeg", 270, true),
                        tuple("Shot2.jpg", 2L, "png", 0, false));
    }

    @Test
    void imagesAreDecodedOnRequestAndABadOneSpoilsNoOther() throws Exception {
        Files.writeString(directory.resolve("a.png"), "no image");
        Files.createSymbolicLink(directory.resolve("b.png"), Path.of("gone"));
        Files.write(directory.resolve("c.png"), image("png", 1, 2));
        Files.write(directory.resolve("d.BMP"), image("bmp", 1, 2));

        Sending run = Sending.of(directory, "--encoding=raw");

        assertThat(run.whole()).isFalse();
        assertThat(run.said())
                .contains("cannot decode \"a.png\"", "cannot read \"b.png\"", "\"d.BMP\": only JPEG and PNG");
        assertThat(run.frames()).extracting(Frame::format).containsExactly("bgr24");
        assertThat(run.data()).containsExactly("\u0010\u0080\u00f0".repeat(2));
    }

    @Test
    void aLoopOverNothingButBadImagesEnds() throws Exception {
        Files.writeString(directory.resolve("a.png"), "no image");

        assertThat(Sending.of(directory, "--encoding=raw", "--loop").said()).contains("no frame that can be sent");
    }

    @Test
    void rawFramesBecomeJpegByTheirOwnMatrix() throws Exception {
        // Pure red in BT.709, which BT.601 would read as (233, 0, 2).
        String red = "?".repeat(256) + "f".repeat(64) + "\u00f0".repeat(64);

        Sending run = Sending.piped(
                bytes(red), "-", "--format=i420", "--size=16x16", "--color-matrix=bt709", "--encoding=JPEG");

        Frame frame = run.frames().get(0);
        assertThat(frame)
                .extracting(Frame::format, Frame::width, Frame::colorMatrix)
                .containsExactly("jpeg", 16, null);
        int rgb = ImageIO.read(new ByteArrayInputStream(frame.data().toArray())).getRGB(8, 8);
        assertThat((rgb >> 16) & 0xFF).isCloseTo(255, within(3));
        assertThat(rgb & 0xFF).isLessThan(4);
    }
}
