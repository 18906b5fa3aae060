package io.tensorfeed.cuda.schedule;

import io.tensorfeed.layout.Family;
import io.tensorfeed.layout.Raster;
import io.tensorfeed.layout.View;
import io.tensorfeed.plan.Taps;
import io.tensorfeed.plan.TensorTask;
import java.util.Arrays;
import java.util.List;

/** The stored pixels that a frame's tasks read: for each row, the span from the first to the last. */
final class Footprint {
    private final Raster raster;
    private final boolean mosaic;
    private final int[] first;
    private final int[] last;

    Footprint(Raster raster, List<TensorTask> tasks) {
        this.raster = raster;
        mosaic = raster.sampling().family() == Family.BAYER;
        first = new int[raster.height()];
        last = new int[raster.height()];
        Arrays.fill(first, Integer.MAX_VALUE);
        Arrays.fill(last, -1);
        tasks.forEach(this::add);
    }

    /** The last stored row that is read for a pixel of this row. */
    int lastRowRead(int row) {
        return mosaic ? centre(row, raster.height()) + 1 : row;
    }

    /** The first pixel that is read in any of these rows; past {@link #last} if there is none. */
    int first(int fromRow, int toRow) {
        int least = Integer.MAX_VALUE;
        for (int row = fromRow; row < Math.min(toRow, first.length); row++) {
            least = Math.min(least, first[row]);
        }
        return least;
    }

    int last(int fromRow, int toRow) {
        int most = -1;
        for (int row = fromRow; row < Math.min(toRow, last.length); row++) {
            most = Math.max(most, last[row]);
        }
        return most;
    }

    private void add(TensorTask task) {
        View view = task.view();
        int[] across = storedPositions(task.plan().across(), view.across());
        int[] down = storedPositions(task.plan().down(), view.down());
        int[] columns = view.transposed() ? down : across;
        int left = Math.min(columns[0], columns[columns.length - 1]);
        int right = Math.max(columns[0], columns[columns.length - 1]);
        if (mosaic) {
            left = centre(left, raster.width()) - 1;
            right = centre(right, raster.width()) + 1;
        }
        for (int pixelRow : view.transposed() ? across : down) {
            int lastRow = lastRowRead(pixelRow);
            for (int row = mosaic ? lastRow - 2 : lastRow; row <= lastRow; row++) {
                first[row] = Math.min(first[row], left);
                last[row] = Math.max(last[row], right);
            }
        }
    }

    private static int[] storedPositions(Taps taps, View.Axis axis) {
        return Arrays.stream(taps.samplesRead(0, taps.outputs()))
                .map(axis::stored)
                .toArray();
    }

    /** A Bayer pixel is made from the 3x3 around it, or at the frame's edge around its inner neighbour. */
    private static int centre(int position, int size) {
        return Math.max(1, Math.min(size - 2, position));
    }
}
