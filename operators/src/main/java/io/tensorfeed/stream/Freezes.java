package io.tensorfeed.stream;

import io.tensorfeed.inspect.content.Fingerprint;
import io.tensorfeed.inspect.sampling.CheckBudget;
import io.tensorfeed.layout.RawFrame;
import io.tensorfeed.layout.ValidFrame;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;

/**
 * Tells whether a frame repeats the last one of its stream. For a real camera, a hash of a few sampled spots is enough,
 * because sensor noise changes them in every frame. In a calm stream, such as a screen capture, something may move
 * between the spots. There a frame counts as frozen only after two "looks", or hashes of all its pixels, agree. Looks
 * are expensive, so they get rarer while the verdict stays the same.
 */
public final class Freezes {
    /** After a verdict has held for n repeated frames, the next look waits n / PATIENCE frames. */
    private static final int PATIENCE = 8;

    private static final int LONGEST_GAP = CheckBudget.FRAMES_FOR_A_LOOK;

    /** A stream is calm if at most this many of its 64 spot bits flip. Noise passes for that once in 80,000 frames. */
    private static final int CALM_BITS = 15;

    /** How long a stream still counts as calm, so that one cut to another scene is not taken for camera noise. */
    private static final int CALM_FRAMES = 256;

    /** How many frames of a stream are hashed whole before any repeat, in case the next frame is one. */
    private static final int MOST_LOOKS_AHEAD = 16;

    /** What one stream's frames have shown. */
    static final class Evidence {
        private @Nullable Long spots;

        /** The hash of all pixels at the last look; null if the sample has changed since. */
        private @Nullable Long pixels;

        private int calmFramesLeft;
        private int looksAhead;

        /** The verdict on a frame whose sample repeats. */
        private boolean frozen = true;

        private int repeatsWithVerdict;
        private int repeatsSinceLook;
    }

    private final ToLongFunction<RawFrame> look;

    // Two budgets, so that a flood of new stream ids cannot use up the looks of established streams.
    private final CheckBudget firstLooks = new CheckBudget();
    private final CheckBudget laterLooks = new CheckBudget();

    public Freezes(ToLongFunction<RawFrame> look) {
        this.look = look;
    }

    /** Also makes the frame its stream's last. */
    public boolean repeats(StreamState stream, ValidFrame frame) {
        firstLooks.earn();
        laterLooks.earn();
        Long before = stream.fingerprint;
        stream.fingerprint = Fingerprint.of(frame);
        boolean sampleRepeats = stream.fingerprint.equals(before);
        if (!(frame instanceof RawFrame raw) || Fingerprint.readsWhole(raw, 0)) {
            return sampleRepeats;
        }
        if (sampleRepeats) {
            lookIfDue(stream.evidence, raw);
        } else {
            noteChange(stream.evidence, raw);
        }
        return sampleRepeats && stream.evidence.frozen;
    }

    private void noteChange(Evidence evidence, RawFrame raw) {
        Long before = evidence.spots;
        long spots = Fingerprint.bitOfEachSpot(raw);
        boolean few = before != null && Long.bitCount(before ^ spots) <= CALM_BITS;
        evidence.spots = spots;
        evidence.calmFramesLeft = few ? CALM_FRAMES : Math.max(0, evidence.calmFramesLeft - 1);
        evidence.frozen = evidence.calmFramesLeft == 0;
        evidence.repeatsWithVerdict = 0;
        evidence.pixels = null;
        // No pixels are kept, so a first repeat can be proved only if the frame before it had a look.
        if ((before == null || few) && evidence.looksAhead < MOST_LOOKS_AHEAD && firstLooks.take()) {
            evidence.looksAhead++;
            evidence.pixels = look.applyAsLong(raw);
        }
    }

    private void lookIfDue(Evidence evidence, RawFrame raw) {
        evidence.repeatsWithVerdict = Math.min(PATIENCE * LONGEST_GAP, evidence.repeatsWithVerdict + 1);
        evidence.repeatsSinceLook = Math.min(LONGEST_GAP, evidence.repeatsSinceLook + 1);
        if (evidence.repeatsSinceLook < evidence.repeatsWithVerdict / PATIENCE || !laterLooks.take()) {
            return;
        }
        long pixels = look.applyAsLong(raw);
        if (evidence.pixels != null) {
            boolean frozen = evidence.pixels == pixels;
            if (frozen != evidence.frozen) {
                evidence.frozen = frozen;
                evidence.repeatsWithVerdict = 0;
            }
            if (!frozen) {
                evidence.calmFramesLeft = CALM_FRAMES;
            }
        }
        evidence.pixels = pixels;
        evidence.repeatsSinceLook = 0;
    }
}
