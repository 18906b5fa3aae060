package io.tensorfeed.output;

import io.tensorfeed.plan.Plan;
import io.tensorfeed.plan.Span;
import io.tensorfeed.schemas.ByteSlice;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Iterator;
import org.jspecify.annotations.Nullable;

/**
 * Hands out tensors' buffers with their padding already written, so that an engine writes only the picture. A buffer is
 * the end of an array that starts with the publisher's header, so a record can be sent without copying its tensor. For
 * one thread.
 */
public final class TensorBuffers {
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

    private final boolean recycling;
    private long spareBytes;

    private TensorBuffers(boolean recycling) {
        this.recycling = recycling;
    }

    /** Every claim gets a new array, which is its receiver's for good. */
    public static TensorBuffers fresh() {
        return new TensorBuffers(false);
    }

    /** A released array is used again for the same plan, which saves both clearing and padding it. */
    public static TensorBuffers recycled() {
        return new TensorBuffers(true);
    }

    public Claim claim(Plan plan) {
        return claim(plan, new byte[0]);
    }

    public Claim claim(Plan plan, byte[] header) {
        return new Claim(plan, header);
    }

    /** One tensor's buffer. It takes an array only when first asked, so frames that wait for the GPU hold none. */
    public final class Claim {
        private final Plan plan;
        private final byte[] header;
        private @Nullable ByteSlice buffer;

        private Claim(Plan plan, byte[] header) {
            this.plan = plan;
            this.header = header;
        }

        public ByteSlice buffer() {
            if (buffer == null) {
                byte[] array = take(plan, header.length);
                System.arraycopy(header, 0, array, 0, header.length);
                buffer = ByteSlice.of(array, header.length, plan.tensorBytes());
            }
            return buffer;
        }

        /** Where arrays are recycled, nobody may read or write this one from now on. */
        public void release() {
            if (recycling && buffer != null) {
                giveBack(plan, buffer.array());
            }
            buffer = null;
        }
    }

    private byte[] take(Plan plan, int headroom) {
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

    private void giveBack(Plan plan, byte[] array) {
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
                int start = array.length - plan.tensorBytes() + plan.indexOf(plane, -x.before(), row);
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
            int bits = plan.table().padding(channel);
            row[at] = (byte) (bits >>> (8 * (at % elementBytes)));
        }
        for (int filled = plan.pixelBytes(); filled < row.length; filled *= 2) {
            System.arraycopy(row, 0, row, filled, Math.min(filled, row.length - filled));
        }
        return row;
    }
}
