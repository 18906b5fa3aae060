package io.tensorfeed.cpu;

import io.tensorfeed.plan.Taps;
import io.tensorfeed.plan.TensorTask;
import java.util.Arrays;

/**
 * Pillow's integer arithmetic. Only a sum of whole arrays becomes vector instructions, so the pass across works on
 * columns: it resamples a band of source rows at once, and hands them out one by one.
 */
final class PillowStrip extends Strip {
    private static final int SHIFT = 22;
    private static final int HALF = 1 << (SHIFT - 1);

    private static final int MAX_BAND_ROWS = 256;
    private static final int MAX_BAND_PIXELS = 1 << 18;

    /** The source rows and columns that the strip reads. */
    private final int[] rows;

    private final int[] columns;
    private final PixelRun source;

    /** The band's source rows, and its output columns. A pixel has a byte for each channel. */
    private final int[][] bandIn;

    private final int[][] bandOut;

    /** The place of the band's first row among {@link #rows}. */
    private int bandStart;

    private final int[][][] columnRing;
    private final int[][][] ring;
    private final int[] pixels;

    PillowStrip(PixelReader reader, TensorTask task, int left, int width) {
        super(reader, task, left, width);
        rows = plan.down().samplesRead(0, plan.down().outputs());
        columns = plan.across().samplesRead(left, left + width);
        source = run(columns);
        int most = Math.max(1, Math.min(MAX_BAND_ROWS, MAX_BAND_PIXELS / Math.max(width, columns.length)));
        int bands = (rows.length - 1) / most + 1;
        int bandRows = (rows.length - 1) / bands + 1;
        bandIn = new int[bandRows][columns.length];
        bandOut = new int[width][bandRows];
        bandStart = rows.length;
        columnRing = new int[plan.across().stride()][channels][bandRows];
        ring = new int[plan.down().stride()][channels][width];
        pixels = new int[Math.max(width, bandRows)];
    }

    @Override
    void across(int row) {
        int place = Arrays.binarySearch(rows, row);
        if (place < bandStart || place >= bandStart + bandIn.length) {
            bandStart = Math.min(place, rows.length - bandIn.length);
            resampleBand();
        }
        unpackAcross(bandOut, place - bandStart, ring[slot(row)]);
    }

    @Override
    void down(int y, int channel, int[] elements) {
        weigh(plan.down(), y, ring, channel, elements);
        plan.table().lookUp(channel, elements);
    }

    private void resampleBand() {
        for (int row = 0; row < bandIn.length; row++) {
            pack(source.read(rows[bandStart + row]), bandIn[row]);
        }
        Taps taps = plan.across();
        int[] columnInSlot = new int[taps.stride()];
        Arrays.fill(columnInSlot, -1);
        int[][] levels = new int[channels][bandIn.length];
        for (int x = left; x < left + width; x++) {
            int first = Arrays.binarySearch(columns, taps.first(x));
            for (int place = first; place < first + taps.length(x); place++) {
                int slot = columns[place] % taps.stride();
                if (columnInSlot[slot] != place) {
                    columnInSlot[slot] = place;
                    unpackAcross(bandIn, place, columnRing[slot]);
                }
            }
            for (int channel = 0; channel < channels; channel++) {
                weigh(taps, x, columnRing, channel, levels[channel]);
            }
            pack(levels, bandOut[x - left]);
        }
    }

    /** One output of either pass, from a ring of the rows or columns that it reads. */
    private static void weigh(Taps taps, int output, int[][][] ring, int channel, int[] levels) {
        Arrays.fill(levels, HALF);
        int first = taps.first(output);
        int tap = 0;
        for (; tap + 1 < taps.length(output); tap += 2) {
            add(
                    ring[(first + tap) % ring.length][channel],
                    taps.fixed(output, tap),
                    ring[(first + tap + 1) % ring.length][channel],
                    taps.fixed(output, tap + 1),
                    levels);
        }
        if (tap < taps.length(output)) {
            int[] last = ring[(first + tap) % ring.length][channel];
            add(last, taps.fixed(output, tap), last, 0, levels);
        }
        for (int i = 0; i < levels.length; i++) {
            levels[i] >>= SHIFT;
        }
        PixelReader.clamp(levels);
    }

    private static void add(int[] one, int oneWeight, int[] other, int otherWeight, int[] sums) {
        for (int i = 0; i < sums.length; i++) {
            sums[i] += one[i] * oneWeight + other[i] * otherWeight;
        }
    }

    private void pack(int[][] levels, int[] packed) {
        int[] first = levels[0];
        int[] second = levels[1 % channels];
        int[] third = levels[2 % channels];
        for (int i = 0; i < packed.length; i++) {
            packed[i] = first[i] | second[i] << 8 | third[i] << 16;
        }
    }

    /** Takes the pixel at this place in each of the lines. */
    private void unpackAcross(int[][] lines, int place, int[][] levels) {
        for (int i = 0; i < lines.length; i++) {
            pixels[i] = lines[i][place];
        }
        for (int channel = 0; channel < channels; channel++) {
            unpack(pixels, 8 * channel, levels[channel]);
        }
    }

    private static void unpack(int[] pixels, int shift, int[] levels) {
        for (int i = 0; i < levels.length; i++) {
            levels[i] = (pixels[i] >> shift) & 255;
        }
    }
}
