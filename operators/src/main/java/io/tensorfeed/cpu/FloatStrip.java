package io.tensorfeed.cpu;

import io.tensorfeed.plan.Taps;
import io.tensorfeed.plan.TensorTask;
import io.tensorfeed.plan.ValueTable;
import java.util.Arrays;

/** Float arithmetic: for deep input, and for the area mean of 8-bit input, which is rounded to a level at the end. */
final class FloatStrip extends Strip {
    private final boolean deep;
    private final PixelRun pixels;
    private final int[] firstTap;
    private final float[][] source;
    private final float[][][] ring;
    private final float[] sums;

    FloatStrip(PixelReader reader, TensorTask task, int left, int width, boolean deep) {
        super(reader, task, left, width);
        this.deep = deep;
        int[] read = plan.across().samplesRead(left, left + width);
        pixels = run(read);
        firstTap = firstTapsAmong(read);
        source = new float[channels][read.length];
        ring = new float[plan.down().stride()][channels][width];
        sums = new float[width];
    }

    @Override
    void across(int row) {
        pixels.readFloats(row, deep, source);
        Taps taps = plan.across();
        for (int channel = 0; channel < channels; channel++) {
            float[] in = source[channel];
            float[] out = ring[slot(row)][channel];
            for (int x = 0; x < width; x++) {
                float sum = 0;
                for (int tap = 0; tap < taps.length(left + x); tap++) {
                    sum += in[firstTap[x] + tap] * taps.exact(left + x, tap);
                }
                out[x] = sum;
            }
        }
    }

    @Override
    void down(int y, int channel, int[] elements) {
        Taps taps = plan.down();
        Arrays.fill(sums, 0);
        for (int tap = 0; tap < taps.length(y); tap++) {
            float[] row = ring[slot(taps.first(y) + tap)][channel];
            float weight = taps.exact(y, tap);
            for (int x = 0; x < sums.length; x++) {
                sums[x] += row[x] * weight;
            }
        }
        ValueTable table = plan.table();
        for (int x = 0; x < sums.length; x++) {
            float level = Math.max(0f, Math.min(255f, sums[x]));
            elements[x] = deep ? table.compute(channel, level) : table.lookUp(channel, (int) Math.rint(level));
        }
    }
}
