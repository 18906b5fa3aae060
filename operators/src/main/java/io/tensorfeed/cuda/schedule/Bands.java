package io.tensorfeed.cuda.schedule;

import io.tensorfeed.layout.View;
import io.tensorfeed.plan.Plan;
import io.tensorfeed.plan.Taps;
import io.tensorfeed.plan.TensorTask;
import io.tensorfeed.schemas.Rect;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntUnaryOperator;

/** Cuts a tensor's work into the rectangles that each chunk makes possible. */
public final class Bands {
    /** Work that can start once {@code chunk} is on the device. */
    record Band(int chunk, Rect area) {}

    private Bands() {}

    /** Bands of the tensor's pixels: of rows, or of columns where the picture is turned on its side. */
    static List<Band> ofOutput(TensorTask task, IntUnaryOperator chunkCompletingRow) {
        View view = task.view();
        Taps taps = view.transposed() ? task.plan().across() : task.plan().down();
        View.Axis axis = view.transposed() ? view.across() : view.down();
        return split(
                0,
                taps.outputs(),
                axis,
                view.transposed(),
                view.transposed()
                        ? task.plan().down().outputs()
                        : task.plan().across().outputs(),
                output -> chunkCompletingRow.applyAsInt(
                        Math.max(axis.stored(taps.first(output)), axis.stored(taps.last(output)))));
    }

    /** Bands of a wide filter's first pass, whose rows are the source's. */
    static List<Band> ofFirstPass(TensorTask task, IntUnaryOperator chunkCompletingRow) {
        int firstRow = task.plan().down().first(0);
        int rows = firstPassRows(task.plan());
        if (task.view().transposed()) {
            return ofOutput(task, chunkCompletingRow).stream()
                    .map(band -> new Band(band.chunk, new Rect(band.area.x(), firstRow, band.area.width(), rows)))
                    .toList();
        }
        View.Axis axis = task.view().down();
        return split(
                firstRow,
                rows,
                axis,
                false,
                task.plan().across().outputs(),
                row -> chunkCompletingRow.applyAsInt(axis.stored(row)));
    }

    public static int firstPassRows(Plan plan) {
        return plan.down().last(plan.down().outputs() - 1) - plan.down().first(0) + 1;
    }

    /** Goes through the lines in the order of their stored rows, and ends a band where a line needs a later chunk. */
    private static List<Band> split(
            int first, int count, View.Axis axis, boolean columns, int breadth, IntUnaryOperator chunkOfLine) {
        IntUnaryOperator lineAt = step -> first + (axis.step() > 0 ? step : count - 1 - step);
        List<Band> bands = new ArrayList<>();
        int from = 0;
        while (from < count) {
            int chunk = chunkOfLine.applyAsInt(lineAt.applyAsInt(from));
            int to = from + 1;
            while (to < count && chunkOfLine.applyAsInt(lineAt.applyAsInt(to)) <= chunk) {
                to++;
            }
            int start = Math.min(lineAt.applyAsInt(from), lineAt.applyAsInt(to - 1));
            bands.add(new Band(
                    chunk, columns ? new Rect(start, 0, to - from, breadth) : new Rect(0, start, breadth, to - from)));
            from = to;
        }
        return bands;
    }
}
