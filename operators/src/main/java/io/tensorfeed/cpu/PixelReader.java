package io.tensorfeed.cpu;

import io.tensorfeed.layout.Component;
import io.tensorfeed.layout.Family;
import io.tensorfeed.layout.Packing;
import io.tensorfeed.layout.Raster;
import io.tensorfeed.layout.YuvMatrix;
import io.tensorfeed.recipe.Channels;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Turns stored samples into colour, one pixel at a time. {@link PixelRun} has a faster way for the usual formats. */
public final class PixelReader {
    private static final int RED_WEIGHT = 9798;
    private static final int GREEN_WEIGHT = 19_235;
    private static final int BLUE_WEIGHT = 3735;
    private static final int GRAY_SHIFT = 15;

    private final byte[] data;
    private final Raster raster;
    private final Family family;
    private final Packing packing;
    private final int bits;
    private final YuvMatrix matrix;
    private final Samples first;
    private final Samples second;
    private final Samples third;

    /** The last pixel's three stored components, or its demosaiced colours. */
    private int a;

    private int b;
    private int c;

    /** A component, with the index in the data of its samples in each row of the frame. */
    private static final class Samples {
        final int[] rows;
        final int step;
        final int shift;

        Samples(Component component, int height, RowStarts starts) {
            rows = new int[height];
            Arrays.setAll(rows, y -> starts.of(component.plane(), y >> component.shiftY()) + component.offset());
            step = component.step();
            shift = component.shiftX();
        }

        int column(int x) {
            return (x >> shift) * step;
        }
    }

    /** Gives the index in the data of a plane's row. */
    @FunctionalInterface
    public interface RowStarts {
        int of(int plane, int row);
    }

    public PixelReader(Raster raster, byte[] data, RowStarts starts) {
        this.data = data;
        this.raster = raster;
        family = raster.sampling().family();
        packing = raster.sampling().packing();
        bits = raster.sampling().bits();
        matrix = raster.matrix();
        List<Component> components = raster.sampling().components();
        first = new Samples(components.get(0), raster.height(), starts);
        second = components.size() == 1 ? first : new Samples(components.get(1), raster.height(), starts);
        third = components.size() == 1 ? first : new Samples(components.get(2), raster.height(), starts);
    }

    /** Writes an 8-bit pixel's levels to {@code out}, one for each of {@code channels}. */
    public void read(int x, int y, Channels channels, int[] out) {
        load(x, y);
        int red = a;
        int green = b;
        int blue = c;
        if (family == Family.YUV) {
            int luma = (Math.max(a, matrix.lumaFloor()) - matrix.lumaZero()) * matrix.luma()
                    + (1 << (YuvMatrix.SHIFT - 1));
            int u = b - 128;
            int v = c - 128;
            red = clamp((luma + matrix.redV() * v) >> YuvMatrix.SHIFT);
            green = clamp((luma + matrix.greenU() * u + matrix.greenV() * v) >> YuvMatrix.SHIFT);
            blue = clamp((luma + matrix.blueU() * u) >> YuvMatrix.SHIFT);
        }
        if (channels == Channels.GRAY) {
            out[0] = gray(red, green, blue);
        } else {
            out[0] = channels == Channels.RGB ? red : blue;
            out[1] = green;
            out[2] = channels == Channels.RGB ? blue : red;
        }
    }

    /** The same for a deep pixel, whose levels keep their fractions. */
    public void readDeep(int x, int y, Channels channels, float[] out) {
        load(x, y);
        float red;
        float green;
        float blue;
        if (family == Family.YUV) {
            int luma = (a - matrix.lumaZero()) * matrix.luma();
            int u = b - (1 << (bits - 1));
            int v = c - (1 << (bits - 1));
            red = level(luma + matrix.redV() * v);
            green = level(luma + matrix.greenU() * u + matrix.greenV() * v);
            blue = level(luma + matrix.blueU() * u);
        } else {
            float most = (float) ((1 << bits) - 1);
            red = (float) (a * 255) / most;
            green = (float) (b * 255) / most;
            blue = (float) (c * 255) / most;
        }
        if (channels != Channels.GRAY) {
            out[0] = channels == Channels.RGB ? red : blue;
            out[1] = green;
            out[2] = channels == Channels.RGB ? blue : red;
        } else if (family == Family.GRAY) {
            out[0] = red;
        } else {
            out[0] = (RED_WEIGHT * red + GREEN_WEIGHT * green + BLUE_WEIGHT * blue) / (1 << GRAY_SHIFT);
        }
    }

    /** Writes a pixel's three components as they are stored, with no matrix and no scale. Bayer is demosaiced. */
    public void readStored(int x, int y, int[] out) {
        load(x, y);
        out[0] = a;
        out[1] = b;
        out[2] = c;
    }

    boolean isYuv() {
        return family == Family.YUV;
    }

    YuvMatrix matrix() {
        return matrix;
    }

    /**
     * For each component, where these positions are in a row, or in a column; null unless a pixel is three bytes that
     * need no others.
     */
    int @Nullable [][] byteOffsets(int[] positions, boolean inColumn) {
        if (packing != Packing.BYTE || family == Family.BAYER) {
            return null;
        }
        return Stream.of(first, second, third)
                .map(samples -> Arrays.stream(positions)
                        .map(at -> inColumn ? samples.rows[at] : samples.column(at))
                        .toArray())
                .toArray(int[][]::new);
    }

    /** Reads one component of a row or a column, at its {@link #byteOffsets}. */
    void gather(int component, int line, boolean inColumn, int[] offsets, int[] out) {
        Samples samples = component == 0 ? first : component == 1 ? second : third;
        int start = inColumn ? samples.column(line) : samples.rows[line];
        for (int i = 0; i < out.length; i++) {
            out[i] = data[start + offsets[i]] & 0xff;
        }
    }

    static int gray(int red, int green, int blue) {
        return (RED_WEIGHT * red + GREEN_WEIGHT * green + BLUE_WEIGHT * blue + (1 << (GRAY_SHIFT - 1))) >> GRAY_SHIFT;
    }

    /** Clamps a row to 0..255 by masks, which Java 17 makes vector instructions of, unlike {@code Math.min}. */
    static void clamp(int[] levels) {
        for (int i = 0; i < levels.length; i++) {
            int level = levels[i];
            levels[i] = (level | ((255 - level) >> 31)) & ~(level >> 31) & 255;
        }
    }

    private static int clamp(int level) {
        return Math.max(0, Math.min(255, level));
    }

    private static float level(int fixed) {
        return (float) Math.max(0, Math.min(255 << YuvMatrix.SHIFT, fixed)) / (1 << YuvMatrix.SHIFT);
    }

    private void load(int x, int y) {
        if (family == Family.BAYER) {
            demosaic(Math.max(1, Math.min(raster.width() - 2, x)), Math.max(1, Math.min(raster.height() - 2, y)));
        } else {
            a = sample(first, x, y);
            b = sample(second, x, y);
            c = sample(third, x, y);
            if (packing == Packing.RGB_565) {
                b = (b << 5 | c >> 3) & 0xfc;
                a &= 0xf8;
                c = c << 3 & 0xf8;
            }
        }
    }

    private void demosaic(int x, int y) {
        boolean redColumn = (x & 1) == (raster.sampling().redSite() & 1);
        boolean redRow = (y & 1) == raster.sampling().redSite() >> 1;
        int own = sample(first, x, y);
        int beside = sample(first, x - 1, y) + sample(first, x + 1, y);
        int aboveAndBelow = sample(first, x, y - 1) + sample(first, x, y + 1);
        int ofThisRow;
        int ofOtherRows;
        if (redColumn == redRow) {
            ofThisRow = own;
            b = (beside + aboveAndBelow + 2) >> 2;
            ofOtherRows = (sample(first, x - 1, y - 1)
                            + sample(first, x + 1, y - 1)
                            + sample(first, x - 1, y + 1)
                            + sample(first, x + 1, y + 1)
                            + 2)
                    >> 2;
        } else {
            ofThisRow = (beside + 1) >> 1;
            b = own;
            ofOtherRows = (aboveAndBelow + 1) >> 1;
        }
        a = redRow ? ofThisRow : ofOtherRows;
        c = redRow ? ofOtherRows : ofThisRow;
    }

    private int sample(Samples samples, int x, int y) {
        int row = samples.rows[y];
        int at = row + samples.column(x);
        return packing == Packing.BYTE ? byteAt(at) : deepSample(row, at, x);
    }

    private int deepSample(int row, int at, int x) {
        int mask = (1 << bits) - 1;
        return switch (packing) {
            case BYTE, RGB_565 -> byteAt(at);
            case BIG_ENDIAN_WORD -> byteAt(at) << 8 | byteAt(at + 1);
            case LOW_BITS -> wordAt(at) & mask;
            case HIGH_BITS -> wordAt(at) >> (16 - bits);
            case BIT_STREAM -> (wordAt(row + ((x * bits) >> 3)) >> ((x * bits) & 7)) & mask;
            case PACKED_12 -> {
                int group = row + (x >> 1) * 3;
                yield byteAt(group + 2 * (x & 1)) << 4 | (byteAt(group + 1) >> (4 * (x & 1)) & 15);
            }
            case MIPI_12 -> {
                int group = row + (x >> 1) * 3;
                yield byteAt(group + (x & 1)) << 4 | (byteAt(group + 2) >> (4 * (x & 1)) & 15);
            }
            case MIPI_10 -> {
                int group = row + (x >> 2) * 5;
                yield byteAt(group + (x & 3)) << 2 | (byteAt(group + 4) >> (2 * (x & 3)) & 3);
            }
        };
    }

    private int byteAt(int index) {
        return data[index] & 0xff;
    }

    private int wordAt(int index) {
        return byteAt(index) | byteAt(index + 1) << 8;
    }
}
