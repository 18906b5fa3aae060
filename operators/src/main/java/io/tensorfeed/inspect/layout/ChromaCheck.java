package io.tensorfeed.inspect.layout;

import io.tensorfeed.inspect.sampling.RowSamples;
import io.tensorfeed.inspect.sampling.Spread;
import io.tensorfeed.layout.Component;
import io.tensorfeed.layout.RawFrame;
import io.tensorfeed.layout.Sampling;
import java.util.List;
import java.util.Optional;

/**
 * Finds where the chroma planes lie, by two signs. At the true offset, edges in chroma coincide with edges in luma, and
 * the values jump (a "step") between the first or last row of a plane and the padding next to it.
 */
final class ChromaCheck {
    private static final int MOST_PATCHES = 96;
    private static final int PATCH_ROWS = 4;
    private static final int PATCH_COLUMNS = 8;
    private static final int SLOPES = 2 * (PATCH_ROWS - 1) * (PATCH_COLUMNS - 1);
    private static final int STEP_SPOTS = 32;

    /** Taken off each squared correlation, or noise would match luma better than a gray picture's chroma does. */
    private static final double CHANCE = 2.0 / SLOPES;

    private final byte[] data;
    private final Sampling sampling;
    private final List<Rows> declared;
    private final Rows luma;
    private final RowSamples lumaLane;
    private final int columns;
    private final int rows;
    private final int shiftX;
    private final int shiftY;
    private final int patches;

    /** Of each patch: luma's differences across and down, at chroma's resolution, and the sum of their squares. */
    private final int[][] lumaSlopes;

    private final long[] lumaEnergy;
    private final int[] patch = new int[PATCH_ROWS * PATCH_COLUMNS];
    private final int[] chromaSlopes = new int[SLOPES];

    ChromaCheck(RawFrame frame, List<Rows> declared) {
        this.declared = declared;
        data = frame.array();
        sampling = frame.raster().sampling();
        luma = Rows.declared(frame, 0);
        lumaLane = RowSamples.of(sampling, sampling.components().get(0));
        shiftX = sampling.components().get(1).shiftX();
        shiftY = sampling.components().get(1).shiftY();
        columns = frame.raster().width() >> shiftX;
        rows = frame.raster().height() >> shiftY;
        // Patches that overlapped would count the same evidence twice.
        patches = Math.min(MOST_PATCHES, columns * rows / (PATCH_ROWS * PATCH_COLUMNS));
        lumaSlopes = new int[patches][SLOPES];
        lumaEnergy = new long[patches];
    }

    Optional<List<Rows>> better(List<List<Rows>> candidates) {
        if (candidates.isEmpty() || Math.min(columns, rows) < PitchCheck.LEAST_SIDE) {
            return Optional.empty();
        }
        readLuma();
        double[] own = agreement(declared);
        List<Rows> best = null;
        double bestScore = 0;
        for (List<Rows> candidate : candidates) {
            double[] other = agreement(candidate);
            double gain = 0;
            double squares = 0;
            double total = 0;
            for (int i = 0; i < patches; i++) {
                gain += other[i] - own[i];
                squares += (other[i] - own[i]) * (other[i] - own[i]);
                total += other[i];
            }
            // In standard errors. The constant keeps a few faint patches from counting as a sure thing.
            double certainty = gain / Math.sqrt(squares + 0.01);
            double step = stepsGained(candidate);
            boolean byEdges = certainty >= 4 && total >= 0.02 * patches && gain >= 0.3 * total && step > -0.25;
            boolean byBoth = certainty >= 2 && step >= 0.4;
            boolean bySteps = certainty >= -0.5 && step >= 0.75;
            double score = total / patches + 0.1 * step + 1;
            if ((byEdges || byBoth || bySteps) && score > bestScore) {
                best = candidate;
                bestScore = score;
            }
        }
        return Optional.ofNullable(best);
    }

    private void readLuma() {
        for (int i = 0; i < patches; i++) {
            int top = Spread.down(i, rows - PATCH_ROWS + 1);
            int left = Spread.across(i, columns - PATCH_COLUMNS + 1);
            for (int y = 0; y < PATCH_ROWS; y++) {
                int upper = luma.row((top + y) << shiftY);
                int lower = upper + shiftY * luma.stride();
                for (int x = 0; x < PATCH_COLUMNS; x++) {
                    int column = (left + x) << shiftX;
                    patch[y * PATCH_COLUMNS + x] =
                            lumaLane.read(data, upper, column) + lumaLane.read(data, lower, column + shiftX);
                }
            }
            lumaEnergy[i] = slopes(lumaSlopes[i]);
        }
    }

    /** For each patch, the squared correlation of luma's slopes with U's, plus that with V's, less chance. */
    private double[] agreement(List<Rows> planes) {
        double[] agreement = new double[patches];
        for (Component component : sampling.components().subList(1, 3)) {
            RowSamples samples = RowSamples.of(sampling, component);
            Rows plane = planes.get(component.plane() - 1);
            for (int i = 0; i < patches; i++) {
                int top = Spread.down(i, rows - PATCH_ROWS + 1);
                int left = Spread.across(i, columns - PATCH_COLUMNS + 1);
                for (int y = 0; y < PATCH_ROWS; y++) {
                    for (int x = 0; x < PATCH_COLUMNS; x++) {
                        patch[y * PATCH_COLUMNS + x] = samples.read(data, plane.row(top + y), left + x);
                    }
                }
                long energy = slopes(chromaSlopes);
                long product = 0;
                for (int slope = 0; slope < SLOPES; slope++) {
                    product += (long) chromaSlopes[slope] * lumaSlopes[i][slope];
                }
                // The added terms allow for rounding noise, so that a flat patch scores near zero.
                double scale = (lumaEnergy[i] + 4.0 * SLOPES) * (energy + SLOPES / 4.0);
                agreement[i] += ((double) product * product - CHANCE * lumaEnergy[i] * energy) / scale;
            }
        }
        return agreement;
    }

    /** Writes the patch's differences, and returns the sum of their squares. */
    private long slopes(int[] out) {
        long energy = 0;
        int next = 0;
        for (int y = 0; y < PATCH_ROWS - 1; y++) {
            for (int at = y * PATCH_COLUMNS; at < (y + 1) * PATCH_COLUMNS - 1; at++) {
                int across = patch[at + 1] - patch[at];
                int down = patch[at + PATCH_COLUMNS] - patch[at];
                out[next++] = across;
                out[next++] = down;
                energy += across * across + down * down;
            }
        }
        return energy;
    }

    /**
     * Where two readings of a plane overlap, each has one end inside the other, and only the true one has a step there.
     * Gives the candidate's share of steps less the declared plane's, as a mean over the planes that it moves.
     */
    private double stepsGained(List<Rows> candidate) {
        double gained = 0;
        int moved = 0;
        for (Component component : sampling.components().subList(1, 3)) {
            RowSamples samples = RowSamples.of(sampling, component);
            Rows own = declared.get(component.plane() - 1);
            Rows other = candidate.get(component.plane() - 1);
            int shift = other.start() - own.start();
            if (shift == 0) {
                continue;
            }
            moved++;
            if (Math.abs(shift) >= own.stride() && Math.abs(shift) < own.span()) {
                gained += steps(samples, other, shift < 0) - steps(samples, own, shift > 0);
            }
        }
        return gained / moved;
    }

    /** The share of columns with a jump between a plane's first or last row and the bytes beyond it. */
    private double steps(RowSamples samples, Rows plane, boolean atEnd) {
        int edge = plane.row(atEnd ? plane.count() - 1 : 0);
        int outwards = atEnd ? plane.stride() : -plane.stride();
        int jumps = 0;
        for (int spot = 0; spot < STEP_SPOTS; spot++) {
            int column = spot * columns / STEP_SPOTS;
            int inner = samples.difference(data, edge, edge - outwards, column, 1);
            jumps += samples.difference(data, edge, edge + outwards, column, 1) > 2 * inner + 3 ? 1 : 0;
        }
        return (double) jumps / STEP_SPOTS;
    }
}
