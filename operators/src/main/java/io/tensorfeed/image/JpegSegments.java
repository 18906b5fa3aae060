package io.tensorfeed.image;

import io.tensorfeed.schemas.ByteSlice;
import java.util.HexFormat;

/** Steps through the marker segments of a JPEG, never reading outside the data. */
final class JpegSegments {
    static final int START = 0xd8;
    static final int END = 0xd9;

    /** Coded data may end in a zero or two. More before the data's end are a buffer's padding, though they would decode. */
    private static final int MOST_FINAL_ZEROS = 2;

    private final ByteSlice data;
    private final byte[] bytes;
    private final int end;
    private int start;
    private int next;
    private int stray;

    JpegSegments(ByteSlice data) {
        this.data = data;
        this.bytes = data.array();
        this.end = data.offset() + data.length();
        this.next = data.offset();
    }

    /** Moves to the start-of-image marker, with which the data must begin. */
    void open() throws CorruptImageException {
        if (data.length() < 2 || bytes[next] != -1 || (bytes[next + 1] & 0xff) != START) {
            String found = HexFormat.ofDelimiter(" ")
                    .withUpperCase()
                    .formatHex(bytes, next, next + Math.min(4, data.length()));
            throw new CorruptImageException("the " + data.length() + " bytes of data are not a JPEG: they start with ["
                    + found + "], not FF D8; check the format");
        }
        start = next;
        next += 2;
    }

    /** Moves to the next segment, past any stray bytes as libjpeg does, and returns its marker. */
    int advance() throws CorruptImageException {
        start = findMarker(Integer.MAX_VALUE);
        if (start == end) {
            throw truncated();
        }
        stray += withoutFill(next, start) - next;
        int marker = bytes[start + 1] & 0xff;
        next = start + 2;
        if (marker != START && marker != END) {
            int length = next + 2 <= end ? (bytes[next] & 0xff) << 8 | (bytes[next + 1] & 0xff) : Integer.MAX_VALUE;
            if (length > end - next) {
                throw truncated();
            }
            if (length < 2) {
                throw new CorruptImageException(
                        "the JPEG's segment at byte " + (start - data.offset()) + " has a length of " + length);
            }
            next += length;
        }
        return marker;
    }

    /** The current segment, with its marker and length. */
    ByteSlice whole() {
        return ByteSlice.of(bytes, start, next - start);
    }

    ByteSlice body() {
        return ByteSlice.of(bytes, start + 4, next - start - 4);
    }

    /** Moves past the coded data that follows a scan's header, with up to this many restart markers, and returns it. */
    ByteSlice codedData(int restarts) {
        int from = next;
        next = findMarker(restarts);
        int to = next;
        if (isExhausted()) {
            while (to > from && bytes[to - 1] == 0) {
                to--;
            }
            to = Math.min(end, to + MOST_FINAL_ZEROS);
        } else if (Markers.isRestart(bytes[next + 1] & 0xff)) {
            // Some encoders also put a marker after the last interval.
            next += 2;
        }
        return ByteSlice.of(bytes, from, withoutFill(from, to) - from);
    }

    boolean isExhausted() {
        return next == end;
    }

    /** How many bytes so far have been in no segment and no scan. */
    int strayBytes() {
        return stray;
    }

    /** Any marker may have 0xFF bytes before it. */
    private int withoutFill(int from, int to) {
        while (to > from && bytes[to - 1] == -1) {
            to--;
        }
        return to;
    }

    /** The index of the next marker after this many restart markers, or of any other before; or else the end. */
    private int findMarker(int restarts) {
        for (int at = Markers.nextCandidate(bytes, next, end);
                at + 1 < end;
                at = Markers.nextCandidate(bytes, at + 1, end)) {
            int marker = bytes[at + 1] & 0xff;
            if (Markers.isRestart(marker) ? restarts-- == 0 : marker != 0 && marker != 0xff) {
                return at;
            }
        }
        return end;
    }

    private CorruptImageException truncated() {
        return new CorruptImageException("the JPEG is truncated: its " + data.length()
                + " bytes stop before the end marker; send the whole image");
    }
}
