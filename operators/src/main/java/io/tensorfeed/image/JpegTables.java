package io.tensorfeed.image;

import io.tensorfeed.schemas.ByteSlice;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The tables that a JPEG has defined so far. */
final class JpegTables {
    private static final int SLOTS = 4;

    private final boolean[] quantisation = new boolean[SLOTS];
    private final @Nullable HuffmanTable[] huffman = new HuffmanTable[2 * SLOTS];

    void defineQuantisation(ByteSlice body) throws CorruptImageException {
        int at = 0;
        while (at < body.length()) {
            int kind = body.array()[body.offset() + at] & 0xff;
            at += kind < 16 ? 65 : 129;
            if (kind >> 4 > 1 || (kind & 15) >= SLOTS || at > body.length()) {
                throw new CorruptImageException("a quantisation table of the JPEG is malformed");
            }
            quantisation[kind & 15] = true;
        }
    }

    void defineHuffman(ByteSlice body) throws CorruptImageException {
        int at = 0;
        while (at < body.length()) {
            int kind = body.array()[body.offset() + at++] & 0xff;
            if (kind >> 4 > 1 || (kind & 15) >= SLOTS) {
                throw new CorruptImageException("a Huffman table of the JPEG has the impossible number " + kind);
            }
            HuffmanTable table = HuffmanTable.read(body.slice(at, body.length() - at), kind < 16);
            huffman[(kind >> 4) * SLOTS + (kind & 15)] = table;
            at += HuffmanTable.LONGEST_CODE + table.symbolCount();
        }
    }

    void requireQuantisation(int number) throws CorruptImageException {
        if (number >= SLOTS || !quantisation[number]) {
            throw new CorruptImageException("the JPEG uses quantisation table " + number + ", which it does not have");
        }
    }

    /** Webcams leave their tables out. A missing one is the standard's, whose segment is then added to the file. */
    HuffmanTable huffman(boolean dc, int number, List<ByteSlice> file) throws CorruptImageException {
        int slot = (dc ? 0 : SLOTS) + number;
        if (number < 2 && huffman[slot] == null) {
            ByteSlice segment = HuffmanTable.standardSegment(dc, number);
            defineHuffman(segment.slice(4, segment.length() - 4));
            file.add(segment);
        }
        HuffmanTable table = number < SLOTS ? huffman[slot] : null;
        if (table == null) {
            throw new CorruptImageException("the JPEG uses Huffman table " + number + ", which it does not have");
        }
        return table;
    }
}
