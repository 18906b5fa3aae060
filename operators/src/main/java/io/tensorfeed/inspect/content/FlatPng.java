package io.tensorfeed.inspect.content;

import io.tensorfeed.layout.ImageFrame;
import io.tensorfeed.schemas.ByteSlice;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.zip.DataFormatException;
import java.util.zip.Inflater;

/**
 * Whether a PNG is exactly one colour. Only a file that is small enough to be is inflated, and only as far as its first
 * row that differs.
 */
final class FlatPng {
    private static final int DEPTH = 24;
    private static final int COLOR_TYPE = 25;
    private static final int INTERLACE = 28;

    /** Deflate shrinks a flat image by more than this at its fastest level, apart from a few bytes for each row. */
    private static final int LEAST_RATIO = 100;

    private static final int ROW_OVERHEAD = 8;

    private FlatPng() {}

    static boolean isFlat(ImageFrame frame) {
        ByteSlice file = frame.entry();
        int depth = file.array()[file.offset() + DEPTH];
        if ((depth != 8 && depth != 16) || file.array()[file.offset() + INTERLACE] != 0) {
            return false;
        }
        int samples =
                switch (file.array()[file.offset() + COLOR_TYPE]) {
                    case 2 -> 3;
                    case 4 -> 2;
                    case 6 -> 4;
                    default -> 1;
                };
        int pixelBytes = samples * depth / 8;
        int rowBytes = pixelBytes * frame.file().width();
        int rows = frame.file().height();
        List<ByteSlice> chunks = PngChunks.pixels(file);
        long coded = chunks.stream().mapToLong(ByteSlice::length).sum();
        return coded <= 128 + (long) rows * (rowBytes / LEAST_RATIO + ROW_OVERHEAD)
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
                    // No filter has anything to take from the first pixel.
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
