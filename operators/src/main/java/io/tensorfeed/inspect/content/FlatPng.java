package io.tensorfeed.inspect.content;

import io.tensorfeed.image.PngFile;
import io.tensorfeed.schemas.ByteSlice;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.zip.DataFormatException;
import java.util.zip.Inflater;

/**
 * Whether a PNG is exactly one colour. A flat image compresses very well, so only very small files are inflated, and
 * only as far as the first row that differs.
 */
final class FlatPng {
    /** Deflate shrinks a flat image by more than this at its fastest level, apart from a few bytes for each row. */
    private static final int LEAST_RATIO = 100;

    private static final int ROW_OVERHEAD = 8;

    private FlatPng() {}

    static boolean isFlat(PngFile png) {
        int pixelBytes = png.storedPixelBytes();
        int rowBytes = pixelBytes * png.width();
        int rows = png.height();
        List<ByteSlice> chunks = png.pixelChunks();
        long coded = chunks.stream().mapToLong(ByteSlice::length).sum();
        return pixelBytes > 0
                && coded <= 128 + (long) rows * (rowBytes / LEAST_RATIO + ROW_OVERHEAD)
                && hasFlatRows(chunks.iterator(), rows, rowBytes, pixelBytes);
    }

    private static boolean hasFlatRows(Iterator<ByteSlice> chunks, int rows, int rowBytes, int pixelBytes) {
        Inflater inflater = new Inflater();
        try {
            byte[] row = new byte[1 + rowBytes];
            byte[] colour = new byte[pixelBytes];
            for (int y = 0; y < rows; y++) {
                if (!fill(row, inflater, chunks)) {
                    return false;
                }
                if (y == 0) {
                    // Every PNG filter stores the first pixel of the first row unchanged.
                    System.arraycopy(row, 1, colour, 0, pixelBytes);
                }
                if (!isFlatRow(row, colour, y == 0)) {
                    return false;
                }
            }
            return true;
        } catch (DataFormatException e) {
            // The decoder will reject it.
            return false;
        } finally {
            inflater.end();
        }
    }

    private static boolean fill(byte[] row, Inflater inflater, Iterator<ByteSlice> chunks) throws DataFormatException {
        for (int filled = 0; filled < row.length; ) {
            int count = inflater.inflate(row, filled, row.length - filled);
            filled += count;
            if (count == 0) {
                if (!inflater.needsInput() || !chunks.hasNext()) {
                    return false;
                }
                ByteSlice chunk = chunks.next();
                inflater.setInput(chunk.array(), chunk.offset(), chunk.length());
            }
        }
        return true;
    }

    /** Whether the row is what its filter makes of that colour: from the second pixel on, that repeats. */
    private static boolean isFlatRow(byte[] row, byte[] colour, boolean top) {
        int size = colour.length;
        for (int at = 0; at < Math.min(2 * size, row.length - 1); at++) {
            int level = colour[at % size] & 0xff;
            int left = at < size ? 0 : level;
            int above = top ? 0 : level;
            int predicted =
                    switch (row[0]) {
                        case 1 -> left;
                        case 2 -> above;
                        case 3 -> (left + above) / 2;
                        case 4 -> Math.max(left, above);
                        default -> 0;
                    };
            if (row[1 + at] != (byte) (level - predicted)) {
                return false;
            }
        }
        return row.length <= 1 + 2 * size
                || Arrays.equals(row, 1 + size, row.length - size, row, 1 + 2 * size, row.length);
    }
}
