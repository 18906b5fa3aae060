package io.tensorfeed.health;

import io.tensorfeed.schemas.FindingCode;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Judges one stream's looks. A verdict takes several looks in a row, and a fault ends at a better figure than it begins
 * at, so that dusk or a passing lorry does not make it flicker. Nothing is saved: a few looks bring it all back.
 */
public final class PictureJudge {
    private static final double DARK_LIGHT = 28;
    private static final double ENOUGH_LIGHT = 36;
    private static final double COVERED_RELIEF = 6;
    private static final double ENOUGH_RELIEF = 8;
    private static final double BLURRED = 0.25;
    private static final double SHARP = 0.29;

    /** Of a scene's details, the share that repeats exactly in a frozen picture. Noise leaves a live one far below. */
    private static final double FROZEN_IMAGE = 0.98;

    /** Lower, since an encoder does not quite repeat itself. */
    private static final double FROZEN_VIDEO = 0.75;

    private static final double LIVE = 0.5;
    private static final double MOST_MOVED = 0.002;

    /** Counts looks in a row that agree. */
    private static final class Streak {
        private final FindingCode fault;
        private final int needed;
        private int bad;
        private int good;

        Streak(FindingCode fault, int needed) {
            this.fault = fault;
            this.needed = needed;
        }

        Optional<Verdict> add(boolean isBad, boolean isGood, Supplier<String> message) {
            bad = isBad ? Math.min(needed, bad + 1) : 0;
            good = isGood ? Math.min(needed, good + 1) : 0;
            if (bad == needed) {
                return Optional.of(Verdict.found(fault, message.get()));
            }
            return good >= needed - 1 ? Optional.of(Verdict.free(fault)) : Optional.empty();
        }
    }

    private final Streak dark = new Streak(FindingCode.DARK, 3);
    private final Streak blurred = new Streak(FindingCode.OUT_OF_FOCUS, 3);
    private final Streak frozen = new Streak(FindingCode.FROZEN_SCENE, 4);
    private byte @Nullable [] spots;
    private boolean renewed;

    /**
     * Notes a picture that depends on no other, as any but video does. Between two such, an encoder repeats a still
     * scene exactly, whether it is live or not.
     */
    public void passEntryPoint() {
        renewed = true;
    }

    public List<Verdict> judge(Look look, boolean isVideo) {
        if (Math.min(look.width(), look.height()) < LumaBand.LEAST_SIDE) {
            return List.of();
        }
        LumaBand scene = new LumaBand(look);
        double light = scene.light();
        double relief = scene.relief();
        boolean visible = light >= ENOUGH_LIGHT && relief >= ENOUGH_RELIEF;
        List<Verdict> verdicts = new ArrayList<>();
        dark.add(light < DARK_LIGHT || relief < COVERED_RELIEF, visible, () -> darkness(light))
                .ifPresent(verdicts::add);
        double sharpness = visible ? scene.sharpness() : Double.NaN;
        blurred.add(
                        sharpness < BLURRED,
                        sharpness >= SHARP,
                        () -> "even the picture's strongest edges are soft; clean the lens, and focus the camera")
                .ifPresent(verdicts::add);
        if (visible) {
            judgeChange(scene, isVideo).ifPresent(verdicts::add);
        }
        return verdicts;
    }

    private Optional<Verdict> judgeChange(LumaBand scene, boolean isVideo) {
        LumaBand.Change change = spots == null ? new LumaBand.Change(Double.NaN, 0) : scene.changeSince(spots);
        boolean moved = change.moved() > MOST_MOVED;
        if (spots != null && !renewed && !moved) {
            return Optional.empty();
        }
        spots = scene.spots();
        renewed = false;
        return frozen.add(
                !moved && change.same() >= (isVideo ? FROZEN_VIDEO : FROZEN_IMAGE),
                moved || change.same() < (isVideo ? LIVE : FROZEN_IMAGE),
                () -> "the scene repeats exactly, without even the sensor's noise; restart the camera");
    }

    private static String darkness(double light) {
        return light < DARK_LIGHT
                ? "the picture is dark, with its bright parts at " + Math.round(light)
                        + " of 255; check the light, the night mode and the lens"
                : "the picture shows nothing but shading and noise; check whether the lens is covered or faces a wall";
    }
}
