package io.tensorfeed.cli.send;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.tensorfeed.cli.media.Secrets;
import io.tensorfeed.cli.send.source.NamedSource;
import io.tensorfeed.cli.send.source.SourceClassifier;
import io.tensorfeed.cli.send.source.SourceKind;
import io.tensorfeed.cli.send.source.SourceList;
import io.tensorfeed.cli.send.source.SourceOptions;
import io.tensorfeed.job.config.ConfigException;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Nothing here is opened: the addresses are only read. */
class SourceListTest {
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
                        "gate;/dev/video0",
                        "yard,rtsp://localhost/d",
                        "rtsp://admin:a=b@localhost:8554/e",
                        "rtsp://localhost/f",
                        "\"a=b clip.mp4\""),
                Charset.forName(charset));

        List<NamedSource> cameras = SourceList.of(Sending.options("--cameras", list));

        assertThat(cameras)
                .extracting(NamedSource::name)
                .containsExactly("dock 1", "dock-2", "tor-ü", "gate", "yard", "localhost", "localhost_2", "a=b clip");
        assertThat(((SourceKind.Url) cameras.get(0).kind()).address()).isEqualTo("rtsp://localhost/a?x=1,2");
        assertThat(cameras.get(3).kind()).isEqualTo(new SourceKind.Device("v4l2", "/dev/video0"));
        assertThat(cameras.get(7).kind()).isEqualTo(new SourceKind.Video(clip));
        assertThatThrownBy(() -> SourceList.of(Sending.options(list))).hasMessageContaining("goes after --cameras");
    }

    @Test
    void commentsAndEmptyCellsAreNoPartOfASource() throws Exception {
        Path clip = Files.writeString(directory.resolve("take #2.mp4"), "video");
        Path list = Files.writeString(directory.resolve("cameras.csv"), """
                a = rtsp://localhost/a   # the north door
                b;rtsp://localhost/b;;
                ;;
                rtsp://localhost/c
                d,"rtsp://localhost/d?x=1,2"
                e = "take #2.mp4" # again
                """);

        List<NamedSource> cameras = SourceList.of(Sending.options("--cameras", list));

        assertThat(cameras).extracting(NamedSource::name).containsExactly("a", "b", "localhost", "d", "e");
        assertThat(cameras.subList(0, 4))
                .extracting(camera -> ((SourceKind.Url) camera.kind()).address().replace("rtsp://localhost/", ""))
                .containsExactly("a", "b", "c", "d?x=1,2");
        assertThat(cameras.subList(4, 5))
                .extracting(camera -> ((SourceKind.Video) camera.kind()).file().toRealPath())
                .containsOnly(clip.toRealPath());
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "a,rtsp://localhost/a,north",
                "a\trtsp://localhost/a\tnorth",
                "\"a\",\"rtsp://localhost/a\",\"north\"",
                "a;localhost;walrus;north",
                "rtsp://localhost/a,north",
                "rtsp://localhost/a north"
            })
    void aLineWithMoreThanANameAndASourceIsRefusedUnquoted(String line) throws Exception {
        Path list = Files.writeString(directory.resolve("cameras.txt"), "\n" + line);

        assertThatThrownBy(() -> SourceList.of(Sending.options("--cameras", list)))
                .hasMessageContainingAll("line 2: ", "a line is NAME = SOURCE")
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

        assertThatThrownBy(() -> SourceList.of(options)).hasMessageContaining(cause);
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
        assertThatThrownBy(() -> SourceList.of(Sending.options((Object[]) args.split(" "))))
                .isInstanceOf(ConfigException.class)
                .hasMessageContaining(cause);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {"Name;URL", "- a = /dev/video0", "'a' = /dev/video0", "\uFEFFa = /dev/video0", "a: /dev/video0"})
    void aLineOfAnotherFormIsRefusedAndNotGuessedAt(String line) throws Exception {
        Path list = Files.writeString(directory.resolve("cameras.txt"), "\n" + line);

        assertThatThrownBy(() -> SourceList.of(Sending.options("--cameras", list)))
                .hasMessageContaining("line 2: ");
    }

    @Test
    void aFrameListIsKnownByItsName() throws Exception {
        assertThat(isFrameList(Files.createFile(directory.resolve("a.JSONL")))).isTrue();
        assertThat(isFrameList(Files.writeString(directory.resolve("a.mkv"), "{\"seed\": 1}")))
                .isFalse();
    }

    @Test
    void aPipeIsAFrameListUnlessItsNameOrAFormatSaysOtherwise() throws Exception {
        Path pipe = Path.of("/dev/null");
        Path named = Files.createSymbolicLink(directory.resolve("a.y4m"), pipe);

        assertThat(isFrameList(pipe)).isTrue();
        assertThat(isFrameList(pipe, "--format=mjpeg")).isFalse();
        assertThat(isFrameList(named)).isFalse();
        Files.delete(named);
    }

    private static boolean isFrameList(Path file, Object... args) throws Exception {
        return SourceClassifier.isFrameList(file.toString(), Sending.options(args));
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
            outcome = SourceList.of(Sending.options("--cameras", list)).toString();
        } catch (ConfigException refusal) {
            outcome = refusal.getMessage();
        }
        String hidden = new Secrets(List.of(address)).hide("cannot open '" + address + "': refused");

        assertThat(outcome + hidden).doesNotContain("walrus", "uince").endsWith(": refused");
    }
}
