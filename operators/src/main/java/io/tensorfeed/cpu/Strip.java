package io.tensorfeed.cpu;

import io.tensorfeed.layout.View;
import io.tensorfeed.recipe.Arithmetic;
import io.tensorfeed.recipe.Channels;
import io.tensorfeed.recipe.Cut;
import io.tensorfeed.recipe.Plan;
import io.tensorfeed.recipe.Taps;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.Arrays;

/**
 * Resamples a vertical strip of one tensor: each source row across, once, into a ring of as many rows as one output
 * row reads, and from there down. Strips are narrow enough to keep the ring small at any ratio.
 */
abstract sealed class Strip permits FixedStrip, FloatStrip {
    private static final int MAX_RING_PIXELS = 1 << 20;
    private static final VarHandle SHORTS =
            MethodHandles.byteArrayViewVarHandle(short[].class, ByteOrder.LITTLE_ENDIAN);
    private static final VarHandle INTS = MethodHandles.byteArrayViewVarHandle(int[].class, ByteOrder.LITTLE_ENDIAN);

    final PixelReader reader;
    final Plan plan;
    final int channels;

    /** The strip's first output column, and how many it has. */
    final int left;

    final int width;

    /** For each output column, the index of its first tap among the pixels that are read of a source row. */
    final int[] firstTap;

    private final View view;

    /** The stored positions of the pixels that are read of a source row. */
    private final int[] positions;

    Strip(PixelReader reader, Cut cut, int left, int width) {
        this.reader = reader;
        this.plan = cut.plan();
        this.view = cut.view();
        this.channels = plan.values().channels().count();
        this.left = left;
        this.width = width;
        int[] read = plan.across().samplesRead(left, left + width);
        firstTap = new int[width];
        Arrays.setAll(firstTap, x -> Arrays.binarySearch(read, plan.across().first(left + x)));
        positions = Arrays.stream(read).map(view.across()::stored).toArray();
    }

    /** Writes every element of the tensor that is not padding. */
    static void render(PixelReader reader, boolean deep, Cut cut, byte[] tensor) {
        int columns = cut.plan().across().outputs();
        int most = Math.max(1, MAX_RING_PIXELS / cut.plan().down().stride());
        Arithmetic arithmetic = cut.plan().arithmetic(deep);
        for (int left = 0; left < columns; left += most) {
            int width = Math.min(most, columns - left);
            Strip strip = arithmetic == Arithmetic.FLOAT
                    ? new FloatStrip(reader, cut, left, width, deep)
                    : new FixedStrip(reader, cut, left, width, arithmetic == Arithmetic.OPENCV);
            strip.renderRows(tensor);
        }
    }

    /** Reads a source row and resamples it into the ring. */
    abstract void across(int row);

    /** Makes the bits of an output row's elements, pixel by pixel, from the ring. */
    abstract void down(int y, int[] elements);

    final int slot(int row) {
        return row % plan.down().stride();
    }

    final int pixelsRead() {
        return positions.length;
    }

    final void readRow(int row, int[] levels) {
        int fixed = view.down().stored(row);
        boolean transposed = view.transposed();
        Channels order = plan.values().channels();
        for (int i = 0; i < positions.length; i++) {
            reader.read(
                    transposed ? fixed : positions[i], transposed ? positions[i] : fixed, order, levels, i * channels);
        }
    }

    final void readDeepRow(int row, float[] levels) {
        int fixed = view.down().stored(row);
        boolean transposed = view.transposed();
        Channels order = plan.values().channels();
        for (int i = 0; i < positions.length; i++) {
            reader.readDeep(
                    transposed ? fixed : positions[i], transposed ? positions[i] : fixed, order, levels, i * channels);
        }
    }

    private void renderRows(byte[] tensor) {
        Taps taps = plan.down();
        int[] rowInSlot = new int[taps.stride()];
        Arrays.fill(rowInSlot, -1);
        int[] elements = new int[width * channels];
        for (int y = 0; y < taps.outputs(); y++) {
            for (int row = taps.first(y); row <= taps.last(y); row++) {
                if (rowInSlot[slot(row)] != row) {
                    rowInSlot[slot(row)] = row;
                    across(row);
                }
            }
            down(y, elements);
            store(y, elements, tensor);
        }
    }

    private void store(int y, int[] elements, byte[] tensor) {
        int size = plan.values().dtype().bytes();
        int step = plan.pixelBytes();
        for (int channel = 0; channel < channels; channel++) {
            int at = plan.indexOf(channel, left, y);
            for (int i = channel; i < elements.length; i += channels, at += step) {
                if (size == 4) {
                    INTS.set(tensor, at, elements[i]);
                } else if (size == 2) {
                    SHORTS.set(tensor, at, (short) elements[i]);
                } else {
                    tensor[at] = (byte) elements[i];
                }
            }
        }
    }
}
