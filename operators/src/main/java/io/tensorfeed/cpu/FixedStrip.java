package io.tensorfeed.cpu;

import io.tensorfeed.recipe.Cut;
import io.tensorfeed.recipe.Taps;
import io.tensorfeed.recipe.ValueTable;
import java.util.Arrays;

/** The integer arithmetic of OpenCV and of Pillow. */
final class FixedStrip extends Strip {
    private static final int PILLOW_SHIFT = 22;
    private static final int PILLOW_HALF = 1 << (PILLOW_SHIFT - 1);

    private final boolean opencv;
    private final int[] source;
    private final int[][] ring;

    FixedStrip(PixelReader reader, Cut cut, int left, int width, boolean opencv) {
        super(reader, cut, left, width);
        this.opencv = opencv;
        source = new int[pixelsRead() * channels];
        ring = new int[plan.down().stride()][width * channels];
    }

    @Override
    void across(int row) {
        readRow(row, source);
        Taps taps = plan.across();
        int[] out = ring[slot(row)];
        for (int x = 0; x < width; x++) {
            int length = taps.length(left + x);
            for (int channel = 0; channel < channels; channel++) {
                int at = firstTap[x] * channels + channel;
                if (opencv) {
                    int sum = source[at] * taps.fixed(left + x, 0)
                            + source[at + (length - 1) * channels] * taps.fixed(left + x, 1);
                    out[x * channels + channel] = sum >> 4;
                } else {
                    int sum = PILLOW_HALF;
                    for (int tap = 0; tap < length; tap++) {
                        sum += source[at + tap * channels] * taps.fixed(left + x, tap);
                    }
                    out[x * channels + channel] = PixelReader.clamp(sum >> PILLOW_SHIFT);
                }
            }
        }
    }

    @Override
    void down(int y, int[] elements) {
        if (opencv) {
            opencvDown(y, elements);
        } else {
            pillowDown(y, elements);
        }
        ValueTable table = plan.table();
        for (int channel = 0; channel < channels; channel++) {
            for (int i = channel; i < elements.length; i += channels) {
                elements[i] = table.lookUp(channel, PixelReader.clamp(elements[i]));
            }
        }
    }

    private void opencvDown(int y, int[] levels) {
        Taps taps = plan.down();
        int[] upper = ring[slot(taps.first(y))];
        int[] lower = ring[slot(taps.last(y))];
        int upperWeight = taps.fixed(y, 0);
        int lowerWeight = taps.fixed(y, 1);
        for (int i = 0; i < levels.length; i++) {
            levels[i] = (((upperWeight * upper[i]) >> 16) + ((lowerWeight * lower[i]) >> 16) + 2) >> 2;
        }
    }

    private void pillowDown(int y, int[] levels) {
        Taps taps = plan.down();
        Arrays.fill(levels, PILLOW_HALF);
        for (int tap = 0; tap < taps.length(y); tap++) {
            int[] row = ring[slot(taps.first(y) + tap)];
            int weight = taps.fixed(y, tap);
            for (int i = 0; i < levels.length; i++) {
                levels[i] += row[i] * weight;
            }
        }
        for (int i = 0; i < levels.length; i++) {
            levels[i] >>= PILLOW_SHIFT;
        }
    }
}
