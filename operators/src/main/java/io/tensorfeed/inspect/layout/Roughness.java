package io.tensorfeed.inspect.layout;

import io.tensorfeed.cpu.PixelReader;
import io.tensorfeed.inspect.sampling.Spread;
import io.tensorfeed.layout.Component;
import io.tensorfeed.layout.Family;
import io.tensorfeed.layout.Raster;
import io.tensorfeed.layout.Sampling;
import java.util.BitSet;

/** How much neighbouring samples differ under one reading of a frame's bytes, at spots that are the same for any. */
final class Roughness {
    private static final int MOST_SPOTS = 192;

    /** Spots that lay closer would count the same evidence twice. */
    private static final int PIXELS_FOR_A_SPOT = 32;

    /** How many steps are taken across from each spot, and as many down. */
    private static final int STEPS = 3;

    /** No colour has both U and V this far to one side of neutral, but black and white have such luma. */
    private static final int IMPOSSIBLE_CHROMA = 96;

    private final PixelReader reader;
    private final Sampling sampling;
    private final int[] pixel = new int[3];

    /** In 8-bit levels: the mean difference of neighbours, summed over the components. */
    private final double[] atSpot;

    private final BitSet impossible = new BitSet();

    private double near;
    private double far;

    /** Leaves out the components before {@code firstComponent}, which would only blur a comparison. */
    Roughness(Raster raster, PixelReader reader, int firstComponent) {
        this.reader = reader;
        sampling = raster.sampling();
        double level = 255.0 / ((1 << sampling.bits()) - 1);
        atSpot = new double[spots(raster)];
        int components = sampling.family() == Family.GRAY ? 1 : 3;
        int[] previous = new int[3];
        for (int spot = 0; spot < atSpot.length; spot++) {
            int x = Spread.across(spot, raster.width() - 2 * STEPS);
            int y = Spread.down(spot, raster.height() - 2 * STEPS);
            for (int component = firstComponent; component < components; component++) {
                int own = read(component, x, y);
                far += spot == 0 ? 0 : level * Math.abs(own - previous[component]);
                previous[component] = own;
                atSpot[spot] += level * around(component, x, y, own);
            }
            near += atSpot[spot];
            impossible.set(spot, isImpossible());
        }
    }

    static int spots(Raster raster) {
        return (int) Math.min(MOST_SPOTS, (long) raster.width() * raster.height() / PIXELS_FOR_A_SPOT);
    }

    /** How sure it is, in standard errors, that this reading is the smoother. No spot has more than one vote. */
    double leadOver(Roughness rival) {
        double sum = 0;
        // It starts above zero, so that a few faint spots are no sure thing.
        double squares = 0.05;
        for (int spot = 0; spot < atSpot.length; spot++) {
            double vote = (rival.atSpot[spot] - atSpot[spot]) / (rival.atSpot[spot] + atSpot[spot] + 1);
            if (impossible.get(spot) != rival.impossible.get(spot)) {
                vote = impossible.get(spot) ? -1 : 1;
            }
            sum += vote;
            squares += vote * vote;
        }
        return sum / Math.sqrt(squares);
    }

    double total() {
        return near;
    }

    /** Against the differences of distant samples: about 1 for noise, and far less for a picture, at any scale. */
    double relative() {
        return far == 0 ? 1 : near / far;
    }

    private double around(int component, int x, int y, int own) {
        Component stored =
                sampling.components().get(component % sampling.components().size());
        int least = sampling.family() == Family.BAYER ? 2 : 1;
        int sum = 0;
        int left = own;
        int above = own;
        for (int step = 1; step <= STEPS; step++) {
            int right = read(component, x + step * (least << stored.shiftX()), y);
            int below = read(component, x, y + step * (least << stored.shiftY()));
            sum += Math.abs(right - left) + Math.abs(below - above);
            left = right;
            above = below;
        }
        return sum / (2.0 * STEPS);
    }

    /** Red and blue are taken less green, since a true picture's colours change together. */
    private int read(int component, int x, int y) {
        reader.readStored(x, y, pixel);
        return sampling.family() == Family.RGB && component != 1 ? pixel[component] - pixel[1] : pixel[component];
    }

    private boolean isImpossible() {
        return sampling.family() == Family.YUV
                && !sampling.isDeep()
                && (Math.max(pixel[1], pixel[2]) < 128 - IMPOSSIBLE_CHROMA
                        || Math.min(pixel[1], pixel[2]) > 128 + IMPOSSIBLE_CHROMA);
    }
}
