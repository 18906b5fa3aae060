package io.tensorfeed.video;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.tensorfeed.layout.RejectedFrameException;
import io.tensorfeed.schemas.ByteSlice;
import io.tensorfeed.settings.VideoSettings;
import io.tensorfeed.testing.TestClip;
import io.tensorfeed.video.bitstream.StreamFormat;
import io.tensorfeed.video.libav.LibavDecoders;
import java.io.File;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalInt;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class DecoderPoolTest {
    private static final TestClip PLAIN = TestClip.named("plain.h264");

    private final DecoderBudget budget = new DecoderBudget();

    /** Software decoders, of which those that stand for NVDEC fail at the packet with this index. */
    private static final class SimulatedDevice implements VideoDecoder.Factory {
        private final LibavDecoders software = new LibavDecoders(null);
        private final long failsAt;
        private int opened;

        SimulatedDevice(long failsAt) {
            this.failsAt = failsAt;
        }

        @Override
        public void requireUsable() throws RejectedFrameException {
            software.requireUsable();
        }

        @Override
        public OptionalInt gpu() {
            return OptionalInt.of(0);
        }

        @Override
        public VideoDecoder open(StreamFormat format, VideoDecoderKind kind) throws DecoderFailure {
            opened++;
            VideoDecoder real = software.open(format, VideoDecoderKind.SOFTWARE);
            return kind == VideoDecoderKind.SOFTWARE ? real : new Failing(real, failsAt);
        }

        @Override
        public void close() {
            software.close();
        }
    }

    private record Failing(VideoDecoder real, long failsAt) implements VideoDecoder {
        @Override
        public @Nullable String decode(long index, ByteSlice sets, ByteSlice packet, List<Output> outputs)
                throws DecoderFailure {
            String refusal = real.decode(index, sets, packet, outputs);
            if (index == failsAt) {
                throw new DecoderFailure("the device is full");
            }
            return refusal;
        }

        @Override
        public void drain(List<Output> outputs) throws DecoderFailure {
            real.drain(outputs);
        }

        @Override
        public boolean holds(long index) {
            return real.holds(index);
        }

        @Override
        public boolean reportsDamageLate() {
            return false;
        }

        @Override
        public void close() {
            real.close();
        }
    }

    /** Runs where FFmpeg's classes cannot be found. */
    public static final class WithoutFfmpeg implements Supplier<String> {
        @Override
        public String get() {
            try (StreamRig rig = new StreamRig()) {
                return rig.send(TestClip.named("plain.h264"), 0, 2).letters() + " " + rig.message(1);
            }
        }
    }

    @ParameterizedTest
    @CsvSource({"1, 1000000000, video.maxDecoders", "9, 4000000, video.maxDecoderBytes"})
    void pastACapAStreamIsToldAndTriesAgainAtItsNextEntryPoint(int decoders, long bytes, String setting) {
        VideoSettings caps = VideoSettings.DEFAULT.withDecoders(decoders, 0, bytes);
        try (DecoderPool one = new DecoderPool(caps, new LibavDecoders(null), budget);
                DecoderPool other = new DecoderPool(caps, new LibavDecoders(null), budget);
                StreamRig first = new StreamRig(one);
                StreamRig second = new StreamRig(other)) {
            first.send(PLAIN, 0, 2);
            second.send(PLAIN, 0, 3);
            first.send(PLAIN, 2, 4).end();
            one.discardIdle();
            second.send(PLAIN, 3, 10);

            assertThat(first.letters()).isEqualTo("PPPP");
            assertThat(second.letters()).isEqualTo("DAAAAAAAPP");
            assertThat(List.of(second.message(0), second.message(7))).allMatch(text -> text.contains(setting));
            assertThat(one.decoderBytes()).isZero();
            assertThat(other.decoderBytes()).isPositive();
        }
    }

    @Test
    void aDecoderIsReusedAfterALossAndByAStreamWithTheSameParameterSets() {
        SimulatedDevice device = new SimulatedDevice(-1);
        try (DecoderPool pool = new DecoderPool(VideoSettings.DEFAULT, device, budget);
                StreamRig first = new StreamRig(pool);
                StreamRig second = new StreamRig(pool)) {
            first.send(PLAIN, 0, 2).send(PLAIN, 8, 10).end();
            second.send(PLAIN, 16, 20).end().requireTrueTo(PLAIN);

            assertThat(first.letters() + second.letters()).isEqualTo("PPPPPPPP");
            assertThat(device.opened).isOne();
        }
    }

    @ParameterizedTest
    @CsvSource({"plain.h264, 0", "open-gop.hevc, 0", "444.h264, 6"})
    void streamsOfKeyframesTakeTurnsWithOneDecoderUntilTheLastHasEnded(String name, int fallbacks) {
        TestClip clip = TestClip.named(name);
        SimulatedDevice device = new SimulatedDevice(-1);
        try (DecoderPool pool = new DecoderPool(VideoSettings.DEFAULT.withDecoders(1, 1, 1 << 30), device, budget)) {
            List<StreamRig> rigs =
                    Stream.generate(() -> new StreamRig(pool)).limit(6).toList();
            rigs.forEach(rig -> rig.stream.decodeOnlyEntryPoints());
            int length = Math.max(10, clip.units().size());
            for (int step = 0; step < length + 3 * rigs.size(); step++) {
                // Each is at another place in the clip.
                for (int camera = 0; camera < rigs.size(); camera++) {
                    int index = step - 3 * camera;
                    if (index >= 0 && index < length) {
                        rigs.get(camera).send(clip, index, index + 1);
                    }
                }
                pool.discardIdle();
            }
            assertThat(device.opened).isOne();
            assertThat(pool.fallbacks()).isEqualTo(fallbacks);

            for (StreamRig rig : rigs) {
                assertThat(pool.decoderBytes()).isPositive();
                assertThat(rig.end().requireTrueTo(clip).letters()).matches("(PN*){2,}");
                pool.discardIdle();
            }
            assertThat(pool.decoderBytes()).isZero();
        }
    }

    @Test
    void aStreamThatDecodesAllDoesNotTakeTheSharedDecoder() {
        VideoSettings one = VideoSettings.DEFAULT.withDecoders(1, 0, 1 << 30);
        try (DecoderPool pool = new DecoderPool(one, new LibavDecoders(null), budget);
                StreamRig sharer = new StreamRig(pool);
                StreamRig newcomer = new StreamRig(pool)) {
            sharer.stream.decodeOnlyEntryPoints();
            sharer.send(PLAIN, 0, 8);

            assertThat(newcomer.send(PLAIN, 0, 2).letters()).isEqualTo("DA");
            assertThat(sharer.send(PLAIN, 8, 9).letters()).isEqualTo("PNNNNNNNP");
        }
    }

    @Test
    void noMoreDecodersAreKeptThanThereAreStreamsToShareThem() {
        try (DecoderPool pool = new DecoderPool(VideoSettings.DEFAULT, new LibavDecoders(null), budget)) {
            List<StreamRig> rigs = Stream.generate(() -> new StreamRig(pool).send(PLAIN, 0, 2))
                    .limit(12)
                    .toList();
            for (StreamRig rig : rigs) {
                rig.stream.decodeOnlyEntryPoints();
                rig.send(PLAIN, 2, 9);
            }
            rigs.stream().skip(1).forEach(StreamRig::end);
            pool.discardIdle();

            assertThat(pool.openDecoders(VideoDecoderKind.SOFTWARE)).isOne();
        }
    }

    @Test
    void atTheCapKeyframesThatComeTogetherWaitForEachOther() {
        VideoSettings one = VideoSettings.DEFAULT.withDecoders(1, 0, 1 << 30);
        try (DecoderPool pool = new DecoderPool(one, new LibavDecoders(null), budget)) {
            List<StreamRig> rigs =
                    Stream.generate(() -> new StreamRig(pool)).limit(4).toList();
            for (StreamRig rig : rigs) {
                rig.stream.decodeOnlyEntryPoints();
                rig.send(PLAIN, 0, 1);
            }
            rigs.stream()
                    .map(rig ->
                            CompletableFuture.runAsync(() -> rig.send(PLAIN, 1, 800), task -> new Thread(task).start()))
                    .toList()
                    .forEach(CompletableFuture::join);

            assertThat(rigs).extracting(StreamRig::letters).allMatch(letters -> letters.matches("(PN+){90,}"));
        }
    }

    @Test
    void streamsOfKeyframesWithOtherParameterSetsKeepADecoderEach() {
        List<TestClip> clips = Stream.of("plain.h264", "b-frames.h264", "open-gop.hevc", "444.h264")
                .map(TestClip::named)
                .toList();
        SimulatedDevice device = new SimulatedDevice(-1);
        try (DecoderPool pool = new DecoderPool(VideoSettings.DEFAULT, device, budget)) {
            List<StreamRig> rigs =
                    clips.stream().map(clip -> new StreamRig(pool)).toList();
            rigs.forEach(rig -> rig.stream.decodeOnlyEntryPoints());
            for (int index = 0; index < 20; index++) {
                for (int camera = 0; camera < clips.size(); camera++) {
                    rigs.get(camera).send(clips.get(camera), index, index + 1).requireTrueTo(clips.get(camera));
                }
                pool.discardIdle();
            }

            assertThat(rigs).allMatch(rig -> rig.letters().matches("(PN*){2,}"));
            assertThat(device.opened).isEqualTo(clips.size());
        }
    }

    @ParameterizedTest
    @CsvSource({
        "plain.h264, -1, 280, PPPPPPPPPP, 0",
        "plain.h264, 0, 280, PPPPPPPPPP, 1",
        "plain.h264, 3, 280, PPPDAAAAPP, 1",
        "plain.h264, -1, 0, PPPPPPPPPP, 1",
        "444.h264, -1, 280, PPPPPPPPPP, 1"
    })
    void whatTheDeviceCannotTakeGoesToSoftware(String name, long failsAt, int room, String letters, int fallbacks) {
        VideoSettings settings = VideoSettings.DEFAULT.withDecoders(1, room, 1 << 30);
        try (DecoderPool pool = new DecoderPool(settings, new SimulatedDevice(failsAt), budget);
                StreamRig rig = new StreamRig(pool)) {
            assertThat(rig.send(TestClip.named(name), 0, 10).letters()).isEqualTo(letters);
            assertThat(pool.fallbacks()).isEqualTo(fallbacks);
            assertThat(pool.openDecoders(VideoDecoderKind.SOFTWARE)).isEqualTo(fallbacks);
            assertThat(pool.openDecoders(VideoDecoderKind.NVDEC)).isEqualTo(1 - fallbacks);
        }
    }

    @Test
    void soDoesAllWhereFfmpegFindsNoContext() {
        VideoDevice noContext = new VideoDevice() {
            @Override
            public int gpu() {
                return 0;
            }

            @Override
            public void makeCurrent() {}

            @Override
            public long stream() {
                return 0;
            }
        };
        try (DecoderPool pool = new DecoderPool(VideoSettings.DEFAULT, new LibavDecoders(noContext), budget);
                StreamRig rig = new StreamRig(pool)) {
            assertThat(rig.send(PLAIN, 0, 3).requireTrueTo(PLAIN).letters()).isEqualTo("PPP");
            assertThat(pool.fallbacks()).isOne();
        }
    }

    @Test
    void withoutFfmpegAFrameIsRejectedWithTheCause() throws Exception {
        List<URL> others = new ArrayList<>();
        for (String entry : System.getProperty("java.class.path").split(File.pathSeparator, -1)) {
            if (!Path.of(entry).getFileName().toString().startsWith("ffmpeg-")) {
                others.add(Path.of(entry).toUri().toURL());
            }
        }
        try (URLClassLoader loader =
                new URLClassLoader(others.toArray(URL[]::new), ClassLoader.getPlatformClassLoader())) {
            Supplier<?> isolated = (Supplier<?>) loader.loadClass(WithoutFfmpeg.class.getName())
                    .getConstructor()
                    .newInstance();

            assertThat(isolated.get()).asString().matches("DD FFmpeg cannot be loaded .*org.bytedeco.*");
        }
    }

    /** A decoder of these clips, or the pictures of one round, take over 200 kB: 100 MB in all, if they leaked. */
    @Test
    @EnabledOnOs(OS.LINUX)
    void manyOpensAndClosesLeakNoNativeMemoryAndPrintNothing() throws IOException, InterruptedException {
        Process process = new ProcessBuilder(
                        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                        "-Xms48m",
                        "-Xmx48m",
                        "-XX:+AlwaysPreTouch",
                        "-XX:TieredStopAtLevel=1",
                        "-cp",
                        System.getProperty("java.class.path"),
                        Churn.class.getName())
                .redirectErrorStream(true)
                .start();
        List<String> output = new String(process.getInputStream().readAllBytes(), UTF_8)
                .lines()
                .filter(line -> !line.startsWith("Picked up "))
                .toList();

        assertThat(process.waitFor()).isZero();
        assertThat(output).hasSize(1);
        assertThat(Long.parseLong(output.get(0))).isLessThan(16L << 20);
    }

    /** Prints how much a process with a fixed heap grows while it opens and closes decoders. */
    static final class Churn {
        public static void main(String[] arguments) throws IOException {
            List<TestClip> clips = List.of(TestClip.named("b-frames.h264"), TestClip.named("open-gop.hevc"));
            long before = 0;
            for (int round = -100; round < 500; round++) {
                before = round == 0 ? residentBytes() : before;
                TestClip clip = clips.get(round & 1);
                try (StreamRig rig = new StreamRig()) {
                    rig.send(clip, 0, 5).restart().send(clip, 5, 6);
                    rig.send(clip.frame("camera", 6)
                            .data(Packets.firstHalf(clip.unit(6).data())));
                }
            }
            System.out.println(residentBytes() - before);
        }

        private static long residentBytes() throws IOException {
            return 4096
                    * Long.parseLong(
                            Files.readString(Path.of("/proc/self/statm")).split(" ", 3)[1]);
        }
    }
}
