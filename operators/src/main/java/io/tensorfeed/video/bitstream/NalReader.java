package io.tensorfeed.video.bitstream;

import io.tensorfeed.schemas.ByteSlice;

/** Reads a NAL unit's fields, leaving out the bytes that the encoder put in to avoid start codes. */
final class NalReader {
    private final byte[] array;
    private final int end;
    private int next;
    private int zeros;
    private int current;
    private int bitsLeft;
    private long loaded;

    NalReader(ByteSlice unit) {
        array = unit.array();
        next = unit.offset();
        end = unit.offset() + unit.length();
    }

    boolean flag() throws MalformedVideoException {
        if (bitsLeft == 0) {
            load();
        }
        return ((current >> --bitsLeft) & 1) != 0;
    }

    /** An unsigned number of up to 31 bits. */
    int bits(int count) throws MalformedVideoException {
        int value = 0;
        for (int bit = 0; bit < count; bit++) {
            value = (value << 1) | (flag() ? 1 : 0);
        }
        return value;
    }

    void skip(long count) throws MalformedVideoException {
        long left = count;
        while (left > bitsLeft) {
            left -= bitsLeft;
            load();
        }
        bitsLeft -= (int) left;
    }

    /** An unsigned Exp-Golomb number, which the standards call ue(v). */
    long number() throws MalformedVideoException {
        int length = 0;
        while (!flag()) {
            if (++length > 31) {
                throw new MalformedVideoException("a header has a number of more than 32 bits");
            }
        }
        return (1L << length) - 1 + bits(length);
    }

    int number(String name, int most) throws MalformedVideoException {
        long value = number();
        if (value > most) {
            throw new MalformedVideoException(name + " is " + value + ", and may be at most " + most);
        }
        return (int) value;
    }

    long signedNumber() throws MalformedVideoException {
        long code = number();
        return code % 2 == 1 ? (code + 1) / 2 : -code / 2;
    }

    /** Passes over Exp-Golomb numbers, signed or not. */
    void skipNumbers(int count) throws MalformedVideoException {
        for (int skipped = 0; skipped < count; skipped++) {
            number();
        }
    }

    /** Whether more is left than the byte that closes the unit. */
    boolean hasMoreBytes() {
        return next < end - 1;
    }

    /** The bits read so far. */
    long position() {
        return 8 * loaded - bitsLeft;
    }

    boolean isAtEnd() {
        return bitsLeft == 0 && next + (isAtEscape() ? 1 : 0) >= end;
    }

    private boolean isAtEscape() {
        return zeros >= 2 && next < end && array[next] == 3;
    }

    private void load() throws MalformedVideoException {
        if (isAtEscape()) {
            next++;
            zeros = 0;
        }
        if (next >= end) {
            throw new MalformedVideoException("a header is cut short");
        }
        current = array[next++];
        zeros = current == 0 ? zeros + 1 : 0;
        bitsLeft = 8;
        loaded++;
    }
}
