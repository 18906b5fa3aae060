package io.tensorfeed.image;

import io.tensorfeed.schemas.ByteSlice;
import java.io.ByteArrayOutputStream;
import java.util.Arrays;

/**
 * A scan's coded bits, with the zero that follows each 0xFF and the restart markers taken out.
 *
 * @param bytes the bits, followed by at least {@link #PADDING} zeros
 */
@SuppressWarnings("ArrayRecordComponent") // Only read, and never compared.
public record ScanBits(byte[] bytes, int[] ends) {
    /** Zeros after the last bit, so that a reader may load whole words. */
    public static final int PADDING = 16;

    public static ScanBits of(JpegScan scan) throws CorruptImageException {
        return of(scan, new byte[scan.data().length() + PADDING]);
    }

    /** Writes the bits into {@code bytes}, which has room for the scan's data and {@link #PADDING}. */
    public static ScanBits of(JpegScan scan, byte[] bytes) throws CorruptImageException {
        byte[] source = scan.data().array();
        int end = scan.data().offset() + scan.data().length();
        int intervals = scan.intervals();
        int[] ends = new int[mostIntervals(scan)];
        int length = 0;
        int markers = 0;
        int at = scan.data().offset();
        while (at < end) {
            int prefix = Markers.nextPrefix(source, at, end);
            System.arraycopy(source, at, bytes, length, prefix - at);
            length += prefix - at;
            at = prefix + 1;
            // The scan's data never ends in 0xFF, and a 0xFF before another is only fill.
            if (at < end && source[at] != -1) {
                int marker = source[at++] & 0xff;
                if (marker == 0) {
                    bytes[length++] = -1;
                } else if (marker != Markers.FIRST_RESTART + markers % 8) {
                    throw scan.damaged("restart marker " + markers + " is out of order");
                } else {
                    ends[markers++] = length;
                }
            }
        }
        if (markers != intervals - 1) {
            throw scan.damaged("it has " + markers + " restart markers for " + intervals + " intervals");
        }
        Arrays.fill(bytes, length, length + PADDING, (byte) 0);
        ends[intervals - 1] = length;
        for (int interval = 0; interval < intervals; interval++) {
            if (ends[interval] == (interval == 0 ? 0 : ends[interval - 1])) {
                throw scan.damaged("interval " + interval + " of " + intervals + " is empty");
            }
        }
        return new ScanBits(bytes, ends);
    }

    /** A marker takes two bytes, so this bounds what a small file can make us allocate. */
    public static int mostIntervals(JpegScan scan) {
        return Math.min(scan.intervals(), scan.data().length() / 2 + 1);
    }

    /** The scan's data as an encoder would write it if each interval stopped at these indexes of the bytes. */
    ByteSlice upTo(int[] stops) {
        ByteArrayOutputStream out = new ByteArrayOutputStream(length());
        for (int interval = 0; interval < ends.length; interval++) {
            if (interval > 0) {
                out.write(0xff);
                out.write(Markers.FIRST_RESTART + (interval - 1) % 8);
            }
            for (int at = interval == 0 ? 0 : ends[interval - 1]; at < stops[interval]; ) {
                int next = Math.min(stops[interval], Markers.nextPrefix(bytes, at, stops[interval]) + 1);
                out.write(bytes, at, next - at);
                if (bytes[next - 1] == -1) {
                    out.write(0);
                }
                at = next;
            }
        }
        return ByteSlice.of(out.toByteArray());
    }

    public int intervals() {
        return ends.length;
    }

    /** The index of the byte after an interval. No interval is empty. */
    public int end(int interval) {
        return ends[interval];
    }

    public int length() {
        return ends[ends.length - 1];
    }
}
