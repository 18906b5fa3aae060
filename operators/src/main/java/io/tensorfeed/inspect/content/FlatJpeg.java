package io.tensorfeed.inspect.content;

import io.tensorfeed.image.HuffmanTable;
import io.tensorfeed.image.JpegFile;
import io.tensorfeed.image.JpegScan;
import java.util.Arrays;

/**
 * Whether a sequential JPEG is exactly one colour, without decoding it. After the first unit, every block of such a
 * file is coded as "the same level, and nothing else", so its bytes repeat. A picture fails in its first few codes.
 */
final class FlatJpeg {
    /** Any 8 identical units end on a byte boundary, so the 16 after the first hold a whole repeat of the bytes. */
    private static final int UNITS_READ = 17;

    private static final int MARKER_BYTES = 2;

    private final JpegScan scan;
    private final byte[] data;
    private final int start;
    private final int end;

    /** The byte that the next bit is in, and how many of its bits are read. */
    private int at;

    private int used;

    private FlatJpeg(JpegScan scan) {
        this.scan = scan;
        data = scan.data().array();
        start = scan.data().offset();
        end = start + scan.data().length();
        at = start;
    }

    static boolean isFlat(JpegFile jpeg) {
        return !jpeg.progressive() && jpeg.scans().stream().allMatch(scan -> new FlatJpeg(scan).isFlat());
    }

    private boolean isFlat() {
        if (!readUnit(true)) {
            return false;
        }
        int units = Math.min(scan.units(), scan.restartInterval());
        long second = position();
        int read = Math.min(units, UNITS_READ);
        for (int unit = 1; unit < read; unit++) {
            if (!readUnit(false)) {
                return false;
            }
        }
        int unitBits = (int) ((position() - second) / Math.max(1, read - 1));
        long last = second + (units - 1L) * unitBits;
        if (last > 8L * end) {
            return false;
        }
        int from = (int) ((second + 7) / 8);
        if (units > read && !isRepeated(from, from + unitBits, (int) (last / 8) - from - unitBits)) {
            return false;
        }
        // Each restart interval starts the levels afresh, and so is a copy of the first.
        int length = (int) ((last + 7) / 8) - start;
        long next = start;
        for (int unit = units; unit < scan.units(); unit += units) {
            next += length + MARKER_BYTES;
            int count = Math.min(units, scan.units() - unit);
            int bytes = (int) ((second + (count - 1L) * unitBits) / 8) - start;
            if (next + bytes > end || !isRepeated(start, (int) next, bytes)) {
                return false;
            }
        }
        return true;
    }

    private boolean isRepeated(int first, int again, int length) {
        return Arrays.equals(data, first, first + length, data, again, again + length);
    }

    /** False at the first code that a flat image would not have. Only a component's first block may set a level. */
    private boolean readUnit(boolean first) {
        int component = -1;
        for (JpegScan.Block block : scan.blocks()) {
            int levelBits = symbol(block.dc());
            if (levelBits < 0 || (levelBits > 0 && !(first && block.component() != component))) {
                return false;
            }
            for (int bit = 0; bit < levelBits; bit++) {
                bit();
            }
            if (symbol(block.ac()) != 0) {
                return false;
            }
            component = block.component();
        }
        return true;
    }

    /** The next symbol, or -1 where there is none. */
    private int symbol(HuffmanTable table) {
        int code = 0;
        for (int length = 1; length <= HuffmanTable.LONGEST_CODE && at < end; length++) {
            code = code << 1 | bit();
            if (code << (HuffmanTable.LONGEST_CODE - length) < table.limit(length)) {
                return table.symbol(table.base(length) + code);
            }
        }
        return -1;
    }

    private int bit() {
        if (at >= end) {
            return 1;
        }
        int bit = data[at] >> (7 - used) & 1;
        if (++used == Byte.SIZE) {
            // A byte of ones is followed by a stuffed zero.
            at += data[at] == -1 ? 2 : 1;
            used = 0;
        }
        return bit;
    }

    private long position() {
        return 8L * at + used;
    }
}
