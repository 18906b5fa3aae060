package io.tensorfeed.cli.send;

import static io.tensorfeed.cli.send.Sending.NOW_MILLIS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import io.tensorfeed.job.config.ConfigException;
import io.tensorfeed.schemas.Frame;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Runs a script in ffmpeg's place, which opens nothing. {@code .ci/clients} runs the real one. */
@Timeout(120)
class FfmpegTest {
    private static final String CAMERA = "rtsp://walrus:qu%21nce@localhost:1/live";

    @TempDir
    Path directory;

    private Path video;

    @BeforeEach
    void record() throws IOException {
        video = Files.writeString(directory.resolve("$(a b); 'c'.mp4"), "video");
    }

    @AfterEach
    void noProcessIsLeft() {
        assertThat(ProcessHandle.current().children())
                .noneMatch(child -> child.info().commandLine().orElse("").contains(directory.toString()));
    }

    /** In {@code body}, {@code $run} counts the runs from 1, and {@code begin FORMAT} describes a 2x2 output. */
    private String ffmpeg(String version, String body) throws IOException {
        return "--ffmpeg=" + script("ffmpeg", """
                if [ "$1" = -version ]; then echo "ffmpeg version %s Copyright"; exit; fi
                cd "$(dirname "$0")"; printf '%%s\\n' "$@" > arguments; echo >> runs; run=$(($(wc -l < runs)))
                begin() {
                  echo "[info]   Stream #0:0: Video: rawvideo (Y800 / 0x30303859), gray, 640x480, 30 fps" >&2
                  echo "[info] Output #0, rawvideo, to 'pipe:1':" >&2
                  echo "[info]   Stream #0:0(und): Video: rawvideo (I420 / 0x30323449), $1, 2x2 [SAR 1:1], q=2-31" >&2
                }
                %s
                """.formatted(version, body));
    }

    private Path script(String name, String body) throws IOException {
        return Files.setPosixFilePermissions(
                Files.writeString(directory.resolve(name), "#!/bin/sh\n" + body),
                PosixFilePermissions.fromString("rwx------"));
    }

    private List<String> arguments() throws IOException {
        return Files.readAllLines(directory.resolve("arguments"));
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "yuv420p(tv, bt709, progressive) | i420 | bt709 | limited",
                "yuvj420p(pc, bt470bg/unknown/unknown) | i420 | bt601 | full",
                "nv12(tv, bt2020nc/bt2020/smpte2084, top coded first (swapped)) | nv12 | bt2020 | limited",
                "yuv420p(unknown/bt709/bt709) | i420 | |",
                "yuv420p | i420 | |"
            })
    void framesHaveTheLayoutThatFfmpegSaysItWrites(String said, String format, String matrix, String range)
            throws Exception {
        Sending run = Sending.of(video, ffmpeg("7.1", "begin '" + said + "'; printf abcdefABCDEF"));

        assertThat(run.whole()).as(run.said()).isTrue();
        assertThat(run.data()).containsExactly("abcdef", "ABCDEF");
        assertThat(run.frames())
                .extracting(Frame::format, Frame::width, Frame::colorMatrix, Frame::colorRange)
                .containsOnly(tuple(format, 2, matrix, range));
        assertThat(arguments())
                .containsSequence("-i", "file:" + video)
                .contains("-fps_mode")
                .as("with no ffprobe, ffmpeg turns the pixels")
                .doesNotContain("-noautorotate");
    }

    @Test
    void aVideosRotationIsCarriedAndItsPixelsAreLeftAlone() throws Exception {
        script("ffprobe", "printf 'displaymatrix=\\n00000000:  0  65536  0\\n00000001:  -65536  0  0\\n'");

        Sending run = Sending.of(video, ffmpeg("4.4.2-0ubuntu0", "begin gray; printf abcd"));

        assertThat(run.frames()).extracting(Frame::rotation, Frame::mirror).containsExactly(tuple(90, false));
        assertThat(arguments()).contains("-noautorotate", "-vsync");
    }

    @Test
    void aCameraThatEndsOrStallsComesBackAsANewGeneration() throws Exception {
        String ffmpeg = ffmpeg("7.1", """
                begin gray
                case $run in
                  1) printf aaaabbbb ;;
                  2) printf ccccdd; sleep 600 ;;
                  *) printf eeee; sleep 600 ;;
                esac
                """);

        Sending run = Sending.of(CAMERA, ffmpeg, "--stall-timeout=2s", "--frames=4");

        assertThat(run.whole()).isTrue();
        assertThat(run.data()).containsExactly("aaaa", "bbbb", "cccc", "eeee");
        assertThat(run.frames())
                .extracting(frame -> frame.generation() - NOW_MILLIS, Frame::sequence)
                .containsExactly(tuple(0L, 0L), tuple(0L, 1L), tuple(1L, 0L), tuple(2L, 0L));
        assertThat(run.said()).contains("the stream ended. Reconnecting", "no frame came in 2.0 s. Reconnecting");
    }

    @Test
    void aCameraThatNeverWorkedEndsTheRunWithTheCauseAndNoCredentials() throws Exception {
        String ffmpeg = ffmpeg("7.1", """
                echo "[info] Input #0, rtsp, from '%1$s':" >&2
                echo '[rtsp @ 0x1] [error] method DESCRIBE failed: 401 Unauthorized for walrus with qu!nce' >&2
                echo '[error] Error opening input file %1$s.' >&2
                exit 8
                """.formatted(CAMERA));

        Sending once = Sending.of(CAMERA, ffmpeg);
        Sending patient = Sending.of(CAMERA, ffmpeg, "--retries=2");

        assertThat(once.whole() || patient.whole()).isFalse();
        assertThat(once.said()).contains("401 Unauthorized", "rtsp://localhost:1", "--retries");
        assertThat(once.said() + patient.said()).doesNotContain("walrus", "nce");
        assertThat(Files.readAllLines(directory.resolve("runs"))).hasSize(1 + 3);
        assertThat(arguments()).containsSequence("-i", CAMERA);
    }

    @Test
    void aCameraThatIsDownAtTheStartIsWaitedForWhileAnotherWorks() throws Exception {
        String ffmpeg = ffmpeg("7.1", """
                case "$*" in *video1*) [ -e tried ] || { touch tried; exit 1; } ;; esac
                begin gray; printf abcd
                """);

        Sending run = Sending.of("/dev/video0", "/dev/video1", ffmpeg, "--frames=1", "--size=2X2", "--format=GRAY");

        assertThat(run.whole()).as(run.said()).isTrue();
        assertThat(run.frames()).extracting(Frame::streamId).containsExactlyInAnyOrder("video0", "video1");
        assertThat(arguments()).containsSequence("-f", "v4l2", "-video_size", "2x2", "-input_format", "gray");
    }

    @Test
    void aRecordingOverHttpIsSentOnceButACameraThatClaimsALengthIsReconnected() throws Exception {
        String ffmpeg = ffmpeg("7.1", "echo '[info]   Duration: 00:00:02.00' >&2; begin gray; printf abcd");

        assertThat(Sending.of("http://localhost:1/a.mp4", ffmpeg, "--frames=2").frames())
                .hasSize(1);
        assertThat(Sending.of(CAMERA, ffmpeg, "--frames=2").frames()).hasSize(2);
    }

    @Test
    void aDamagedVideoIsSentAsFarAsItGoesAndFailsTheRun() throws Exception {
        Sending run = Sending.of(video, ffmpeg("7.1", "begin gray; printf abcd; echo '[error] partial file' >&2"));

        assertThat(run.data()).containsExactly("abcd");
        assertThat(run.whole()).isFalse();
        assertThat(run.said()).contains("partial file");
    }

    @Test
    void aLoopRunsFfmpegOnceForEachPassAndEndsWhenOneHasNoFrame() throws Exception {
        Sending run = Sending.of(video, ffmpeg("7.1", "begin gray; [ $run = 3 ] || printf abc$run"), "--loop");

        assertThat(run.data()).containsExactly("abc1", "abc2");
        assertThat(run.frames())
                .extracting(Frame::generation, Frame::sequence)
                .containsExactly(tuple(NOW_MILLIS, 0L), tuple(NOW_MILLIS, 1L));
        assertThat(run.said()).contains("no frame that can be sent");
        assertThat(arguments()).doesNotContain("-stream_loop");
    }

    @Test
    void aMissingFfmpegIsNamedWithTheCure() {
        assertThatThrownBy(() -> Sending.of(video, "--ffmpeg", directory.resolve("gone")))
                .isInstanceOf(ConfigException.class)
                .hasMessageContainingAll("need ffmpeg", "install it", "--ffmpeg");
    }
}
