package io.tensorfeed.video;

import static org.assertj.core.api.Assertions.assertThat;

import io.tensorfeed.schemas.ByteSlice;
import io.tensorfeed.schemas.Frame;
import io.tensorfeed.settings.OnLoss;
import io.tensorfeed.settings.VideoSettings;
import io.tensorfeed.testing.TestClip;
import java.util.List;
import java.util.stream.Collectors;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The letters are those of {@link StreamRig.Heard}. */
class VideoStreamTest {
    private static final TestClip PLAIN = TestClip.named("plain.h264");
    private static final TestClip B_FRAMES = TestClip.named("b-frames.h264");
    private static final TestClip HEVC = TestClip.named("open-gop.hevc");

    private final StreamRig rig = new StreamRig();

    @AfterEach
    void close() {
        rig.close();
    }

    private static Frame.Builder renumbered(TestClip clip, int unit, long sequence) {
        return Frame.builder("camera", sequence, clip.format(), 0, 0)
                .data(clip.unit(unit).data());
    }

    @ParameterizedTest
    @MethodSource("io.tensorfeed.testing.TestClip#names")
    void aWholeClipGivesFfmpegsPicturesInItsOrder(String name) {
        TestClip clip = TestClip.named(name);

        rig.send(clip, 0, clip.size()).end().requireTrueTo(clip);

        assertThat(rig.letters())
                .isEqualTo(clip.units().stream()
                        .map(unit -> unit.md5() == null ? "N" : "P")
                        .collect(Collectors.joining()));
    }

    @ParameterizedTest
    @MethodSource("io.tensorfeed.testing.TestClip#names")
    void noJoinAndNoLossLetsAWrongPictureThrough(String name) {
        TestClip clip = TestClip.named(name);
        for (int at = 0; at < clip.size(); at++) {
            try (StreamRig joined = new StreamRig(rig.pool);
                    StreamRig lossy = new StreamRig(rig.pool);
                    StreamRig hidden = new StreamRig(rig.pool)) {
                joined.send(clip, at, clip.size()).end().requireTrueTo(clip);
                lossy.send(clip, 0, at).send(clip, at + 1, clip.size()).end().requireTrueTo(clip);
                assertThat(joined.letters() + lossy.letters()).matches("[PNA]*");

                // The producer closes the gap in its numbers.
                for (int sequence = 0; sequence < clip.size() - 1; sequence++) {
                    hidden.send(renumbered(clip, sequence < at ? sequence : sequence + 1, sequence));
                }
                hidden.end().requireTrueTo(clip);
            }
        }
    }

    @ParameterizedTest
    @CsvSource({
        "plain.h264, 5, AAAPPPPPPPPPPPP",
        "open-gop.h264, 21, PAAAPPPPPPPPPPPPP",
        "open-gop.hevc, 20, APAAAPPPPPPPPPPPPP",
        "closed-leading.hevc, 21, APPPPPP",
        "intra-refresh.h264, 14, AAAAAAAAAPPPPPPPPPPPPP",
        "field-pairs.h264, 7, APNPNPNPN"
    })
    void aJoinedStreamStartsWhereItsPicturesAreRight(String name, int from, String letters) {
        TestClip clip = TestClip.named(name);

        assertThat(rig.send(clip, from, clip.size()).end().letters()).isEqualTo(letters);
    }

    @Test
    void theMessageSaysWhyAPictureIsDropped() {
        rig.send(HEVC, 8, 14).send(HEVC, 15, 16);
        rig.stream.hint("the Kafka key is wrong");
        rig.send(HEVC, 16, 17).end();

        assertThat(rig.letters()).isEqualTo("APAAAPAA");
        assertThat(rig.message(0)).contains("no entry point yet");
        assertThat(rig.message(2)).contains("leading picture");
        assertThat(rig.message(6)).endsWith("a frame was lost since the last entry point: sequence 15 follows 13");
        assertThat(rig.message(7)).endsWith("; the Kafka key is wrong");
    }

    @ParameterizedTest
    @CsvSource({"plain.h264, frame_num", "plain.hevc, refers to"})
    void aLossThatTheProducerHidIsFound(String name, String evidence) {
        TestClip clip = TestClip.named(name);
        for (int sequence = 0; sequence < 9; sequence++) {
            rig.send(renumbered(clip, sequence < 3 ? sequence : sequence + 1, sequence));
        }

        assertThat(rig.end().letters()).isEqualTo("PPPAAAAPP");
        assertThat(rig.message(3)).contains(evidence);
    }

    @ParameterizedTest
    @ValueSource(strings = {"plain.h264", "plain.hevc", "intra-refresh.h264"})
    void aStreamThatCannotReorderIsNotDelayed(String name) {
        assertThat(rig.send(TestClip.named(name), 0, 3).letters()).isEqualTo("PPP");
    }

    @Test
    void norIsOneWithoutHintsWhoseOrderIsThatOfDecoding() {
        assertThat(rig.send(TestClip.named("field-pairs.h264"), 0, 2).letters()).isEqualTo("PN");
    }

    @Test
    void aFrameWithOneFieldIsDropped() {
        TestClip fields = TestClip.named("field-pairs.h264");

        assertThat(rig.send(fields, 0, 3).send(fields, 4, 11).end().letters()).isEqualTo("PNAAAAAPNA");
    }

    @Test
    void bothFieldsMayShareARecord() {
        TestClip fields = TestClip.named("field-pairs.h264");
        for (int pair = 0; pair < 3; pair++) {
            rig.send(fields.frame("camera", pair)
                    .data(Packets.join(List.of(
                            fields.unit(2L * pair).data(),
                            fields.unit(2L * pair + 1).data()))));
        }

        assertThat(rig.end().letters()).isEqualTo("PPP");
        assertThat(rig.of(2).md5()).isEqualTo(fields.unit(4).md5());
    }

    @ParameterizedTest
    @CsvSource({
        "plain.h264, 3, PPPppppPPPPPPPPPPPP",
        "plain.hevc, 3, PPPppppPPPPPPPPPPPP",
        "open-gop.hevc, 5, PPPPPpppPpppPPPPPPP",
        "open-gop.h264, 5, PPPPPpppPpppPPPPPPP",
        "intra-refresh.h264, 3, PPPpppppppppppPPPPP"
    })
    void concealingWarnsUpToTheNextEntryPoint(String name, int lost, String letters) {
        TestClip clip = TestClip.named(name);
        try (StreamRig concealing =
                new StreamRig(VideoSettings.DEFAULT.withOnLoss(OnLoss.CONCEAL), ReplayMode.PACKETS)) {
            concealing.send(clip, 0, lost).send(clip, lost + 1, 20).end().requireTrueTo(clip);

            assertThat(concealing.letters()).isEqualTo(letters);
        }
    }

    @Test
    void damageCondemnsThePicturesThatWereShownBeforeItButMadeFromIt() {
        rig.send(B_FRAMES, 0, 5)
                .send(B_FRAMES.frame("camera", 5)
                        .data(Packets.firstHalf(B_FRAMES.unit(5).data())))
                .send(B_FRAMES, 6, 14);

        assertThat(rig.end().requireTrueTo(B_FRAMES).letters()).isEqualTo("PPPPPCAAAAAAPP");
        assertThat(rig.message(6)).contains("sequence 5 was rejected as CORRUPT_VIDEO");
    }

    @Test
    void recordsThatAreSentTwiceCostNoPicture() {
        rig.send(B_FRAMES, 0, 14).send(B_FRAMES, 0, 2).send(B_FRAMES, 12, 16);

        assertThat(rig.end().requireTrueTo(B_FRAMES).letters()).isEqualTo("P".repeat(14) + "SSSSPP");
    }

    @Test
    void aCounterThatStartsAgainIsTakenUpAtAnEntryPoint() {
        rig.send(PLAIN, 0, 3);
        for (int sequence = 0; sequence < 7; sequence++) {
            rig.send(renumbered(PLAIN, 11 + sequence, sequence));
        }
        rig.send(renumbered(B_FRAMES, 0, 0)).send(renumbered(B_FRAMES, 1, 1));

        assertThat(rig.end().letters()).isEqualTo("PPP" + "SSSAAPP" + "PP");
    }

    @Test
    void aNewGenerationReleasesTheOldOnesPicturesAndAStaleOneDisturbsNothing() {
        rig.send(B_FRAMES, 0, 3).send(PLAIN.frame("camera", 0).generation(1));
        assertThat(rig.heard).extracting(StreamRig.Heard::ticket).containsExactly(0, 2, 1, 3);

        rig.send(B_FRAMES, 12, 13).send(PLAIN.frame("camera", 1).generation(1));

        assertThat(rig.letters()).isEqualTo("PPPPAP");
        assertThat(rig.message(4)).contains("older than 1");
    }

    @Test
    void aGenerationThatHasGoneBackForGoodIsTakenUp() {
        rig.send(PLAIN.frame("camera", 0).generation(1)).send(PLAIN, 0, 102);

        assertThat(rig.letters()).isEqualTo("P" + "A".repeat(100) + "PP");
    }

    @Test
    void emptyDataEndsTheStream() {
        rig.send(B_FRAMES, 0, 3).send(Frame.builder("camera", 3, "h264", 0, 0));

        assertThat(rig.letters()).isEqualTo("PPPN");
        assertThat(rig.stream.isBlank()).isTrue();
    }

    @Test
    void codecSizeAndDepthMayChangeInPlace() {
        List<String> names = List.of("b-frames.h264", "window.h264", "open-gop.hevc", "main10.hevc", "422-10.h264");
        for (int record = 0; record < 3 * names.size(); record++) {
            rig.send(renumbered(TestClip.named(names.get(record / 3)), record % 3, record));
        }
        rig.end();

        for (int record = 0; record < 3 * names.size(); record++) {
            assertThat(rig.of(record).md5())
                    .isEqualTo(TestClip.named(names.get(record / 3))
                            .unit(record % 3)
                            .md5());
        }
    }

    @Test
    void anEndOfSequenceLosesNoHeldPictureAndMakesTheNextCraAStart() {
        ByteSlice endOfSequence = ByteSlice.of(new byte[] {0, 0, 1, 36 << 1, 1});
        rig.send(HEVC, 0, 8)
                .send(HEVC.frame("camera", 8)
                        .data(Packets.join(List.of(HEVC.unit(8).data(), endOfSequence))))
                .send(HEVC, 9, 14);

        assertThat(rig.end().letters()).isEqualTo("PPPPPPPPPPAAAP");
    }

    @ParameterizedTest
    @CsvSource({"plain.h264, 2", "plain.hevc, 3"})
    void parameterSetsMayComeOnceAndApart(String name, int sets) {
        TestClip clip = TestClip.named(name);
        rig.send(clip.frame("camera", 0).data(Packets.lastUnit(clip.unit(0).data())))
                .send(clip, 1, 7)
                .send(clip.frame("camera", 7)
                        .data(Packets.join(Packets.units(clip.unit(0).data()).subList(0, sets))))
                .send(clip.frame("camera", 8).data(Packets.lastUnit(clip.unit(8).data())))
                .restart()
                .send(clip, 9, 10)
                .restart()
                .send(clip.frame("camera", 16)
                        .data(Packets.lastUnit(clip.unit(16).data())));

        assertThat(rig.letters()).isEqualTo("AAAAAAANPPP");
        assertThat(rig.message(1)).contains("without the parameter sets");
        assertThat(rig.of(9).md5()).isEqualTo(clip.unit(9).md5());
        assertThat(rig.of(10).md5()).isEqualTo(clip.unit(16).md5());
    }

    @Test
    void onlyEntryPointsCanBeDecoded() {
        rig.stream.decodeOnlyEntryPoints();

        assertThat(rig.send(HEVC, 0, 19).requireTrueTo(HEVC).letters()).isEqualTo("PNNNNNNNNPNNNNNNNNN");
    }
}
