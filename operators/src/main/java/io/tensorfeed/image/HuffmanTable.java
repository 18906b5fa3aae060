package io.tensorfeed.image;

import io.tensorfeed.schemas.ByteSlice;
import java.nio.ByteBuffer;
import java.util.Arrays;
import javax.imageio.plugins.jpeg.JPEGHuffmanTable;

/** A canonical Huffman code, arranged to decode the code at the start of a "window": the next 16 bits of data. */
public final class HuffmanTable {
    public static final int LONGEST_CODE = 16;

    /** Nearly all of a picture's codes are at most this long. */
    private static final int SHORT_CODE = 8;

    /** Has no codes. */
    static final HuffmanTable EMPTY = new HuffmanTable(new byte[0]);

    private final int[] limits = new int[LONGEST_CODE + 1];
    private final int[] bases = new int[LONGEST_CODE + 1];
    private final byte[] symbols;

    /** What {@link #decode} gives, by a window's first bits; 0 where those are no whole code. */
    private final short[] shortCodes = new short[1 << SHORT_CODE];

    private HuffmanTable(byte[] symbols) {
        this.symbols = symbols;
    }

    /** Reads 16 counts of codes by length, then the symbols. {@code data} may go on after them. */
    static HuffmanTable read(ByteSlice data, boolean dc) throws CorruptImageException {
        int total = 0;
        for (int i = 0; i < Math.min(LONGEST_CODE, data.length()); i++) {
            total += data.array()[data.offset() + i] & 0xff;
        }
        if (total > 256 || LONGEST_CODE + total > data.length()) {
            throw new CorruptImageException("a Huffman table of the JPEG is longer than its segment");
        }
        HuffmanTable table = new HuffmanTable(data.slice(LONGEST_CODE, total).toArray());
        int code = 0;
        int index = 0;
        for (int length = 1; length <= LONGEST_CODE; length++) {
            int count = data.array()[data.offset() + length - 1] & 0xff;
            table.bases[length] = index - code;
            code += count;
            index += count;
            // The code of all ones is reserved: it is what padding looks like.
            if (code >= 1 << length) {
                throw new CorruptImageException("a Huffman table of the JPEG has more codes than can exist");
            }
            table.limits[length] = code << (LONGEST_CODE - length);
            code <<= 1;
        }
        for (int i = 0; dc && i < total; i++) {
            if (table.symbol(i) > 15) {
                throw new CorruptImageException(
                        "a DC Huffman table of the JPEG has the impossible symbol " + table.symbol(i));
            }
        }
        table.listShortCodes();
        return table;
    }

    /** The whole segment that defines a table as the standard suggests it: 0 for luma, 1 for chroma. */
    static ByteSlice standardSegment(boolean dc, int number) {
        JPEGHuffmanTable luma = dc ? JPEGHuffmanTable.StdDCLuminance : JPEGHuffmanTable.StdACLuminance;
        JPEGHuffmanTable chroma = dc ? JPEGHuffmanTable.StdDCChrominance : JPEGHuffmanTable.StdACChrominance;
        JPEGHuffmanTable table = number == 0 ? luma : chroma;
        short[] values = table.getValues();
        ByteBuffer segment = ByteBuffer.allocate(5 + LONGEST_CODE + values.length);
        segment.putShort((short) 0xffc4)
                .putShort((short) (segment.capacity() - 2))
                .put((byte) ((dc ? 0 : 16) + number));
        for (short count : Arrays.copyOf(table.getLengths(), LONGEST_CODE)) {
            segment.put((byte) count);
        }
        for (short value : values) {
            segment.put((byte) value);
        }
        return ByteSlice.of(segment.array());
    }

    /** A window below this starts with a code of at most {@code length} bits. */
    public int limit(int length) {
        return limits[length];
    }

    /** A code of {@code length} bits, plus this, is its symbol's index. */
    public int base(int length) {
        return bases[length];
    }

    public int symbolCount() {
        return symbols.length;
    }

    public int symbol(int index) {
        return symbols[index] & 0xff;
    }

    /** {@code length << 8 | symbol} of the code that the window starts with, or -1 where it starts with none. */
    int decode(int window) {
        int known = shortCodes[window >>> (LONGEST_CODE - SHORT_CODE)];
        if (known != 0) {
            return known;
        }
        for (int length = SHORT_CODE + 1; length <= LONGEST_CODE; length++) {
            if (window < limits[length]) {
                return code(window, length);
            }
        }
        return -1;
    }

    private void listShortCodes() {
        int step = 1 << (LONGEST_CODE - SHORT_CODE);
        for (int length = 1; length <= SHORT_CODE; length++) {
            for (int window = limits[length - 1]; window < limits[length]; window += step) {
                shortCodes[window / step] = (short) code(window, length);
            }
        }
    }

    private int code(int window, int length) {
        return length << 8 | symbol(bases[length] + (window >>> (LONGEST_CODE - length)));
    }
}
