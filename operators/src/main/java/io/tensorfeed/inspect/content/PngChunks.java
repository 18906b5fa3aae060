package io.tensorfeed.inspect.content;

import io.tensorfeed.schemas.ByteSlice;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;

/** Finds the pixels in a PNG whose chunks validation has proved whole. */
final class PngChunks {
    private static final int PIXELS = 0x49444154;
    private static final int PALETTE = 0x504c5445;
    private static final int END = 0x49454e44;
    private static final int OVERHEAD = 12;

    private PngChunks() {}

    /** The contents of the chunks that hold the compressed rows. */
    static List<ByteSlice> pixels(ByteSlice file) {
        return named(file, PIXELS);
    }

    static List<ByteSlice> palette(ByteSlice file) {
        return named(file, PALETTE);
    }

    private static List<ByteSlice> named(ByteSlice file, int name) {
        ByteBuffer bytes =
                ByteBuffer.wrap(file.array(), file.offset(), file.length()).slice();
        List<ByteSlice> chunks = new ArrayList<>();
        for (int at = Long.BYTES; bytes.getInt(at + 4) != END; at += OVERHEAD + bytes.getInt(at)) {
            if (bytes.getInt(at + 4) == name) {
                chunks.add(file.slice(at + 8, bytes.getInt(at)));
            }
        }
        return chunks;
    }
}
