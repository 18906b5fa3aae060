package io.tensorfeed.cpu;

import io.tensorfeed.plan.Taps;
import io.tensorfeed.plan.TensorTask;
import java.util.Arrays;

/** Pillow's integer arithmetic. */
final class PillowStrip extends Strip {
    private static final int SHIFT = 22;
    private static final int HALF = 1 << (SHIFT - 1);

    private final PixelRun source;
    private final int[] firstTap;
    private final int[][][] ring;

    PillowStrip(PixelReader reader, TensorTask task, int left, int width) {
        super(reader, task, left, width);
        int[] read = plan.across().samplesRead(left, left + width);
        source = run(read);
        firstTap = firstTapsAmong(read);
        ring = new int[plan.down().stride()][channels][width];
    }

    @Override
    void across(int row) {
        int[][] levels = source.read(row);
        Taps taps = plan.across();
        for (int channel = 0; channel < channels; channel++) {
            int[] in = levels[channel];
            int[] out = ring[slot(row)][channel];
            for (int x = 0; x < width; x++) {
                out[x] = (HALF + taps.sumFixed(left + x, in, firstTap[x])) >> SHIFT;
            }
            PixelReader.clamp(out);
        }
    }

    @Override
    void down(int y, int channel, int[] elements) {
        Taps taps = plan.down();
        Arrays.fill(elements, HALF);
        for (int tap = 0; tap < taps.length(y); tap++) {
            int[] row = ring[slot(taps.first(y) + tap)][channel];
            int weight = taps.fixed(y, tap);
            for (int x = 0; x < elements.length; x++) {
                elements[x] += row[x] * weight;
            }
        }
        for (int x = 0; x < elements.length; x++) {
            elements[x] >>= SHIFT;
        }
        PixelReader.clamp(elements);
        plan.table().lookUp(channel, elements);
    }
}
