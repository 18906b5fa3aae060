package io.tensorfeed.cpu;

import io.tensorfeed.plan.Taps;
import io.tensorfeed.plan.TensorTask;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * OpenCV's integer arithmetic, for nearest and linear. Each channel has arrays of its own, and each step a short loop of
 * its own, because only such loops become vector instructions.
 */
final class TwoTapStrip extends Strip {
    private final PixelRun firsts;

    /** Null where no output column has a second tap. */
    private final @Nullable PixelRun seconds;

    private final int[] firstWeights;
    private final int[] secondWeights;
    private final int[][][] ring;

    TwoTapStrip(PixelReader reader, TensorTask task, int left, int width) {
        super(reader, task, left, width);
        Taps taps = plan.across();
        firsts = run(IntStream.range(left, left + width).map(taps::first).toArray());
        seconds = IntStream.range(left, left + width).anyMatch(x -> taps.length(x) > 1)
                ? run(IntStream.range(left, left + width).map(taps::last).toArray())
                : null;
        firstWeights =
                IntStream.range(left, left + width).map(x -> taps.fixed(x, 0)).toArray();
        secondWeights =
                IntStream.range(left, left + width).map(x -> taps.fixed(x, 1)).toArray();
        ring = new int[plan.down().stride()][channels][width];
    }

    @Override
    void across(int row) {
        int[][] first = firsts.read(row);
        int[][] second = seconds == null ? first : seconds.read(row);
        for (int channel = 0; channel < channels; channel++) {
            across(first[channel], firstWeights, second[channel], secondWeights, ring[slot(row)][channel]);
        }
    }

    @Override
    void down(int y, int channel, int[] elements) {
        Taps taps = plan.down();
        down(
                ring[slot(taps.first(y))][channel],
                taps.fixed(y, 0),
                ring[slot(taps.last(y))][channel],
                taps.fixed(y, 1),
                elements);
        plan.table().lookUp(channel, elements);
    }

    private static void across(int[] first, int[] firstWeights, int[] second, int[] secondWeights, int[] out) {
        for (int x = 0; x < out.length; x++) {
            out[x] = (first[x] * firstWeights[x] + second[x] * secondWeights[x]) >> 4;
        }
    }

    private static void down(int[] upper, int upperWeight, int[] lower, int lowerWeight, int[] out) {
        for (int x = 0; x < out.length; x++) {
            out[x] = (((upperWeight * upper[x]) >> 16) + ((lowerWeight * lower[x]) >> 16) + 2) >> 2;
        }
        PixelReader.clamp(out);
    }
}
