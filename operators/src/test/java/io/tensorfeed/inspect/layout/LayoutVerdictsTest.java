package io.tensorfeed.inspect.layout;

import static org.assertj.core.api.Assertions.assertThat;

import io.tensorfeed.inspect.Picture;
import io.tensorfeed.inspect.PixelInspector;
import io.tensorfeed.inspect.Storage;
import io.tensorfeed.inspect.sampling.CheckBudget;
import io.tensorfeed.layout.RawFrame;
import io.tensorfeed.schemas.Finding;
import io.tensorfeed.schemas.Frame;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class LayoutVerdictsTest {
    private static final Storage DECLARED = Storage.tight("gray8", 100, 80);
    private static final Storage PADDED = DECLARED.withPitch(128);
    private static final Picture SCENE = Picture.scene(100, 80, 2);
    private static final byte[] SHEARED = PADDED.store(SCENE);
    private static final byte[] SOUND = DECLARED.store(SCENE, Storage.Filler.ZEROS, PADDED.length());
    private static final byte[] BLACK = new byte[PADDED.length()];

    /** Not blank, but with nothing to line up. */
    private static final byte[] NIGHT =
            PADDED.store(new Picture(100, 80, (x, y) -> x > 20 && x < 80 && y > 20 && y < 60 ? 0x090909 : 0));

    private final PixelInspector inspector = new PixelInspector();
    private final List<Integer> looks = new ArrayList<>();
    private int frames;
    private final LayoutVerdicts counted = new LayoutVerdicts(frame -> {
        looks.add(frames);
        return List.of();
    });

    private List<String> codes(Frame.Builder builder) {
        Frame frame = builder.build();
        return inspector.inspect(frame, Storage.prove(frame)).stream()
                .map(Finding::code)
                .toList();
    }

    private List<String> codes(byte[] data) {
        return codes(DECLARED.declare(data));
    }

    private boolean isLookedAt(String streamId) {
        Frame frame = DECLARED.declare(streamId, SOUND).build();
        int before = looks.size();
        counted.on(frame, (RawFrame) Storage.prove(frame), false);
        frames++;
        return looks.size() > before;
    }

    @Test
    void looksComeAtOnceAndThenAtGrowingGaps() {
        for (int frame = 0; frame < 1400; frame++) {
            isLookedAt("camera");
        }
        assertThat(looks).containsExactly(0, 1, 5, 21, 85, 341, 853, 1365);
    }

    @Test
    void everyFrameBetweenLooksHasTheVerdictUntilALookLiftsIt() {
        for (int frame = 0; frame < 100; frame++) {
            assertThat(codes(SHEARED)).containsExactly("PITCH_SUSPECT");
        }
        assertThat(codes(SOUND)).containsExactly("PITCH_SUSPECT");
        for (int frame = 0; frame < LayoutVerdicts.LONGEST_GAP; frame++) {
            codes(SOUND);
        }
        assertThat(codes(SOUND)).isEmpty();
    }

    @Test
    void theFirstPictureAfterAnyNumberOfBlankFramesIsJudged() {
        for (int frame = 0; frame < 100; frame++) {
            assertThat(codes(BLACK)).containsExactly("BLANK");
        }
        assertThat(codes(SHEARED)).containsExactly("PITCH_SUSPECT");
    }

    @Test
    void aDarkFirstFrameIsNotTheLastWord() {
        assertThat(codes(NIGHT)).isEmpty();
        assertThat(codes(SHEARED)).containsExactly("PITCH_SUSPECT");
    }

    @Test
    void darknessLiftsNoVerdict() {
        codes(SHEARED);
        for (int frame = 0; frame < 30; frame++) {
            assertThat(codes(NIGHT)).containsExactly("PITCH_SUSPECT");
        }
        assertThat(codes(BLACK)).containsExactly("PITCH_SUSPECT", "BLANK");
    }

    @Test
    void aVerdictIsForOneStreamGenerationAndLayout() {
        for (int frame = 0; frame < 30; frame++) {
            codes(SHEARED);
        }
        assertThat(codes(DECLARED.declare("other", SOUND))).isEmpty();
        assertThat(codes(DECLARED.declare(SOUND).generation(1))).isEmpty();
        assertThat(codes(PADDED.declare(SHEARED))).isEmpty();
        assertThat(codes(DECLARED.store(SCENE, Storage.Filler.ZEROS, SOUND.length + 1)))
                .isEmpty();
    }

    @Test
    void idsThatNeverRepeatGetFewLooksAndLeaveALastingStreamItsOwn() {
        int lasting = 0;
        for (int frame = 0; frame < 20_000; frame++) {
            isLookedAt("id-" + frame);
            lasting += frame % 10 == 0 && isLookedAt("lasting") ? 1 : 0;
        }
        assertThat(lasting).isEqualTo(9);
        assertThat(looks.size() - lasting)
                .isBetween(CheckBudget.SAVED_LOOKS, CheckBudget.SAVED_LOOKS + frames / CheckBudget.FRAMES_FOR_A_LOOK);
    }

    @Test
    void aStreamIsForgottenOnceEnoughOthersHaveCome() {
        for (int frame = 0; frame < 30; frame++) {
            codes(SHEARED);
        }
        String longId = "x".repeat(1000);
        for (int stream = 0; stream < 4000; stream++) {
            codes(DECLARED.declare(longId + stream, BLACK));
        }
        assertThat(codes(SOUND)).isEmpty();
    }
}
