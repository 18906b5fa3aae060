package io.tensorfeed.video;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.tensorfeed.layout.VideoFrame;
import io.tensorfeed.schemas.Frame;
import io.tensorfeed.schemas.Source;
import io.tensorfeed.settings.OnLoss;
import io.tensorfeed.settings.VideoSettings;
import io.tensorfeed.testing.TestClip;
import io.tensorfeed.video.StreamRig.Heard;
import java.util.List;
import java.util.function.IntPredicate;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class ResumingTest {
    private static final TestClip PLAIN = TestClip.named("plain.h264");
    private static final TestClip B_FRAMES = TestClip.named("b-frames.h264");

    private static List<Heard> outcomes(
            List<Frame> frames, VideoSettings settings, ReplayMode mode, IntPredicate restartAfter) {
        try (StreamRig rig = new StreamRig(settings, mode)) {
            for (int record = 0; record < frames.size(); record++) {
                rig.send(frames.get(record));
                if (restartAfter.test(record)) {
                    rig.restart().restart();
                }
            }
            // What a decoder paints over damage depends on what its memory held before.
            return rig.end().heard.stream()
                    .map(each -> each.letter() == 'p' ? new Heard(each.ticket(), 'p', null, each.findings()) : each)
                    .toList();
        }
    }

    private static void requireUndisturbedByRestarts(List<Frame> frames, VideoSettings settings) {
        List<Heard> undisturbed = outcomes(frames, settings, ReplayMode.PACKETS, record -> false);
        for (ReplayMode mode : ReplayMode.values()) {
            assertThat(outcomes(frames, settings, mode, record -> true)).isEqualTo(undisturbed);
            assertThat(outcomes(frames, settings, mode, record -> record % 7 == 4))
                    .isEqualTo(undisturbed);
        }
    }

    private static StreamRig byOffsets() {
        return new StreamRig(VideoSettings.DEFAULT, ReplayMode.OFFSETS);
    }

    @ParameterizedTest
    @MethodSource("io.tensorfeed.testing.TestClip#names")
    void restartsAfterEveryRecordChangeNothing(String name) {
        TestClip clip = TestClip.named(name);

        requireUndisturbedByRestarts(StreamRig.frames(clip, 0, clip.size()), VideoSettings.DEFAULT);
    }

    @ParameterizedTest
    @ValueSource(strings = {"b-frames.h264", "open-gop.h264", "intra-refresh.h264", "open-gop.hevc"})
    void norWhereTheStreamIsJoinedRepeatedLostAndDamaged(String name) {
        TestClip clip = TestClip.named(name);
        List<Frame> frames = StreamRig.frames(clip, 0, clip.size() + 6);
        frames.set(
                25,
                clip.frame("camera", 25)
                        .data(Packets.firstHalf(clip.unit(25).data()))
                        .build());
        frames.remove(18);
        frames.add(15, frames.get(12));
        frames.subList(0, 3).clear();

        requireUndisturbedByRestarts(frames, VideoSettings.DEFAULT);
        requireUndisturbedByRestarts(frames, VideoSettings.DEFAULT.withOnLoss(OnLoss.CONCEAL));
    }

    @ParameterizedTest
    @ValueSource(strings = {"b-frames.h264", "open-gop.h264", "intra-refresh.h264", "open-gop.hevc"})
    void silenceReleasesAllAndCostsNoPicture(String name) {
        TestClip clip = TestClip.named(name);
        try (StreamRig rig = byOffsets()) {
            for (int record = 0; record < clip.size(); record++) {
                rig.send(clip, record, record + 1).stream.suspend();
                rig.pool.discardIdle();

                assertThat(rig.of(record).md5()).isEqualTo(clip.unit(record).md5());
                assertThat(rig.pool.openDecoders(VideoDecoderKind.SOFTWARE)).isZero();
            }
            assertThat(rig.end().letters()).matches("P+");
        }
    }

    @ParameterizedTest
    @CsvSource({"plain.h264, 20, 16", "open-gop.h264, 33, 21", "open-gop.hevc, 33, 21", "intra-refresh.h264, 33, 24"})
    void aReplayGoesBackNoFurtherThanItMust(String name, int records, long first) {
        try (StreamRig rig = byOffsets()) {
            rig.send(TestClip.named(name), 0, records).restart();

            assertThat(rig.stream.wantedRecords())
                    .hasSize((int) (records - first))
                    .startsWith(new Source("frames", 3, first));
        }
    }

    @Test
    void anIdrNeedsNoReplayUnlessPicturesAreHeld() {
        try (StreamRig plain = byOffsets();
                StreamRig reordered = byOffsets()) {
            assertThat(plain.send(PLAIN, 0, 8).restart().send(PLAIN, 8, 10).replayed)
                    .isZero();
            assertThat(plain.letters()).isEqualTo("P".repeat(10));

            reordered.send(B_FRAMES, 0, 12).restart();
            VideoFrame idr = StreamRig.validate(B_FRAMES.frame("camera", 12).build());
            assertThat(reordered.stream.heldTickets()).isNotEmpty();
            assertThat(reordered.stream.needsReplayBefore(idr)).isTrue();
            assertThatIllegalStateException().isThrownBy(() -> reordered.stream.accept(idr, null, 12));
            assertThatIllegalStateException().isThrownBy(reordered.stream::end);
        }
    }

    @Test
    void savingInTheMiddleOfAReplayIsAsSavingBeforeIt() {
        try (StreamRig rig = byOffsets()) {
            rig.send(B_FRAMES, 0, 8).restart();
            rig.partition.subList(0, 7).forEach(rig.stream::replay);

            rig.restart().send(B_FRAMES, 8, 14).end().requireTrueTo(B_FRAMES);

            assertThat(rig.letters()).isEqualTo("P".repeat(14));
        }
    }

    @ParameterizedTest
    @CsvSource({"OFFSETS, 4, 100000, maxReplayRecords", "PACKETS, 100, 3500, maxReplayBytes"})
    void pastItsBoundTheJournalCostsOnlyARestartAndOnlyUpToTheNextEntryPoint(
            ReplayMode mode, int records, int bytes, String setting) {
        try (StreamRig rig = new StreamRig(VideoSettings.DEFAULT.withReplay(records, bytes), mode)) {
            assertThat(rig.send(PLAIN, 0, 6).save()).hasSizeLessThan(600);

            rig.restart().send(PLAIN, 6, 9).restart().send(PLAIN, 9, 20).end().requireTrueTo(PLAIN);

            assertThat(rig.letters()).isEqualTo("PPPPPPAA" + "P".repeat(12));
            assertThat(rig.message(7)).contains("video." + setting);
        }
    }

    @Test
    void aRecordThatIsGoneOrChangedDropsWhatNeedsIt() {
        try (StreamRig gone = byOffsets();
                StreamRig changed = byOffsets()) {
            gone.send(B_FRAMES, 0, 6).restart().stream.abandonReplay("offset 0 is no longer in the topic");
            changed.send(B_FRAMES, 0, 6)
                    .restart()
                    .partition
                    .set(2, PLAIN.unit(2).data());

            for (StreamRig rig : List.of(gone, changed)) {
                assertThat(rig.send(B_FRAMES, 6, 14).end().letters()).matches("P[PA]{4}A{7}PP");
            }
            assertThat(List.of(gone.message(5), gone.message(6))).allMatch(text -> text.endsWith("in the topic"));
            assertThat(changed.message(6)).contains("offset 2 is no longer the one");
        }
    }

    @Test
    void stateOfAnotherModeOrVersionIsExplained() {
        try (StreamRig offsets = byOffsets();
                StreamRig packets = new StreamRig()) {
            byte[] saved = offsets.send(PLAIN, 0, 3).save();

            assertThat(packets.restore(saved).send(PLAIN, 3, 9).letters()).isEqualTo("AAAAAP");
            assertThat(packets.message(0)).contains("another kind of source");

            saved[0] = 9;
            assertThatThrownBy(() -> packets.restore(saved)).hasMessageContaining("version 9");
        }
    }
}
