package io.tensorfeed.image;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;

/** Finds the 0xFF bytes in a JPEG's coded data. Each begins a marker, unless a zero follows: then it is data. */
final class Markers {
    static final int FIRST_RESTART = 0xd0;

    private static final VarHandle LONGS = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);
    private static final long LOW_BITS = 0x0101010101010101L;
    private static final long SEVEN_BITS = 0x7f * LOW_BITS;

    private Markers() {}

    static boolean isRestart(int marker) {
        return (marker & 0xf8) == FIRST_RESTART;
    }

    /** As {@link #nextPrefix}, but it passes most of those that are data, which spares the processor a wrong guess at each. */
    static int nextCandidate(byte[] bytes, int from, int end) {
        int at = from;
        for (; at + 4 * Long.BYTES < end; at += 4 * Long.BYTES) {
            long found = markersIn(bytes, at)
                    | markersIn(bytes, at + Long.BYTES)
                    | markersIn(bytes, at + 2 * Long.BYTES)
                    | markersIn(bytes, at + 3 * Long.BYTES);
            if ((found & ~SEVEN_BITS) != 0) {
                break;
            }
        }
        return nextPrefix(bytes, at, end);
    }

    /** Of eight bytes, the top bit of each that is 0xFF and has no zero after it. The other bits mean nothing. */
    private static long markersIn(byte[] bytes, int at) {
        long word = (long) LONGS.get(bytes, at);
        long following = (long) LONGS.get(bytes, at + 1);
        long full = ((word & SEVEN_BITS) + LOW_BITS) & word;
        long notZero = ((following & SEVEN_BITS) + SEVEN_BITS) | following;
        return full & notZero;
    }

    /** The index of the first 0xFF from {@code from} on, or {@code end}. It looks at eight bytes at a time. */
    static int nextPrefix(byte[] bytes, int from, int end) {
        int at = from;
        for (; at + Long.BYTES <= end; at += Long.BYTES) {
            long word = (long) LONGS.get(bytes, at);
            long found = (~word - LOW_BITS) & word & (LOW_BITS << 7);
            if (found != 0) {
                return at + (Long.numberOfTrailingZeros(found) >>> 3);
            }
        }
        while (at < end && bytes[at] != -1) {
            at++;
        }
        return at;
    }
}
