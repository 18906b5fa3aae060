package io.tensorfeed.health;

import java.util.Arrays;

/** The luma of a look without its top and bottom fifth, where cameras print a clock that stays sharp and bright. */
final class LumaBand {
    /** Smaller looks are not judged. */
    static final int LEAST_SIDE = 64;

    /** Pixels are averaged in cells of this side, which divides the sensor's noise by as much. */
    private static final int CELL = 8;

    /** An edge's whole step is measured across this many pixels. */
    private static final int EDGE_WIDTH = 8;

    /** The strongest edges speak for the lens, since much of a sharp picture may be smooth. */
    private static final double STRONG = 0.998;

    /** The least difference from its neighbours that makes a pixel a detail. */
    private static final int DETAIL = 8;

    private static final int SPOTS_A_SIDE = 40;

    /** Sums of squares of pixels, each of {@code weight} of them. */
    @SuppressWarnings("ArrayRecordComponent") // Grids are not compared.
    private record Grid(int width, int height, int weight, int[] sums) {
        Grid binned(int side) {
            int across = width / side;
            int down = height / side;
            int[] binned = new int[across * down];
            for (int y = 0; y < down * side; y++) {
                int row = y / side * across;
                for (int x = 0, at = y * width; x < across; x++) {
                    for (int end = at + side; at < end; at++) {
                        binned[row + x] += sums[at];
                    }
                }
            }
            return new Grid(across, down, weight * side * side, binned);
        }

        /** The level that this share of the pixels stays under. */
        double level(double share) {
            int[] counts = new int[255 * weight + 1];
            for (int sum : sums) {
                counts[sum]++;
            }
            return percentile(counts, share);
        }

        /** The difference between pixels this far apart, across or down, that this share of them stays under. */
        double step(int apart, double share) {
            int[] counts = new int[255 * weight + 1];
            for (int y = 0; y < height; y++) {
                for (int at = y * width; at < (y + 1) * width - apart; at++) {
                    counts[Math.abs(sums[at] - sums[at + apart])]++;
                }
            }
            for (int at = apart * width; at < sums.length; at++) {
                counts[Math.abs(sums[at] - sums[at - apart * width])]++;
            }
            return percentile(counts, share);
        }

        private double percentile(int[] counts, double share) {
            double left = share * Arrays.stream(counts).sum() - counts[0];
            int sum = 0;
            while (left > 0) {
                left -= counts[++sum];
            }
            return (double) sum / weight;
        }
    }

    /**
     * How two scenes compare.
     *
     * @param same the share of the details that kept their level exactly; NaN if there are too few
     * @param moved the share of all spots that changed by more than noise does
     */
    record Change(double same, double moved) {}

    private final Grid pixels;

    /** About 320 wide, whatever the look's size. */
    private final Grid reduced;

    private final Grid cells;

    LumaBand(Look look) {
        int top = look.height() / 5;
        int[] luma = new int[look.width() * (look.height() - 2 * top)];
        byte[] rgb = look.rgb().array();
        for (int pixel = 0, at = look.rgb().offset() + 3 * top * look.width(); pixel < luma.length; pixel++, at += 3) {
            luma[pixel] = (77 * (rgb[at] & 0xff) + 150 * (rgb[at + 1] & 0xff) + 29 * (rgb[at + 2] & 0xff) + 128) >> 8;
        }
        pixels = new Grid(look.width(), look.height() - 2 * top, 1, luma);
        int side = look.isLarge() ? 2 : 1;
        reduced = side == 1 ? pixels : pixels.binned(side);
        cells = reduced.binned(CELL / side);
    }

    /** From 0 to 255: the level of the bright parts. */
    double light() {
        return cells.level(0.98);
    }

    /** From 0 to 255: how far neighbouring cells differ at edges. Smooth shading and noise give little. */
    double relief() {
        return cells.step(1, STRONG);
    }

    /** The part of a strong edge's step that one pixel takes: from an eighth for a smooth ramp to 1, at any contrast. */
    double sharpness() {
        return reduced.step(1, STRONG) / reduced.step(EDGE_WIDTH, STRONG);
    }

    /** A sample of the pixels, for a later {@link #changeSince}. */
    byte[] spots() {
        byte[] spots = new byte[SPOTS_A_SIDE * SPOTS_A_SIDE];
        for (int spot = 0; spot < spots.length; spot++) {
            spots[spot] = (byte) pixels.sums[placeOf(spot)];
        }
        return spots;
    }

    /** Only details count as the same, since a live camera's smooth and overexposed parts repeat too. */
    Change changeSince(byte[] spots) {
        int details = 0;
        int same = 0;
        int moved = 0;
        int[] luma = pixels.sums;
        for (int spot = 0; spot < spots.length; spot++) {
            int at = placeOf(spot);
            int change = Math.abs(luma[at] - (spots[spot] & 0xff));
            moved += change > 3 * DETAIL ? 1 : 0;
            boolean clipped = luma[at] == 0 || luma[at] == 255;
            if (!clipped
                    && Math.abs(luma[at] - luma[at + 2]) + Math.abs(luma[at] - luma[at + 2 * pixels.width]) >= DETAIL) {
                details++;
                same += change == 0 ? 1 : 0;
            }
        }
        return new Change(
                details < SPOTS_A_SIDE / 2 ? Double.NaN : (double) same / details, (double) moved / spots.length);
    }

    private int placeOf(int spot) {
        int x = spot % SPOTS_A_SIDE * (pixels.width - 2) / SPOTS_A_SIDE;
        int y = spot / SPOTS_A_SIDE * (pixels.height - 2) / SPOTS_A_SIDE;
        return y * pixels.width + x;
    }
}
