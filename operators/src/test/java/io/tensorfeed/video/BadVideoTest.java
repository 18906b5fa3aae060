package io.tensorfeed.video;

import static org.assertj.core.api.Assertions.assertThat;

import io.tensorfeed.schemas.ByteSlice;
import io.tensorfeed.schemas.Frame;
import io.tensorfeed.settings.OnLoss;
import io.tensorfeed.settings.VideoSettings;
import io.tensorfeed.testing.TestClip;
import io.tensorfeed.video.bitstream.AccessUnit;
import io.tensorfeed.video.bitstream.MalformedVideoException;
import io.tensorfeed.video.bitstream.ParameterSets;
import io.tensorfeed.video.bitstream.VideoCodec;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class BadVideoTest {
    private static final TestClip H264 = TestClip.named("plain.h264");
    private static final TestClip HEVC = TestClip.named("plain.hevc");
    private static final List<TestClip> CLIPS =
            TestClip.names().stream().map(TestClip::named).toList();

    private static String rejection(String format, ByteSlice data) {
        try (StreamRig rig = new StreamRig()) {
            rig.send(Frame.builder("camera", 0, format, 0, 0).data(data));
            assertThat(rig.pool.openDecoders(VideoDecoderKind.SOFTWARE)).isZero();
            return rig.of(0).findings().get(0).code() + ": " + rig.message(0);
        }
    }

    @Test
    void whatIsNotOneAccessUnitInAnnexBIsNamed() {
        ByteSlice idr = H264.unit(0).data();
        List<ByteSlice> slices =
                Packets.units(TestClip.named("interlaced.h264").unit(1).data());

        assertThat(rejection("h264", Packets.lengthPrefixed(idr))).matches("CORRUPT_VIDEO.*length-prefixed.*");
        assertThat(rejection("hevc", Packets.lengthPrefixed(HEVC.unit(0).data())))
                .contains("length-prefixed");
        assertThat(rejection("h264", idr.slice(4, 100))).contains("not Annex B");
        assertThat(rejection("hevc", idr)).contains("check the format");
        assertThat(rejection("hevc", H264.unit(1).data())).contains("check the format");
        assertThat(rejection("h264", HEVC.unit(0).data())).contains("check the format");
        assertThat(rejection("h264", Packets.join(List.of(idr, H264.unit(1).data()))))
                .contains("more than one picture");
        assertThat(rejection("h264", slices.get(slices.size() - 1))).contains("first slice");
        assertThat(rejection("h264", Packets.join(Collections.nCopies(10_000, slices.get(0)))))
                .contains("more than 8192");
    }

    @ParameterizedTest
    @CsvSource({
        "1025, 10, 0, TOO_LARGE.*maxSide",
        "1000, 1000, 0, TOO_LARGE.*maxDataBytes",
        "4000000000, 4000000000, 0, TOO_LARGE.*",
        "100000, 1000, 1599984, TOO_LARGE.*maxDataBytes",
        "12, 10, 192, BAD_DIMENSIONS.*"
    })
    void aClaimedSizeIsRefusedBeforeADecoderIsMade(long across, long down, long margin, String finding) {
        List<ByteSlice> units = new ArrayList<>(Packets.units(H264.unit(0).data()));
        units.set(0, Packets.h264Sps(across, down, margin));

        assertThat(rejection("h264", Packets.join(units))).matches(finding);
        assertThat(rejection("h264", units.get(0))).matches(finding);
    }

    @Test
    void aFrameThatDisagreesWithItsStreamIsRejectedAndLost() {
        try (StreamRig rig = new StreamRig()) {
            rig.send(Frame.builder("camera", 0, "AVC", 192, 160)
                            .data(H264.unit(0).data()))
                    .send(Frame.builder("camera", 1, "h264", 640, 0)
                            .data(H264.unit(1).data()))
                    .send(H264, 2, 9);

            assertThat(rig.letters()).isEqualTo("PBAAAAAAP");
        }
    }

    /** libavcodec keeps the coefficients of a block that it gave up, and adds them to a later picture. */
    @Test
    void damageLeavesNoTraceInTheNextKeyframe() {
        TestClip clip = TestClip.named("window.h264");
        for (int at = 20; at < clip.unit(1).data().length(); at++) {
            byte[] damaged = clip.unit(1).data().toArray();
            damaged[at] ^= 0x10;
            try (StreamRig rig = new StreamRig()) {
                rig.send(clip, 0, 1)
                        .send(clip.frame("camera", 1).data(ByteSlice.of(damaged)))
                        .send(clip, 4, 5);

                assertThat(rig.of(2).md5()).isEqualTo(clip.unit(0).md5());
            }
        }
    }

    @Test
    void keptParameterSetsAreBounded() throws MalformedVideoException {
        ParameterSets sets = ParameterSets.NONE;
        for (int id = 0; id < 16; id++) {
            byte[] vps = new byte[8000];
            Arrays.fill(vps, (byte) 0x55);
            System.arraycopy(new byte[] {0, 0, 1, 32 << 1, 1, (byte) (id << 4)}, 0, vps, 0, 6);
            sets = AccessUnit.read(VideoCodec.HEVC, ByteSlice.of(vps), sets).sets();
        }

        assertThat(sets.bytes().length()).isBetween(8000, 33 << 10);
    }

    @Property(tries = 20_000, seed = "14")
    void aMutatedPacketIsReadOrRefusedAndWhatIsKeptReadsAgain(@ForAll long seed) throws MalformedVideoException {
        Random random = new Random(seed);
        TestClip clip = CLIPS.get(random.nextInt(CLIPS.size()));
        VideoCodec codec = clip.format().equals("h264") ? VideoCodec.H264 : VideoCodec.HEVC;
        ParameterSets known =
                AccessUnit.read(codec, clip.unit(0).data(), ParameterSets.NONE).sets();
        ByteSlice packet = Packets.mutate(
                clip.unit(random.nextBoolean() ? 0 : random.nextInt(100)).data(), random);
        AccessUnit unit;
        try {
            unit = AccessUnit.read(codec, packet, known);
        } catch (MalformedVideoException e) {
            assertThat(e.reason()).isNotBlank();
            return;
        }

        ByteSlice kept = unit.sets().bytes();
        assertThat(AccessUnit.read(codec, kept, ParameterSets.NONE).sets().bytes())
                .isEqualTo(kept);
        if (unit.announced() != null) {
            assertThat(unit.announced().pictureBytes()).isNotNegative();
        }
    }

    @Property(tries = 300, seed = "14")
    void everyRecordOfAMutatedStreamHasOneOutcomeAndTheStreamRecovers(@ForAll long seed) {
        Random random = new Random(seed);
        TestClip clip = CLIPS.get(random.nextInt(CLIPS.size()));
        int bad = Math.min(clip.size(), 16);
        List<Frame> frames = StreamRig.frames(clip, 0, bad);
        for (int changes = 0; changes < 3; changes++) {
            int at = random.nextInt(bad);
            frames.set(
                    at,
                    clip.frame("camera", at)
                            .data(Packets.mutate(clip.unit(at).data(), random))
                            .build());
        }
        if (random.nextBoolean()) {
            Collections.swap(frames, random.nextInt(bad), random.nextInt(bad));
        }
        VideoSettings settings = VideoSettings.DEFAULT.withOnLoss(OnLoss.values()[random.nextInt(2)]);

        try (StreamRig rig = new StreamRig(settings, ReplayMode.values()[random.nextInt(2)])) {
            for (Frame frame : frames) {
                rig.send(frame);
                if (random.nextInt(10) == 0) {
                    rig.restart();
                }
            }
            rig.send(clip, clip.size(), clip.size() + 2).end();

            assertThat(rig.of(bad).md5())
                    .as("%s", rig.heard)
                    .isEqualTo(clip.unit(0).md5());
            assertThat(rig.of(bad + 1).md5())
                    .as("%s", rig.heard)
                    .isEqualTo(clip.unit(1).md5());
        }
    }
}
