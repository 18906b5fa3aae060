package io.tensorfeed.cpu;

import io.tensorfeed.plan.Taps;
import io.tensorfeed.plan.TensorTask;
import java.util.Arrays;
import java.util.stream.IntStream;

/** Pillow's integer arithmetic. */
final class PillowStrip extends Strip {
    private static final int SHIFT = 22;
    private static final int HALF = 1 << (SHIFT - 1);

    private final PixelRun source;
    private final int[] firstTap;
    private final int[][] weights;
    private final int[][][] ring;

    PillowStrip(PixelReader reader, TensorTask task, int left, int width) {
        super(reader, task, left, width);
        int[] read = plan.across().samplesRead(left, left + width);
        source = run(read);
        firstTap = firstTapsAmong(read);
        weights = IntStream.range(left, left + width)
                .mapToObj(plan.across()::fixedWeights)
                .toArray(int[][]::new);
        ring = new int[plan.down().stride()][channels][width];
    }

    @Override
    void across(int row) {
        int[][] levels = source.read(row);
        int[][] out = ring[slot(row)];
        if (channels == 1) {
            acrossGray(levels[0], out[0]);
        } else {
            acrossColour(levels[0], levels[1], levels[2], out);
        }
        for (int[] channel : out) {
            PixelReader.clamp(channel);
        }
    }

    private void acrossGray(int[] in, int[] out) {
        for (int x = 0; x < width; x++) {
            int[] own = weights[x];
            int from = firstTap[x];
            int sum = HALF;
            for (int tap = 0; tap < own.length; tap++) {
                sum += in[from + tap] * own[tap];
            }
            out[x] = sum >> SHIFT;
        }
    }

    /** One loop serves all three channels, since starting so short a loop costs as much as running it. */
    private void acrossColour(int[] first, int[] second, int[] third, int[][] out) {
        for (int x = 0; x < width; x++) {
            int[] own = weights[x];
            int from = firstTap[x];
            int ofFirst = HALF;
            int ofSecond = HALF;
            int ofThird = HALF;
            for (int tap = 0; tap < own.length; tap++) {
                ofFirst += first[from + tap] * own[tap];
                ofSecond += second[from + tap] * own[tap];
                ofThird += third[from + tap] * own[tap];
            }
            out[0][x] = ofFirst >> SHIFT;
            out[1][x] = ofSecond >> SHIFT;
            out[2][x] = ofThird >> SHIFT;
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
