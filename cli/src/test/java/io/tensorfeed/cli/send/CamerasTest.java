package io.tensorfeed.cli.send;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.tensorfeed.job.config.ConfigException;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Nothing here is opened: the addresses are only read. */
class CamerasTest {
    @TempDir
    Path directory;

    @ParameterizedTest
    @ValueSource(strings = {"UTF-8", "UTF-16LE"})
    void aListIsReadAsPeopleTypeIt(String charset) throws Exception {
        Path clip = Files.writeString(directory.resolve("a=b clip.mp4"), "video");
        Path list = Files.writeString(
                directory.resolve("cameras.txt"),
                String.join(
                        "\r\n",
                        "\uFEFF# the site",
                        "  dock 1 = RTSP://localhost/a?x=1,2  ",
                        "",
                        "dock-2\trtsp://localhost/b",
                        "\"tor-ü\",\"rtsp://localhost/c\"",
                        "gate: /dev/video0",
                        "yard rtsp://localhost/d",
                        "rtsp://admin:a=b@localhost:8554/e",
                        "rtsp://localhost/f",
                        "a=b clip.mp4"),
                Charset.forName(charset));

        List<Camera> cameras = Cameras.of(Sending.options("--cameras", list));

        assertThat(cameras)
                .extracting(Camera::name)
                .containsExactly("dock 1", "dock-2", "tor-ü", "gate", "yard", "localhost", "localhost_2", "a=b clip");
        assertThat(((Origin.Live) cameras.get(0).origin()).input()).isEqualTo("rtsp://localhost/a?x=1,2");
        assertThat(cameras.get(3).origin()).isEqualTo(new Origin.Live("/dev/video0", List.of("-f", "v4l2")));
        assertThat(cameras.get(7).origin()).isEqualTo(new Origin.Video(clip));
        assertThatThrownBy(() -> Cameras.of(Sending.options(list))).hasMessageContaining("goes after --cameras");
    }

    @Test
    void commentsBulletsHeadingsAndEmptyCellsAreNoPartOfASource() throws Exception {
        Path clip = Files.writeString(directory.resolve("take #2.mp4"), "video");
        Path fromHome = Path.of(System.getProperty("user.home")).toRealPath().relativize(clip.toRealPath());
        Path list = Files.writeString(directory.resolve("cameras.csv"), """
                Name;URL;
                a = rtsp://localhost/a   # the north door
                b;rtsp://localhost/b;;
                ;;
                - rtsp://localhost/c
                d,"rtsp://localhost/d?x=1,2"
                e = take #2.mp4
                f = ~/%s
                """.formatted(fromHome));

        List<Camera> cameras = Cameras.of(Sending.options("--cameras", list));

        assertThat(cameras).extracting(Camera::name).containsExactly("a", "b", "localhost", "d", "e", "f");
        assertThat(cameras.subList(0, 4))
                .extracting(camera -> ((Origin.Live) camera.origin()).input().replace("rtsp://localhost/", ""))
                .containsExactly("a", "b", "c", "d?x=1,2");
        assertThat(cameras.subList(4, 6))
                .extracting(camera -> ((Origin.Video) camera.origin()).file().toRealPath())
                .containsOnly(clip.toRealPath());
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "a,rtsp://localhost/a,north",
                "a\trtsp://localhost/a\tnorth",
                "\"a\",\"rtsp://localhost/a\",\"north\"",
                "a;localhost;walrus;north",
                "rtsp://localhost/a north"
            })
    void aLineWithMoreThanANameAndASourceIsRefusedUnquoted(String line) throws Exception {
        Path list = Files.writeString(directory.resolve("cameras.txt"), "\n" + line);

        assertThatThrownBy(() -> Cameras.of(Sending.options("--cameras", list)))
                .hasMessageContaining("line 2: a line is NAME = SOURCE")
                .hasMessageNotContaining("north");
    }

    @ParameterizedTest
    @CsvSource({
        "clip.MP4, --format=nv12 --size=2x2, convert nothing",
        "clip.mkv, --format=jpeg, --encoding jpeg",
        "clip.mp4, --size=2x2, convert nothing",
        "a.jpg, --size=2x2, convert nothing",
        "a.yuv, --size=2x2, --format nv12 --size",
        "a.nv12, --loop, --format nv12 --size"
    })
    void aFormatIsRefusedForAFileThatHasItsOwnAndAskedOfOneThatHasNone(String name, String args, String cause)
            throws Exception {
        SourceOptions options = Sending.options((Object[]) args.split(" "));
        options.sources.add(Files.writeString(directory.resolve(name), "pixels").toString());

        assertThatThrownBy(() -> Cameras.of(options)).hasMessageContaining(cause);
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "--loop | nothing to send",
                "a=- b=/dev/video0 a=/dev/video1 | two sources are named \"a\"",
                "- --loop | only once",
                "/dev/video0 /dev/video1 --stream-id=a | NAME=SOURCE",
                "gone.mp4 | cannot read \"gone.mp4\": no such file",
                "- --format=nv12 | needs both",
                "- --format=nv13 --size=2x2 | tensorfeed formats",
                "- --size=big | WIDTHxHEIGHT",
                "- --fps=0 | --fps",
                "- --fps=NaN | --fps",
                "- --copies=0 | --copies",
                "- --rotation=45 | --rotation",
                "- --color-matrix=bt790 | did you mean bt709"
            })
    void aMistakeIsNamed(String args, String cause) {
        assertThatThrownBy(() -> Cameras.of(Sending.options((Object[]) args.split(" "))))
                .isInstanceOf(ConfigException.class)
                .hasMessageContaining(cause);
    }

    @Test
    void aFrameListIsKnownByItsNameOrItsLines() throws Exception {
        Path odd = Files.writeString(directory.resolve("list"), "oops\n {\"streamId\": 1}", StandardCharsets.UTF_16);

        assertThat(isFrameList(odd)).isTrue();
        assertThat(isFrameList(Files.createFile(directory.resolve("a.JSONL")))).isTrue();
        assertThat(isFrameList(Files.writeString(directory.resolve("a.mp4"), "{\0\0ftyp")))
                .isFalse();
        assertThat(isFrameList(Files.writeString(directory.resolve("a.mkv"), "matroska\1\0COMMENT\n{\"seed\": 1}")))
                .isFalse();
    }

    @Test
    void whatCannotBeLookedIntoIsAFrameListUnlessItsNameOrAFormatSaysOtherwise() throws Exception {
        Path pipe = Path.of("/dev/null");
        Path named = Files.createSymbolicLink(directory.resolve("a.y4m"), pipe);

        assertThat(isFrameList(pipe)).isTrue();
        assertThat(isFrameList(pipe, "--format=mjpeg")).isFalse();
        assertThat(isFrameList(named)).isFalse();
        Files.delete(named);
    }

    private static boolean isFrameList(Path file, Object... args) throws Exception {
        return Origins.isFrameList(file.toString(), Sending.options(args));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "rtsp://walrus:quince@localhost:8554/live",
                "rtsp://walrus:qu@ince,quince@localhost/live",
                "rtsp://walrus:123/quince@localhost/live",
                "rtsp://walrus:quince#1 x@localhost/live",
                "rtsp://walrus:%71uince@localhost/live",
                "rtsp://localhost/user=walrus_password=quince_channel=1",
                "http://localhost/cam?user=walrus@site.quince&pwd=quince",
                "rtsp://walrus:quince",
                "rtsp:/walrus:quince@localhost",
                "walrus:quince@localhost/live"
            })
    void credentialsReachNoStreamIdAndNoMessage(String address) throws Exception {
        Path list = Files.writeString(directory.resolve("cameras.txt"), address);
        String outcome;
        try {
            outcome = Cameras.of(Sending.options("--cameras", list)).toString();
        } catch (ConfigException refusal) {
            outcome = refusal.getMessage();
        }
        String hidden = new Secrets(List.of(address)).hide("cannot open '" + address + "': refused");

        assertThat(outcome + hidden).doesNotContain("walrus", "uince").endsWith(": refused");
    }
}
