package io.tensorfeed.cli.doctor;

import java.util.Arrays;
import java.util.SplittableRandom;

/** Finds how far apart a dump's rows are by trying every distance, which is too slow for the job but not for one file. */
final class PitchSearch {
    private static final int SHORTEST = 48;
    private static final int LONGEST = 65_536;
    private static final int LEAST_ROWS = 16;
    private static final int SPOTS = 1024;

    /** A greater difference counts as this, so that the noisy low bytes of deep samples do not drown the rest. */
    private static final int UNLIKE = 16;

    private PitchSearch() {}

    /** The distance at which bytes are most alike, or {@code declared} unless that is clearly worse. */
    static int of(byte[] data, int declared) {
        int longest = Math.min(LONGEST, data.length / LEAST_ROWS);
        if (longest < SHORTEST) {
            return declared;
        }
        // The first third is luma in every planar format.
        long[] differences = new long[longest + 1];
        new SplittableRandom(0).ints(SPOTS, 0, data.length / 3 - longest).forEach(at -> {
            for (int lag = SHORTEST; lag <= longest; lag++) {
                differences[lag] += Math.min(UNLIKE, Math.abs((data[at] & 0xff) - (data[at + lag] & 0xff)));
            }
        });
        int best = SHORTEST;
        for (int lag = SHORTEST; lag <= longest; lag++) {
            best = differences[lag] < differences[best] ? lag : best;
        }
        boolean tried = declared >= SHORTEST && declared <= longest;
        long least = differences[best];
        long own = tried ? differences[declared] : Arrays.stream(differences).sum() / (longest - SHORTEST + 1);
        long most = (long) UNLIKE * SPOTS;
        boolean skipsRows = declared % best == 0 && 10 * least < 9 * own;
        return skipsRows || 2 * least < own || most - least > 2 * (most - own) + most / 8 ? best : declared;
    }
}
