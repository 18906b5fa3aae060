package io.tensorfeed.inspect;

import io.tensorfeed.layout.RawFrame;
import io.tensorfeed.layout.ValidFrame;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;

/**
 * Tells whether a frame repeats its stream's last. A sample settles it for a camera, whose noise changes every spot. Where
 * the sample repeats, something may yet move between the spots, so all pixels get a look, ever more seldom while the
 * verdict stands.
 */
final class Freezes {
    /** The gap between looks is this part of the time for which the verdict has stood. */
    private static final int PATIENCE = 8;

    private static final int LONGEST_GAP = Allowance.FRAMES_FOR_A_LOOK;

    /** What the looks at one stream have shown. */
    static final class Evidence {
        /** The hash of all pixels at the last look; null if the sample has changed since. */
        private @Nullable Long pixels;

        private boolean movesBetweenSpots;
        private int repeatsWithVerdict;
        private int repeatsSinceLook;
    }

    private final ToLongFunction<RawFrame> look;

    // Apart, so that a flood of new stream ids leaves the lasting streams their looks.
    private final Allowance firstLooks = new Allowance();
    private final Allowance laterLooks = new Allowance();

    Freezes(ToLongFunction<RawFrame> look) {
        this.look = look;
    }

    /** Also makes the frame its stream's last. */
    boolean repeats(StreamState stream, ValidFrame frame) {
        firstLooks.earn();
        laterLooks.earn();
        Long before = stream.fingerprint;
        stream.fingerprint = Fingerprint.of(frame);
        boolean sampleRepeats = stream.fingerprint.equals(before);
        if (!(frame instanceof RawFrame raw)) {
            return sampleRepeats;
        }
        Evidence evidence = stream.evidence;
        if (sampleRepeats) {
            lookIfDue(evidence, raw);
            return !evidence.movesBetweenSpots;
        }
        // No pixels are kept, so without a look at the first frame the second would have none to be compared with.
        evidence.pixels = before == null && firstLooks.take() ? look.applyAsLong(raw) : null;
        if (!evidence.movesBetweenSpots) {
            evidence.repeatsWithVerdict = 0;
        }
        return false;
    }

    private void lookIfDue(Evidence evidence, RawFrame raw) {
        evidence.repeatsWithVerdict = Math.min(PATIENCE * LONGEST_GAP, evidence.repeatsWithVerdict + 1);
        evidence.repeatsSinceLook = Math.min(LONGEST_GAP, evidence.repeatsSinceLook + 1);
        if (evidence.repeatsSinceLook < evidence.repeatsWithVerdict / PATIENCE || !laterLooks.take()) {
            return;
        }
        long pixels = look.applyAsLong(raw);
        if (evidence.pixels != null && (evidence.pixels != pixels) != evidence.movesBetweenSpots) {
            evidence.movesBetweenSpots = !evidence.movesBetweenSpots;
            evidence.repeatsWithVerdict = 0;
        }
        evidence.pixels = pixels;
        evidence.repeatsSinceLook = 0;
    }
}
