package io.tensorfeed.stream;

import static org.assertj.core.api.Assertions.assertThat;

import io.tensorfeed.inspect.Picture;
import io.tensorfeed.inspect.Storage;
import io.tensorfeed.inspect.Storage.Filler;
import io.tensorfeed.inspect.content.Fingerprint;
import io.tensorfeed.inspect.sampling.CheckBudget;
import io.tensorfeed.layout.ValidFrame;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class FreezesTest {
    private static final Picture SCENE = Picture.scene(320, 240, 3);
    private static final Storage PADDED = Storage.tight("nv12", 320, 240).withPitch(384);
    private static final byte[] STILL = PADDED.store(SCENE);

    private int looks;
    private final StreamState stream = new StreamState();
    private final Freezes freezes = new Freezes(frame -> {
        looks++;
        return Fingerprint.ofAll(frame);
    });

    private static ValidFrame frame(byte[] data) {
        return Storage.prove(PADDED.declare(data).build());
    }

    /** The scene with one pixel, which the sample does not hold, at this level. */
    private static ValidFrame withCursor(int level) {
        byte[] data = STILL.clone();
        data[384 + 1] = (byte) level;
        assertThat(Fingerprint.of(frame(data))).isEqualTo(Fingerprint.of(frame(STILL)));
        return frame(data);
    }

    private static ValidFrame otherScene() {
        return frame(PADDED.store(Picture.scene(320, 240, 4)));
    }

    private List<Boolean> verdicts(int... levels) {
        return IntStream.of(levels)
                .mapToObj(level -> freezes.repeats(stream, withCursor(level)))
                .toList();
    }

    @Test
    void whatMovesBetweenTheSpotsIsNotFrozenUntilItStops() {
        assertThat(verdicts(1, 2, 3, 3, 3, 4)).containsExactly(false, false, false, true, true, false);
    }

    @Test
    void aStreamThatHasMovedBetweenTheSpotsRaisesNoAlarmAfterItsSampleChanges() {
        verdicts(1, 2);
        freezes.repeats(stream, otherScene());

        assertThat(verdicts(3, 4, 5)).containsOnly(false);
    }

    /** The scene with its middle row, which holds a few of the spots, at this level, and likewise the cursor. */
    private boolean repeatsWithLine(int line, int cursor) {
        byte[] data = STILL.clone();
        Arrays.fill(data, 120 * 384, 121 * 384, (byte) line);
        data[384 + 1] = (byte) cursor;
        return freezes.repeats(stream, frame(data));
    }

    @Test
    void aYoungCalmStreamIsFrozenFromItsFirstRepeat() {
        assertThat(List.of(repeatsWithLine(0, 0), repeatsWithLine(1, 0), repeatsWithLine(1, 0)))
                .containsExactly(false, false, true);
    }

    @Test
    void anOlderCalmStreamIsFrozenOnlyOnceTwoLooksAgree() {
        IntStream.range(0, 100).forEach(line -> repeatsWithLine(line, 0));
        assertThat(looks).isEqualTo(16);

        assertThat(List.of(repeatsWithLine(99, 1), repeatsWithLine(99, 2), repeatsWithLine(99, 2)))
                .containsExactly(false, false, true);
    }

    @Test
    void aCameraIsFrozenFromItsFirstRepeatWhateverItsPaddingHolds() {
        freezes.repeats(stream, otherScene());
        freezes.repeats(stream, frame(STILL));

        assertThat(freezes.repeats(stream, frame(STILL))).isTrue();
        assertThat(freezes.repeats(stream, frame(PADDED.store(SCENE, Filler.NOISE, PADDED.length()))))
                .isTrue();
    }

    @Test
    void aLongFreezeGetsFewLooksAndItsEndIsSeenWithinTheLongestGap() {
        ValidFrame still = withCursor(0);
        IntStream.range(0, 10_000).forEach(count -> freezes.repeats(stream, still));
        assertThat(looks).isLessThan(100);

        List<Boolean> moving =
                verdicts(IntStream.range(0, 300).map(count -> 1 + count % 251).toArray());
        assertThat(moving.subList(CheckBudget.FRAMES_FOR_A_LOOK, 300)).containsOnly(false);
    }

    @Test
    void neitherNewStreamsNorShortFreezesGetMoreLooksThanTheirAllowance() {
        ValidFrame[] scenes = {frame(STILL), otherScene()};
        for (int count = 0; count < 5_000; count++) {
            freezes.repeats(new StreamState(), scenes[0]);
            freezes.repeats(stream, scenes[count / 2 % 2]);
        }

        assertThat(looks).isLessThanOrEqualTo(2 * (CheckBudget.SAVED_LOOKS + 10_000 / CheckBudget.FRAMES_FOR_A_LOOK));
    }
}
