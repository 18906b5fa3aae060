package io.tensorfeed.engine;

import io.tensorfeed.plan.Plan;
import io.tensorfeed.plan.Span;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.Iterator;
import java.util.List;

/**
 * Hands out tensors' arrays with their padding already written, so that an engine writes only the picture. An array
 * that is given back is used again for the same plan, which saves both clearing and padding it. A tensor is at
 * the end of its array, after the headroom that was asked for. For one thread.
 */
public final class TensorArrays {
    private static final long MAX_SPARE_BYTES = 64 << 20;
    private static final int MAX_SPARES = 256;

    private static final class Spare {
        final Plan plan;
        final byte[] array;

        Spare(Plan plan, byte[] array) {
            this.plan = plan;
            this.array = array;
        }
    }

    /** The newest first: it is the likeliest to be in the processor's cache. */
    private final Deque<Spare> spares = new ArrayDeque<>();

    private long spareBytes;

    /** An array for each of the work's tasks. */
    public List<byte[]> take(Work work) {
        List<byte[]> arrays = new ArrayList<>(work.tasks().size());
        for (int task = 0; task < work.tasks().size(); task++) {
            arrays.add(take(
                    work.tasks().get(task).plan(),
                    work.headroom().isEmpty() ? 0 : work.headroom().get(task)));
        }
        return arrays;
    }

    /** Where the tensor starts in its array. */
    public static int start(Plan plan, byte[] array) {
        return array.length - plan.tensorBytes();
    }

    public byte[] take(Plan plan, int headroom) {
        int length = Math.addExact(headroom, plan.tensorBytes());
        for (Iterator<Spare> candidates = spares.iterator(); candidates.hasNext(); ) {
            Spare spare = candidates.next();
            if (spare.plan.equals(plan) && spare.array.length == length) {
                candidates.remove();
                spareBytes -= weight(spare);
                return spare.array;
            }
        }
        byte[] array = new byte[length];
        pad(plan, array);
        return array;
    }

    /** Nobody may read or write the array after this. */
    public void giveBack(Plan plan, byte[] array) {
        spares.addFirst(new Spare(plan, array));
        spareBytes += weight(spares.getFirst());
        while (spareBytes > MAX_SPARE_BYTES || spares.size() > MAX_SPARES) {
            spareBytes -= weight(spares.removeLast());
        }
    }

    private static long weight(Spare spare) {
        return spare.array.length + spare.plan.heapBytes();
    }

    private static void pad(Plan plan, byte[] array) {
        Span x = plan.geometry().across();
        Span y = plan.geometry().down();
        if (x.kept() == x.total() && y.kept() == y.total()) {
            return;
        }
        int before = x.before() * plan.pixelBytes();
        int after = x.after() * plan.pixelBytes();
        for (int plane = 0; plane < plan.planes(); plane++) {
            byte[] padding = paddingRow(plan, plane);
            for (int row = -y.before(); row < y.kept() + y.after(); row++) {
                int start = start(plan, array) + plan.indexOf(plane, -x.before(), row);
                if (row < 0 || row >= y.kept()) {
                    System.arraycopy(padding, 0, array, start, padding.length);
                } else {
                    System.arraycopy(padding, 0, array, start, before);
                    System.arraycopy(padding, 0, array, start + padding.length - after, after);
                }
            }
        }
    }

    private static byte[] paddingRow(Plan plan, int plane) {
        int elementBytes = plan.values().dtype().bytes();
        byte[] row = new byte[plan.geometry().across().total() * plan.pixelBytes()];
        for (int at = 0; at < plan.pixelBytes(); at++) {
            int channel = plane + at / elementBytes;
            int bits = plan.table().lookUp(channel, plan.values().padValue().get(channel));
            row[at] = (byte) (bits >>> (8 * (at % elementBytes)));
        }
        for (int filled = plan.pixelBytes(); filled < row.length; filled *= 2) {
            System.arraycopy(row, 0, row, filled, Math.min(filled, row.length - filled));
        }
        return row;
    }
}
