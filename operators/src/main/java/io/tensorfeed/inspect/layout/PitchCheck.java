package io.tensorfeed.inspect.layout;

import io.tensorfeed.inspect.sampling.RowSamples;
import io.tensorfeed.inspect.sampling.Spread;
import java.util.List;
import java.util.Optional;

/**
 * Finds the pitch at which a plane's rows line up, by two signs. At the true pitch a row is like the one below it, and
 * every row starts or ends at a seam: a jump to the padding or to the picture's other side. The first sign alone would
 * take a slanted texture for a shear of a few pixels; the second tells them apart.
 *
 * <p>All evidence comes from where the declared plane lies, since spare bytes may hold an older picture.
 */
final class PitchCheck {
    /** Fewer rows, or fewer samples in one, prove nothing. */
    static final int LEAST_SIDE = 16;

    private static final int RUN = 12;
    private static final int SPOTS = 96;
    private static final int SEAM_ROWS = 48;

    // Thresholds on the fraction of rows that show a seam, and on its gain over the declared pitch.
    private static final double CLEAR_SEAM = 0.45;
    private static final double CLEAR_SEAM_GAIN = 0.35;
    private static final double LEAST_SEAM_GAIN = 0.15;

    private final byte[] data;
    private final RowSamples colour;
    private final int rowLag;
    private final Rows declared;
    private final int samples;

    /** Sums of differences over the same spots, and at how many spots each pitch was clearly the better. */
    private record Likeness(long candidate, long declared, long sideways, int wins, int losses) {
        boolean leansToCandidate() {
            return candidate < declared && wins >= losses;
        }

        /** Whether rows are so much more alike at the candidate pitch that no clear seam is needed as proof. */
        boolean isOverwhelming() {
            return declared > 3 * candidate && declared > 3 * sideways && wins >= SPOTS / 3 && losses * 12 <= wins;
        }
    }

    /** {@code rowLag} is the number of rows to the next row with the same colours: 2 for Bayer, otherwise 1. */
    PitchCheck(byte[] data, RowSamples colour, int rowLag, Rows declared) {
        this.data = data;
        this.colour = colour;
        this.rowLag = rowLag;
        this.declared = declared;
        this.samples = colour.count(declared.bytes());
    }

    /** The candidates are in ascending order of stride. */
    Optional<Rows> better(List<Rows> candidates) {
        if (candidates.isEmpty() || samples < LEAST_SIDE) {
            return Optional.empty();
        }
        double declaredSeam = seam(declared);
        Rows best = null;
        double bestSeam = 0;
        double bestScore = 0;
        for (Rows candidate : candidates) {
            if (candidate.stride() % colour.size() != 0 || declaredSeam > 1 - LEAST_SEAM_GAIN) {
                continue;
            }
            double seam = seam(candidate);
            double gain = seam - declaredSeam;
            // Every second or third row lines up as well as every row does.
            boolean multiple = best != null && candidate.stride() % best.stride() == 0 && 3 * seam < 4 * bestSeam;
            if (gain < LEAST_SEAM_GAIN || multiple) {
                continue;
            }
            Likeness likeness = likeness(candidate);
            boolean beyondChance = gain * Math.sqrt(seamRows(candidate)) >= CLEAR_SEAM_GAIN * Math.sqrt(SEAM_ROWS);
            boolean bySeam = seam >= CLEAR_SEAM && beyondChance && likeness.leansToCandidate();
            double score = seam + 1 - (double) likeness.candidate / likeness.declared;
            if ((bySeam || likeness.isOverwhelming()) && score > bestScore) {
                best = candidate;
                bestSeam = seam;
                bestScore = score;
            }
        }
        return Optional.ofNullable(best);
    }

    /** The share of rows that start at a jump, or that end at one if that is more. */
    private double seam(Rows rows) {
        int count = seamRows(rows);
        if (count < LEAST_SIDE / 2) {
            return 0;
        }
        int first = firstRow(rows);
        int between = lastRow(rows) - first;
        int starts = 0;
        int ends = 0;
        for (int spot = 0; spot < count; spot++) {
            // Irregular steps cannot fall in rhythm with a wrong pitch, but among few rows they would pick some twice.
            int row = rows.row(first + (between < 4 * count ? spot * between / count : Spread.down(spot, between)));
            starts += jumps(row, 0, -1) ? 1 : 0;
            ends += jumps(row, samples - 1, 1) ? 1 : 0;
        }
        return (double) Math.max(starts, ends) / count;
    }

    private int seamRows(Rows rows) {
        return Math.min(SEAM_ROWS, lastRow(rows) - firstRow(rows));
    }

    /** The first of these rows that lies inside the declared plane and has a row before it. */
    private int firstRow(Rows rows) {
        return Math.max(1, (declared.start() - rows.start()) / rows.stride());
    }

    private int lastRow(Rows rows) {
        return (int) Math.min(rows.count() - 1, (declared.end() - rows.start()) / rows.stride() - 1);
    }

    private boolean jumps(int row, int edge, int outwards) {
        int sample = colour.read(data, row, edge);
        int threeInner = colour.difference(data, row, row + colour.step(), outwards < 0 ? edge : edge - 3, 3);
        return 3 * Math.abs(sample - colour.read(data, row, edge + outwards)) > 2 * threeInner + 6;
    }

    private Likeness likeness(Rows candidate) {
        long atCandidate = 0;
        long atDeclared = 0;
        long sideways = 0;
        int wins = 0;
        int losses = 0;
        int used = 0;
        for (int spot = 0; used < SPOTS && spot < 8 * SPOTS; spot++) {
            int row = declared.row(Spread.down(spot, declared.count() - rowLag));
            int index = Spread.across(spot, samples - RUN);
            // The same bytes as the candidate sees them, unless it takes them for padding.
            int distance = row + index * colour.step() - candidate.start();
            int otherRow = distance / candidate.stride();
            int otherIndex = distance % candidate.stride() / colour.step();
            if (distance < 0 || otherRow >= candidate.count() - rowLag || otherIndex >= samples - RUN) {
                continue;
            }
            used++;
            int other = candidate.row(otherRow);
            int own = colour.difference(data, other, other + rowLag * candidate.stride(), otherIndex, RUN);
            int rival = colour.difference(data, row, row + rowLag * declared.stride(), index, RUN);
            atCandidate += own;
            atDeclared += rival;
            sideways += colour.difference(data, other, other + colour.step(), otherIndex, RUN);
            wins += 2 * rival > 3 * own + RUN ? 1 : 0;
            losses += 2 * own > 3 * rival + RUN ? 1 : 0;
        }
        return new Likeness(atCandidate, atDeclared, sideways, wins, losses);
    }
}
