package io.tensorfeed.video.bitstream;

import io.tensorfeed.schemas.ByteSlice;
import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.List;

/** The byte stream format of both standards, in which a start code goes before each NAL unit. */
final class AnnexB {
    /** More than the slices that any level allows in a picture. */
    static final int MOST_UNITS = 8192;

    private static final byte[] START_CODE = {0, 0, 0, 1};

    private AnnexB() {}

    /** The NAL units, without their start codes and the zeros that may follow them. None is empty. */
    static List<ByteSlice> split(ByteSlice data) throws MalformedVideoException {
        byte[] array = data.array();
        int end = data.offset() + data.length();
        int code = nextStartCode(array, data.offset(), end);
        if (code == end || withoutZeros(array, data.offset(), code) != data.offset()) {
            throw new MalformedVideoException("the data does not begin with a start code, so it is not Annex B");
        }
        List<ByteSlice> units = new ArrayList<>();
        for (int count = 0; code < end; count++) {
            if (count == MOST_UNITS) {
                throw new MalformedVideoException("the data has more than " + MOST_UNITS + " NAL units");
            }
            int start = code + 3;
            code = nextStartCode(array, start, end);
            int length = withoutZeros(array, start, code) - start;
            if (length > 0) {
                units.add(ByteSlice.of(array, start, length));
            }
        }
        return units;
    }

    static ByteSlice join(Iterable<ByteSlice> units) {
        ByteArrayOutputStream joined = new ByteArrayOutputStream();
        for (ByteSlice unit : units) {
            joined.writeBytes(START_CODE);
            joined.write(unit.array(), unit.offset(), unit.length());
        }
        return ByteSlice.of(joined.toByteArray());
    }

    /** Whether the data is exactly a row of units that each follow their 4-byte length, as in an MP4 file. */
    static boolean isLengthPrefixed(ByteSlice data) {
        ByteBuffer rest = data.asBuffer().order(ByteOrder.BIG_ENDIAN);
        while (rest.remaining() > Integer.BYTES) {
            int length = rest.getInt();
            if (length < 1 || length > rest.remaining()) {
                return false;
            }
            rest.position(rest.position() + length);
        }
        return !rest.hasRemaining();
    }

    private static int nextStartCode(byte[] array, int from, int end) {
        int last = from + 2;
        while (last < end) {
            if (array[last] == 1 && array[last - 1] == 0 && array[last - 2] == 0) {
                return last - 2;
            }
            // No start code ends within two bytes after one that is not zero.
            last += array[last] == 0 ? 1 : 3;
        }
        return end;
    }

    private static int withoutZeros(byte[] array, int start, int end) {
        int kept = end;
        while (kept > start && array[kept - 1] == 0) {
            kept--;
        }
        return kept;
    }
}
