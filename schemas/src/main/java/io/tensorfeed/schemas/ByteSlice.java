package io.tensorfeed.schemas;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A window on an array, which is shared and never copied. Nobody may write to the window while a record holds it; until
 * somebody does, any thread may read it. A window that does not fit its array or slice throws {@link
 * IndexOutOfBoundsException}.
 */
public final class ByteSlice {
    private final byte[] array;
    private final int offset;
    private final int length;

    private ByteSlice(byte[] array, int offset, int length) {
        Objects.checkFromIndexSize(offset, length, array.length);
        this.array = array;
        this.offset = offset;
        this.length = length;
    }

    public static ByteSlice of(byte[] array) {
        return new ByteSlice(array, 0, array.length);
    }

    public static ByteSlice of(byte[] array, int offset, int length) {
        return new ByteSlice(array, offset, length);
    }

    /** The whole backing array, of which only the window is this slice's. */
    public byte[] array() {
        return array;
    }

    public int offset() {
        return offset;
    }

    public int length() {
        return length;
    }

    /** A part of this window; {@code from} counts from the window's start. */
    public ByteSlice slice(int from, int count) {
        Objects.checkFromIndexSize(from, count, length);
        return new ByteSlice(array, offset + from, count);
    }

    /** A read-only, little-endian view. */
    public ByteBuffer asBuffer() {
        return ByteBuffer.wrap(array, offset, length).slice().asReadOnlyBuffer().order(ByteOrder.LITTLE_ENDIAN);
    }

    /** A copy of the window. */
    public byte[] toArray() {
        return Arrays.copyOfRange(array, offset, offset + length);
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof ByteSlice that
                && Arrays.equals(array, offset, offset + length, that.array, that.offset, that.offset + that.length);
    }

    @Override
    public int hashCode() {
        return asBuffer().hashCode();
    }

    @Override
    public String toString() {
        return length + " bytes";
    }
}
