package io.tensorfeed.inspect.sampling;

import io.tensorfeed.layout.Component;
import io.tensorfeed.layout.Family;
import io.tensorfeed.layout.Packing;
import io.tensorfeed.layout.Sampling;

/**
 * Samples of one colour at equal steps along a row. Of a packing that shares bytes between samples it takes the one
 * byte of each group that holds a sample's high bits.
 *
 * @param offset the first sample's byte in the row
 * @param step bytes from a sample to the next
 * @param size bytes of a sample: 1 or 2
 * @param shift unused low bits
 */
public record RowSamples(int offset, int step, int size, int shift, int mask, boolean bigEndian) {
    public static RowSamples ofBytes(int offset, int step) {
        return new RowSamples(offset, step, 1, 0, 0xff, false);
    }

    public static RowSamples of(Sampling sampling, Component component) {
        int step = component.step();
        int sites = sampling.family() == Family.BAYER ? 2 : 1;
        int bits = sampling.bits();
        return switch (sampling.packing()) {
            case BYTE, RGB_565 -> ofBytes(component.offset(), sites * step);
            case LOW_BITS, HIGH_BITS, BIG_ENDIAN_WORD ->
                new RowSamples(
                        component.offset(),
                        sites * step,
                        2,
                        sampling.packing() == Packing.HIGH_BITS ? Short.SIZE - bits : 0,
                        (1 << bits) - 1,
                        sampling.packing() == Packing.BIG_ENDIAN_WORD);
            case BIT_STREAM -> bits == 10 ? ofBytes(4, 5) : ofBytes(2, 3);
            case PACKED_12, MIPI_10, MIPI_12 -> ofBytes(0, step);
        };
    }

    /** How many samples a row of this many bytes has. */
    public int count(int rowBytes) {
        return Math.floorDiv(rowBytes - offset - size, step) + 1;
    }

    /** Sample {@code index} of the row that starts at {@code row}. */
    public int read(byte[] data, int row, int index) {
        int at = row + offset + index * step;
        if (size == 1) {
            return data[at] & 0xff;
        }
        int low = bigEndian ? 1 : 0;
        return ((data[at + low] & 0xff) | (data[at + 1 - low] & 0xff) << 8) >> shift & mask;
    }

    /** The sum of the differences between two rows over {@code count} samples. */
    public int difference(byte[] data, int row, int otherRow, int first, int count) {
        int sum = 0;
        for (int index = first; index < first + count; index++) {
            sum += Math.abs(read(data, row, index) - read(data, otherRow, index));
        }
        return sum;
    }
}
