package io.tensorfeed.cuda.schedule;

import io.tensorfeed.layout.PlaneShape;
import io.tensorfeed.layout.Raster;
import io.tensorfeed.layout.RawFrame;
import io.tensorfeed.plan.TensorTask;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;

/**
 * Packs the bytes of a raw frame that are read, and nothing else, and cuts them into chunks. Planes are interleaved
 * from the top down, so that a band of rows is one contiguous upload. A chunk's halo is not sent twice: the rows above
 * it are on the device already. Immutable.
 */
final class Staging {
    private static final int ROW_ALIGNMENT = 16;

    /** {@code length} bytes from byte {@code from} of a plane's row go to {@code to} among the staged bytes. */
    private record Copy(int plane, int row, int from, int length, long to) {}

    private final Raster raster;
    private final Footprint footprint;
    private final List<Copy> copies = new ArrayList<>();

    /** Where each chunk starts among the copies, and where the last ends. */
    private final List<Integer> chunkStarts = new ArrayList<>(List.of(0));

    private final int[] chunkOfRow;
    private final long bytes;

    Staging(Raster raster, List<TensorTask> tasks, int chunkBytes) {
        this.raster = raster;
        footprint = new Footprint(raster, tasks);
        int[] copiesUpTo = new int[raster.height()];
        long end = 0;
        for (int y = 0; y < raster.height(); y++) {
            end = addCopies(y, end);
            copiesUpTo[y] = copies.size();
        }
        bytes = end;

        // Chunks of equal size, since a small last one would waste a round of calls.
        long evenBytes = bytes / Math.max(1, Math.round((double) bytes / chunkBytes));
        chunkOfRow = new int[raster.height()];
        for (int y = 0; y < raster.height(); y++) {
            int chunk = chunkStarts.size() - 1;
            chunkOfRow[y] = chunk;
            if (copiesUpTo[y] < copies.size() && copies.get(copiesUpTo[y]).to - start(chunk) >= evenBytes) {
                chunkStarts.add(copiesUpTo[y]);
            }
        }
        chunkStarts.add(copies.size());
    }

    long bytes() {
        return bytes;
    }

    long heapBytes() {
        return 48L * copies.size() + 12L * raster.height();
    }

    int chunks() {
        return chunkStarts.size() - 1;
    }

    /** Where a chunk starts among the staged bytes; for {@link #chunks}, where they end. */
    long start(int chunk) {
        int copy = chunkStarts.get(chunk);
        return copy == copies.size() ? bytes : copies.get(copy).to;
    }

    /** The chunk after which the pixels of a stored row can be made. */
    int chunkCompleting(int row) {
        return chunkOfRow[footprint.lastRowRead(row)];
    }

    /** For each row of the plane, where its first byte would be among the staged bytes. */
    int[] rowTable(int plane) {
        int[] table = new int[raster.rows(plane)];
        for (Copy copy : copies) {
            if (copy.plane == plane) {
                table[copy.row] = (int) (copy.to - copy.from);
            }
        }
        return table;
    }

    /** Copies one of a chunk's equal pieces to the staged bytes, which start at {@code base} of the target. */
    void copy(int chunk, int piece, int pieces, RawFrame frame, ByteBuffer target, int base) {
        List<Copy> rows = copies.subList(chunkStarts.get(chunk), chunkStarts.get(chunk + 1));
        for (Copy copy : rows.subList(rows.size() * piece / pieces, rows.size() * (piece + 1) / pieces)) {
            target.put(
                    base + (int) copy.to, frame.array(), frame.rowStart(copy.plane, copy.row) + copy.from, copy.length);
        }
    }

    /** Adds what is read of each plane's row that starts at frame row {@code y}, and returns the new end. */
    private long addCopies(int y, long end) {
        for (int plane = 0; plane < raster.planeCount(); plane++) {
            PlaneShape shape = raster.sampling().planes().get(plane);
            int rowsServed = 1 << shape.shiftY();
            int last = footprint.last(y, y + rowsServed);
            if (y % rowsServed == 0 && last >= 0) {
                int from = shape.groupStart(footprint.first(y, y + rowsServed));
                int length = shape.rowBytes(last + 1) - from;
                copies.add(new Copy(plane, y >> shape.shiftY(), from, length, end));
                end += Schedule.align(length, ROW_ALIGNMENT);
            }
        }
        return end;
    }
}
