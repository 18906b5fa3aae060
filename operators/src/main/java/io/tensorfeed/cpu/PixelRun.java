package io.tensorfeed.cpu;

import io.tensorfeed.layout.View;
import io.tensorfeed.recipe.Channels;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Reads the same columns of any row of a view, into an array for each channel. */
final class PixelRun {
    private final PixelReader reader;
    private final View view;
    private final Channels order;

    /** The stored positions of the columns. */
    private final int[] positions;

    private final int[][] levels;

    /** For each component, the columns' places in a stored row or column; null where pixels are read one at a time. */
    private final int @Nullable [][] offsets;

    private final int[][] stored;

    PixelRun(PixelReader reader, View view, Channels order, int[] columns) {
        this.reader = reader;
        this.view = view;
        this.order = order;
        positions = Arrays.stream(columns).map(view.across()::stored).toArray();
        levels = new int[3][columns.length];
        offsets = reader.byteOffsets(positions, view.transposed());
        stored = offsets != null && reader.isYuv() ? new int[3][columns.length] : levels;
    }

    /** The levels of an 8-bit row, by output channel. They are valid until the next call. */
    int[][] read(int row) {
        int fixed = view.down().stored(row);
        if (offsets == null) {
            readEach(fixed);
            return levels;
        }
        int red = order == Channels.BGR ? 2 : 0;
        if (reader.isYuv()) {
            for (int component = 0; component < 3; component++) {
                reader.gather(component, fixed, view.transposed(), offsets[component], stored[component]);
            }
            YuvRows.toRgb(reader.matrix(), stored, levels[red], levels[1], levels[2 - red]);
        } else {
            reader.gather(0, fixed, view.transposed(), offsets[0], levels[red]);
            reader.gather(1, fixed, view.transposed(), offsets[1], levels[1]);
            reader.gather(2, fixed, view.transposed(), offsets[2], levels[2 - red]);
        }
        if (order == Channels.GRAY) {
            toGray(levels[0], levels[1], levels[2]);
        }
        return levels;
    }

    /** The same as floats, for input of any depth. */
    void readFloats(int row, boolean deep, float[][] out) {
        if (!deep) {
            int[][] whole = read(row);
            for (int channel = 0; channel < out.length; channel++) {
                for (int i = 0; i < positions.length; i++) {
                    out[channel][i] = (float) whole[channel][i];
                }
            }
            return;
        }
        int fixed = view.down().stored(row);
        boolean transposed = view.transposed();
        float[] pixel = new float[out.length];
        for (int i = 0; i < positions.length; i++) {
            reader.readDeep(transposed ? fixed : positions[i], transposed ? positions[i] : fixed, order, pixel);
            for (int channel = 0; channel < out.length; channel++) {
                out[channel][i] = pixel[channel];
            }
        }
    }

    private void readEach(int fixed) {
        boolean transposed = view.transposed();
        int[] pixel = new int[3];
        for (int i = 0; i < positions.length; i++) {
            reader.read(transposed ? fixed : positions[i], transposed ? positions[i] : fixed, order, pixel);
            levels[0][i] = pixel[0];
            levels[1][i] = pixel[1];
            levels[2][i] = pixel[2];
        }
    }

    private static void toGray(int[] red, int[] green, int[] blue) {
        for (int i = 0; i < red.length; i++) {
            red[i] = PixelReader.gray(red[i], green[i], blue[i]);
        }
    }
}
