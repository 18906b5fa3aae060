package io.tensorfeed.cli.media;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.tensorfeed.cli.picture.LostPacketException;
import io.tensorfeed.schemas.ByteSlice;
import io.tensorfeed.schemas.Frame;
import io.tensorfeed.video.bitstream.AccessUnit;
import io.tensorfeed.video.bitstream.MalformedVideoException;
import io.tensorfeed.video.bitstream.ParameterSets;
import io.tensorfeed.video.bitstream.VideoCodec;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.LongStream;
import java.util.zip.CRC32C;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class VideoFileTest {
    private static final Clock EPOCH = Clock.fixed(Instant.EPOCH, ZoneOffset.UTC);

    @TempDir
    Path directory;

    private final List<String> losses = new ArrayList<>();

    /** The frames before the empty one, which must come last. */
    private List<Frame> read(Path file) throws IOException {
        List<Frame> frames = new ArrayList<>();
        try (VideoFile video = new VideoFile(file, "clip", EPOCH)) {
            while (true) {
                try {
                    Frame frame = video.next();
                    if (frame == null) {
                        break;
                    }
                    frames.add(frame);
                } catch (LostPacketException e) {
                    losses.add(e.getMessage());
                }
            }
        }
        Frame end = frames.remove(frames.size() - 1);
        assertThat(end.data().length()).isZero();
        assertThat(end.sequence()).isEqualTo(frames.size() + losses.size());
        return frames;
    }

    private static boolean standsAlone(Frame frame) throws MalformedVideoException {
        VideoCodec codec = frame.format().equals("h264") ? VideoCodec.H264 : VideoCodec.HEVC;
        AccessUnit unit = AccessUnit.read(codec, frame.data(), ParameterSets.NONE);
        return unit.isEntryPoint() && unit.picture().setup() != null;
    }

    @ParameterizedTest
    @ValueSource(strings = {"plain.h264", "b-frames.h264", "no-hints.h264", "open-gop.h264", "open-gop.hevc"})
    void aBareStreamsRecordsAreUntouchedAndTimedInDisplayOrder(String clip) throws IOException {
        List<Frame> frames = read(TestClips.bare(clip));

        ByteArrayOutputStream joined = new ByteArrayOutputStream();
        for (Frame frame : frames) {
            CRC32C crc = new CRC32C();
            crc.update(frame.data().asBuffer());
            assertThat(frame.crc32c()).isEqualTo(crc.getValue());
            assertThat(List.of(frame.width(), frame.height())).containsExactly(192, 160);
            joined.writeBytes(frame.data().toArray());
        }
        assertThat(joined.toByteArray()).isEqualTo(Files.readAllBytes(TestClips.bare(clip)));
        assertThat(frames.stream().map(Frame::captureTimeMicros))
                .containsExactlyElementsOf(TestClips.column(clip, 1).stream()
                        .map(place -> Long.parseLong(place) * 40_000)
                        .toList());
    }

    @Test
    void picturesThatLeadAnIdrPictureFollowAllEarlierOnes() throws IOException {
        List<Long> times = read(TestClips.bare("closed-leading.hevc")).stream()
                .map(Frame::captureTimeMicros)
                .toList();
        List<Long> sorted = times.stream().sorted().toList();

        assertThat(times.stream().map(time -> String.valueOf(sorted.indexOf(time))))
                .containsExactlyElementsOf(TestClips.column("closed-leading.hevc", 1));
    }

    @Test
    void anMp4KeepsItsTimesAndItsRotationAndEachEntryPointGetsTheHeadersSets() throws Exception {
        List<Frame> frames = read(TestClips.UNEVEN);

        assertThat(frames.stream().map(Frame::captureTimeMicros).sorted())
                .containsExactlyElementsOf(LongStream.range(0, 20)
                        .mapToObj(n -> 1000 * (n * 33 - (n % 10 == 9 ? 25 : 0)))
                        .toList());
        assertThat(frames).extracting(Frame::rotation).containsOnly(90);
        for (Frame frame : frames) {
            assertThat(standsAlone(frame)).isEqualTo(frame.sequence() % 8 == 0);
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"plain.h264", "open-gop.h264", "intra-refresh.h264", "open-gop.hevc"})
    void parameterSetsThatComeOnceAreRepeatedAtEveryEntryPoint(String clip) throws Exception {
        List<Frame> whole = read(TestClips.bare(clip));
        ByteArrayOutputStream once = new ByteArrayOutputStream();
        for (Frame frame : whole) {
            once.writeBytes(frame.sequence() == 0 ? frame.data().toArray() : withoutSets(frame));
        }

        List<Frame> frames = read(Files.write(directory.resolve(clip), once.toByteArray()));

        assertThat((long) once.size()).isLessThan(Files.size(TestClips.bare(clip)));
        assertThat(frames).hasSameSizeAs(whole);
        for (int index = 0; index < whole.size(); index++) {
            assertThat(standsAlone(frames.get(index))).isEqualTo(standsAlone(whole.get(index)));
        }
    }

    private static byte[] withoutSets(Frame frame) {
        String data = new String(frame.data().toArray(), StandardCharsets.ISO_8859_1);
        String headers = frame.format().equals("h264") ? "\\x67\\x68" : "\\x40\\x42\\x44";
        return data.replaceAll("(?s)\\x00\\x00\\x01[" + headers + "].*?(?=\\x00\\x00\\x01)", "")
                .getBytes(StandardCharsets.ISO_8859_1);
    }

    @Test
    void setsGoAfterADelimiter() throws Exception {
        byte[] first = TestClips.records("interlaced.h264").get(0);
        Frame whole = Frame.video("clip", 0, "h264", first).build();

        byte[] completed = new InBandSets(VideoCodec.H264, first)
                .complete(withoutSets(whole))
                .data();

        assertThat(completed).startsWith(Arrays.copyOf(first, 11));
        assertThat(AccessUnit.read(VideoCodec.H264, ByteSlice.of(completed), ParameterSets.NONE)
                        .announced())
                .isNotNull();
    }

    @Test
    void aFileThatIsCutShortLosesItsLastPacketAndSendsNoPartOfOne() throws IOException {
        byte[] file = Files.readAllBytes(TestClips.UNEVEN);
        List<Frame> whole = read(TestClips.UNEVEN);

        List<Frame> cut = read(Files.write(directory.resolve("cut.mp4"), Arrays.copyOf(file, file.length - 3)));

        assertThat(cut).isEqualTo(whole.subList(0, 19));
        assertThat(losses).isNotEmpty();
    }

    @Test
    void aDamagedPacketIsAGapInTheSequence() throws IOException {
        byte[] file = Files.readAllBytes(TestClips.bare("plain.h264"));
        int fourth = TestClips.records("plain.h264").stream()
                .limit(3)
                .mapToInt(record -> record.length)
                .sum();
        // The bit of a NAL unit's header that must be zero.
        file[fourth + 4] |= (byte) 0x80;

        List<Frame> frames = read(Files.write(directory.resolve("flipped.h264"), file));

        assertThat(frames).hasSize(19).extracting(Frame::sequence).startsWith(0L, 1L, 2L, 4L);
    }

    @Test
    void aFileThatIsNoVideoIsNamedAsSuch() throws IOException {
        Path text = Files.writeString(directory.resolve("$(a b); 'c:d'.mp4"), "no video");
        Path raw = Files.writeString(directory.resolve("raw.y4m"), "YUV4MPEG2 W2 H2 F1:1 Cmono\nFRAME\nabcd");

        assertThatThrownBy(() -> read(text)).hasMessageContaining("Invalid data");
        assertThatThrownBy(() -> read(raw)).hasMessageContaining("rawvideo, and only H.264, HEVC and MJPEG");
    }
}
