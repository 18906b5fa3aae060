package io.tensorfeed.cpu;

import io.tensorfeed.layout.View;
import io.tensorfeed.plan.Arithmetic;
import io.tensorfeed.plan.Plan;
import io.tensorfeed.plan.Taps;
import io.tensorfeed.plan.TensorTask;
import io.tensorfeed.schemas.ByteSlice;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.stream.IntStream;

/**
 * Resamples a vertical strip of one tensor: each source row across, once, into a ring of as many rows as one output
 * row reads, and from there down. Strips are narrow enough to keep the ring small at any ratio.
 */
abstract sealed class Strip permits TwoTapStrip, PillowStrip, FloatStrip {
    private static final int MAX_RING_PIXELS = 1 << 20;
    private static final VarHandle SHORTS =
            MethodHandles.byteArrayViewVarHandle(short[].class, ByteOrder.LITTLE_ENDIAN);
    private static final VarHandle INTS = MethodHandles.byteArrayViewVarHandle(int[].class, ByteOrder.LITTLE_ENDIAN);

    private final PixelReader reader;
    final Plan plan;
    final int channels;

    /** The strip's first output column, and how many it has. */
    final int left;

    final int width;

    private final View view;

    Strip(PixelReader reader, TensorTask task, int left, int width) {
        this.reader = reader;
        this.plan = task.plan();
        this.view = task.view();
        this.channels = plan.values().channels().count();
        this.left = left;
        this.width = width;
    }

    /** Writes every element of the tensor that is not padding. */
    static void render(PixelReader reader, boolean deep, TensorTask task, ByteSlice tensor) {
        int columns = task.plan().across().outputs();
        int most = Math.max(1, MAX_RING_PIXELS / task.plan().down().stride());
        Arithmetic arithmetic = task.plan().arithmetic(deep);
        for (int left = 0; left < columns; left += most) {
            int width = Math.min(most, columns - left);
            Strip strip =
                    switch (arithmetic) {
                        case OPENCV -> new TwoTapStrip(reader, task, left, width);
                        case PILLOW -> new PillowStrip(reader, task, left, width);
                        case FLOAT -> new FloatStrip(reader, task, left, width, deep);
                    };
            strip.renderRows(tensor);
        }
    }

    /** Reads a source row and resamples it into the ring. */
    abstract void across(int row);

    /** Makes the bits of one channel of an output row, from the ring. */
    abstract void down(int y, int channel, int[] elements);

    final int slot(int row) {
        return row % plan.down().stride();
    }

    final PixelRun run(int[] columns) {
        return new PixelRun(reader, view, plan.values().channels(), columns);
    }

    /** For each output column, the index of its first tap among these source columns. */
    final int[] firstTapsAmong(int[] columns) {
        return IntStream.range(left, left + width)
                .map(x -> Arrays.binarySearch(columns, plan.across().first(x)))
                .toArray();
    }

    private void renderRows(ByteSlice tensor) {
        Taps taps = plan.down();
        int[] rowInSlot = new int[taps.stride()];
        Arrays.fill(rowInSlot, -1);
        int[] elements = new int[width];
        for (int y = 0; y < taps.outputs(); y++) {
            for (int row = taps.first(y); row <= taps.last(y); row++) {
                if (rowInSlot[slot(row)] != row) {
                    rowInSlot[slot(row)] = row;
                    across(row);
                }
            }
            for (int channel = 0; channel < channels; channel++) {
                down(y, channel, elements);
                store(elements, tensor.array(), tensor.offset() + plan.indexOf(channel, left, y));
            }
        }
    }

    private void store(int[] elements, byte[] tensor, int start) {
        int size = plan.values().dtype().bytes();
        int step = plan.pixelBytes();
        for (int x = 0; x < elements.length; x++) {
            if (size == 4) {
                INTS.set(tensor, start + x * step, elements[x]);
            } else if (size == 2) {
                SHORTS.set(tensor, start + x * step, (short) elements[x]);
            } else {
                tensor[start + x * step] = (byte) elements[x];
            }
        }
    }
}
