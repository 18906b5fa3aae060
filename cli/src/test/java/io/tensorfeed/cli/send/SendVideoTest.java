package io.tensorfeed.cli.send;

import static io.tensorfeed.cli.media.TestClips.UNEVEN;
import static io.tensorfeed.cli.send.Sending.NOW_MILLIS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import com.sun.net.httpserver.HttpServer;
import io.tensorfeed.cli.media.TestClips;
import io.tensorfeed.job.config.ConfigException;
import io.tensorfeed.schemas.Frame;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.security.MessageDigest;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Files, URLs and devices. {@code .ci/clients} adds more containers, and an RTSP server. */
@Timeout(120)
class SendVideoTest {
    @TempDir
    Path directory;

    private static List<Long> millis(Sending run) {
        return run.frames().stream()
                .filter(frame -> frame.data().length() > 0)
                .map(frame -> frame.captureTimeMicros() / 1000 - NOW_MILLIS)
                .toList();
    }

    @ParameterizedTest
    @CsvSource({"b-frames.h264, i420", "444.h264, i444", "main10.hevc, i010", "gray12.hevc, gray12"})
    void rawFramesAreTheDecodedPictures(String clip, String format) throws Exception {
        Sending run = Sending.of(TestClips.bare(clip));

        List<String> digests = new ArrayList<>();
        for (String place : TestClips.column(clip, 1)) {
            byte[] data = run.frames().get(Integer.parseInt(place)).data().toArray();
            digests.add(
                    HexFormat.of().formatHex(MessageDigest.getInstance("MD5").digest(data)));
        }
        assertThat(digests).isEqualTo(TestClips.column(clip, 2));
        assertThat(run.frames()).extracting(Frame::format).containsOnly(format);
    }

    @ParameterizedTest
    @ValueSource(strings = {"rgb.hevc", "422-10.h264"})
    void aFormatThatTheJobDoesNotReadIsConverted(String clip) throws Exception {
        Sending run = Sending.of(TestClips.bare(clip));

        assertThat(run.whole()).as(run.said()).isTrue();
        assertThat(run.frames()).hasSameSizeAs(TestClips.records(clip));
    }

    @ParameterizedTest
    @CsvSource({"raw, i420, bt709", "jpeg, jpeg,"})
    void unevenTimesLoseNoFrameAndAreKept(String encoding, String format, String matrix) throws Exception {
        Sending run = Sending.of(UNEVEN, "--encoding", encoding);

        assertThat(run.whole()).as(run.said()).isTrue();
        assertThat(millis(run)).hasSize(20).startsWith(0L, 33L).containsSequence(264L, 272L, 330L);
        assertThat(run.frames())
                .extracting(Frame::format, Frame::width, Frame::rotation, Frame::colorMatrix)
                .containsOnly(tuple(format, 64, 90, matrix));
    }

    @Test
    void aRateThinsByThePicturesOwnTimes() throws Exception {
        assertThat(millis(Sending.of(UNEVEN, "--fps=5"))).containsExactly(0L, 231L, 429L, 602L);
    }

    @ParameterizedTest
    @ValueSource(strings = {"raw", "jpeg", "copy"})
    void aChangeOfSizeStartsAGenerationAndStretchesNothing(String encoding) throws Exception {
        Path file = Files.copy(TestClips.bare("plain.h264"), directory.resolve("two.h264"));
        Files.write(file, Files.readAllBytes(TestClips.bare("hd.h264")), StandardOpenOption.APPEND);

        Sending run = Sending.of(file, "--encoding", encoding);

        assertThat(run.frames().subList(19, 22))
                .extracting(Frame::height, frame -> frame.generation() - NOW_MILLIS)
                .containsExactly(tuple(160, 0L), tuple(720, 1L), tuple(720, 1L));
    }

    @Test
    void aCopiedLoopHasAGenerationForEachPassRisingTimesAndOneEndForEachStream() throws Exception {
        Sending run = Sending.of(
                TestClips.bare("hd.h264"),
                "--encoding=copy",
                "--loop",
                "--pace",
                "--frames=5",
                "--copies=2",
                "--color-range=full");

        assertThat(run.whole()).as(run.said()).isTrue();
        assertThat(run.frames())
                .filteredOn(frame -> frame.streamId().equals("hd-2"))
                .extracting(
                        frame -> frame.generation() - NOW_MILLIS,
                        Frame::sequence,
                        frame -> frame.data().length() == 0)
                .containsExactly(
                        tuple(0L, 0L, false),
                        tuple(0L, 1L, false),
                        tuple(1L, 0L, false),
                        tuple(1L, 1L, false),
                        tuple(2L, 0L, false),
                        tuple(2L, 1L, true));
        assertThat(millis(run).stream().distinct()).containsExactly(0L, 40L, 80L, 120L, 160L);
        assertThat(run.frames().get(0).colorRange()).isEqualTo("full");
    }

    @Test
    void videoOnStandardInputIsCopied() throws Exception {
        byte[] clip = Files.readAllBytes(TestClips.bare("plain.hevc"));

        assertThat(String.join("", Sending.piped(clip, "-", "--encoding=copy").data()))
                .isEqualTo(Sending.text(clip));
    }

    @ParameterizedTest
    @ValueSource(strings = {"raw", "copy"})
    void aDamagedVideoIsSentAsFarAsItGoesAndFailsTheRun(String encoding) throws Exception {
        byte[] file = Files.readAllBytes(UNEVEN);
        Path cut = Files.write(directory.resolve("cut.mp4"), Arrays.copyOf(file, file.length - 3));

        Sending run = Sending.of(cut, "--encoding", encoding);

        assertThat(millis(run)).hasSize(19);
        assertThat(run.whole()).isFalse();
    }

    @Test
    void optionsThatCannotWorkAreRefusedWithTheCure() {
        assertThatThrownBy(() -> Sending.of(UNEVEN, "--encoding=copy", "--fps=5"))
                .hasMessageContaining("in a recipe");
        assertThatThrownBy(() -> Sending.of(UNEVEN, "--input-option=probsize=9"))
                .hasMessageContaining("\"probsize\"");
        assertThatThrownBy(() -> Sending.of("/dev/video0", "--ffmpeg", directory.resolve("gone")))
                .isInstanceOf(ConfigException.class)
                .hasMessageContainingAll("need ffmpeg", "install it", "--ffmpeg");
    }

    @Test
    void inputOptionsReachTheLibraries() throws Exception {
        Path planes = Files.writeString(directory.resolve("two.yuv"), "abcdABCD");

        Sending run = Sending.of(
                planes, "--input-option=f=rawvideo", "--input-option=-s=2x2", "--input-option=pixel_format=gray");

        assertThat(run.data()).containsExactly("abcd", "ABCD");
    }

    @Test
    void aRecordingAtAUrlIsSentOnceAndARefusalIsNamedWithoutTheLogin() throws Exception {
        AtomicInteger refusals = new AtomicInteger();
        HttpServer server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        server.createContext("/clip.mp4", exchange -> {
            try (exchange) {
                exchange.sendResponseHeaders(200, Files.size(UNEVEN));
                Files.copy(UNEVEN, exchange.getResponseBody());
            }
        });
        server.createContext("/locked", exchange -> {
            try (exchange) {
                refusals.incrementAndGet();
                exchange.sendResponseHeaders(403, -1);
            }
        });
        server.start();
        try {
            String site =
                    "http://walrus:qu%21nce@127.0.0.1:" + server.getAddress().getPort();
            Sending recording = Sending.of(site + "/clip.mp4");
            Sending once = Sending.of(site + "/locked");
            Sending patient = Sending.of(site + "/locked", "--retries=2");

            assertThat(recording.whole()).as(recording.said()).isTrue();
            assertThat(recording.frames()).hasSize(20);
            assertThat(once.whole() || patient.whole()).isFalse();
            assertThat(once.said()).contains("403 Forbidden", "--retries");
            assertThat(once.said() + patient.said()).doesNotContain("walrus", "nce");
            assertThat(refusals).hasValue(1 + 3);
        } finally {
            server.stop(0);
        }
    }

    /** A script in ffmpeg's place, which opens nothing. In {@code body}, {@code $run} counts the runs from 1. */
    private String ffmpeg(String body) throws IOException {
        Path script = Files.writeString(directory.resolve("ffmpeg"), """
                #!/bin/sh
                [ "$1" = -version ] && exit
                cd "$(dirname "$0")"; printf '%s\\n' "$@" > arguments; echo >> runs; run=$(($(wc -l < runs)))
                frames() {
                  echo 'YUV4MPEG2 W2 H2 F30:1 Cmono'
                  for frame in "$@"; do printf 'FRAME\\n%s' "$frame"; done
                }
                """ + body);
        return "--ffmpeg=" + Files.setPosixFilePermissions(script, PosixFilePermissions.fromString("rwx------"));
    }

    @Test
    void aDeviceThatEndsOrStallsComesBackAsANewGeneration() throws Exception {
        String ffmpeg = ffmpeg("""
                case $run in
                  1) frames aaaa bbbb; echo 'unplugged' >&2 ;;
                  2) frames $(yes cccc | head -n 400); sleep 600 ;;
                  *) frames dddd ;;
                esac
                """);

        Sending run = Sending.of("/dev/video0", ffmpeg, "--stall-timeout=1s", "--frames=403");

        assertThat(run.whole()).as(run.said()).isTrue();
        assertThat(run.frames())
                .filteredOn(frame -> frame.sequence() == 0)
                .extracting(frame -> Sending.text(frame.data().toArray()), frame -> frame.generation() - NOW_MILLIS)
                .containsExactly(tuple("aaaa", 0L), tuple("cccc", 1L), tuple("dddd", 2L));
        assertThat(run.said()).contains("unplugged. Reconnecting", "no frame came in 1.0 s. Reconnecting");
        assertThat(ProcessHandle.current().children())
                .noneMatch(child -> child.info().commandLine().orElse("").contains(directory.toString()));
    }

    @ParameterizedTest
    @CsvSource({"yuyv, yuyv422", "YUY2, yuyv422", "MJPG, mjpeg", "jpeg, mjpeg", "GRAY, gray", "nv12, nv12", "H264, h264"
    })
    void aDeviceIsAskedForAFormatByFfmpegsName(String typed, String asked) throws Exception {
        Sending run = Sending.of("/dev/video0", ffmpeg("frames abcd"), "--frames=1", "--size=2X2", "--format", typed);

        assertThat(run.whole()).as(run.said()).isTrue();
        assertThat(Files.readAllLines(directory.resolve("arguments")))
                .containsSequence("-f", "v4l2", "-video_size", "2x2", "-input_format", asked);
    }

    @Test
    void aCameraThatIsDownAtTheStartIsWaitedForWhileAnotherWorks() throws Exception {
        String ffmpeg = ffmpeg("""
                case "$*" in *video1*) [ -e tried ] || { touch tried; exit 1; } ;; esac
                frames abcd
                """);

        Sending run = Sending.of("/dev/video0", "/dev/video1", ffmpeg, "--frames=1");

        assertThat(run.whole()).as(run.said()).isTrue();
        assertThat(run.frames()).extracting(Frame::streamId).containsExactlyInAnyOrder("video0", "video1");
    }
}
