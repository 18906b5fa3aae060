package io.tensorfeed.cpu;

import io.tensorfeed.recipe.Cut;
import io.tensorfeed.recipe.Taps;
import io.tensorfeed.recipe.ValueTable;
import java.util.Arrays;

/** Float arithmetic: for deep input, and for the area mean of 8-bit input, which is rounded to a level at the end. */
final class FloatStrip extends Strip {
    private final boolean deep;
    private final int[] levels;
    private final float[] source;
    private final float[][] ring;
    private final float[] sums;

    FloatStrip(PixelReader reader, Cut cut, int left, int width, boolean deep) {
        super(reader, cut, left, width);
        this.deep = deep;
        source = new float[pixelsRead() * channels];
        levels = new int[deep ? 0 : source.length];
        ring = new float[plan.down().stride()][width * channels];
        sums = new float[width * channels];
    }

    @Override
    void across(int row) {
        if (deep) {
            readDeepRow(row, source);
        } else {
            readRow(row, levels);
            for (int i = 0; i < levels.length; i++) {
                source[i] = (float) levels[i];
            }
        }
        Taps taps = plan.across();
        float[] out = ring[slot(row)];
        for (int x = 0; x < width; x++) {
            for (int channel = 0; channel < channels; channel++) {
                float sum = 0;
                for (int tap = 0; tap < taps.length(left + x); tap++) {
                    sum += source[(firstTap[x] + tap) * channels + channel] * taps.exact(left + x, tap);
                }
                out[x * channels + channel] = sum;
            }
        }
    }

    @Override
    void down(int y, int[] elements) {
        Taps taps = plan.down();
        Arrays.fill(sums, 0);
        for (int tap = 0; tap < taps.length(y); tap++) {
            float[] row = ring[slot(taps.first(y) + tap)];
            float weight = taps.exact(y, tap);
            for (int i = 0; i < sums.length; i++) {
                sums[i] += row[i] * weight;
            }
        }
        ValueTable table = plan.table();
        for (int channel = 0; channel < channels; channel++) {
            for (int i = channel; i < sums.length; i += channels) {
                float level = Math.max(0f, Math.min(255f, sums[i]));
                elements[i] = deep ? table.compute(channel, level) : table.lookUp(channel, (int) Math.rint(level));
            }
        }
    }
}
