package io.tensorfeed.inspect.content;

import io.tensorfeed.image.ImageFile;
import io.tensorfeed.image.JpegFile;
import io.tensorfeed.image.PngFile;
import io.tensorfeed.inspect.sampling.RowSamples;
import io.tensorfeed.inspect.sampling.Spread;
import io.tensorfeed.layout.Component;
import io.tensorfeed.layout.Family;
import io.tensorfeed.layout.ImageFrame;
import io.tensorfeed.layout.Packing;
import io.tensorfeed.layout.RawFrame;
import io.tensorfeed.layout.Sampling;
import io.tensorfeed.layout.ValidFrame;

/** Whether a frame is one colour. It stops at the first sample that differs, so a picture costs next to nothing. */
public final class Flatness {
    /** In raw sample values, not 8-bit levels: a thermal camera's whole scene may lie within one such level. */
    private static final int TOLERANCE = 2;

    private static final int LEAST_PIXELS = 16;
    private static final int DIM = 24;
    private static final int SPOTS_IN_A_ROW = 12;

    /** Each spot that is tested is a pair of samples, this many samples apart. */
    private static final int PAIR_DISTANCE = 7;

    private Flatness() {}

    public static boolean isFlat(ValidFrame frame) {
        if (frame instanceof RawFrame raw) {
            return isLargeEnough(raw.raster().width(), raw.raster().height())
                    && isWithin(raw, isPacked(raw) ? 0 : TOLERANCE);
        }
        ImageFile file = ((ImageFrame) frame).file();
        return isLargeEnough(file.width(), file.height())
                && (file instanceof JpegFile jpeg ? FlatJpeg.isFlat(jpeg) : FlatPng.isFlat((PngFile) file));
    }

    private static boolean isLargeEnough(long width, long height) {
        return width * height >= LEAST_PIXELS;
    }

    /** Only the high 8 bits of a bit-packed sample are read, and one step of those already exceeds the tolerance. */
    private static boolean isPacked(RawFrame frame) {
        Sampling sampling = frame.raster().sampling();
        return sampling.packing() != Packing.BYTE
                && RowSamples.of(sampling, sampling.components().get(0)).size() == 1;
    }

    /** Whether the frame has so little contrast that a layout check could miss a fault in it. */
    public static boolean isDim(RawFrame frame) {
        return isWithin(frame, DIM);
    }

    private static boolean isWithin(RawFrame frame, int range) {
        Sampling sampling = frame.raster().sampling();
        for (Component component : sampling.components()) {
            boolean flat = sampling.family() == Family.BAYER
                    ? isWithin(frame, range, component, 0, 2) && isWithin(frame, range, component, 1, 2)
                    : isWithin(frame, range, component, 0, 1);
            if (!flat) {
                return false;
            }
        }
        return true;
    }

    private static boolean isWithin(RawFrame frame, int range, Component component, int firstRow, int rowStep) {
        int plane = component.plane();
        RowSamples samples = RowSamples.of(frame.raster().sampling(), component);
        // A row of 4:2:2 with an odd width ends in a sample that is no pixel's.
        int count = Math.min(
                samples.count(frame.raster().rowBytes(plane)), frame.raster().width());
        if (count < 1) {
            return false;
        }
        byte[] data = frame.array();
        int rows = (frame.raster().rows(plane) - firstRow + rowStep - 1) / rowStep;
        int top = frame.rowStart(plane, firstRow);
        int pitch = frame.planes().get(plane).pitch() * rowStep;
        int last = Math.min(PAIR_DISTANCE, count / 2);
        int least = Integer.MAX_VALUE;
        int most = 0;
        for (int line = 0; line < Spread.sampledRows(plane); line++) {
            int row = top + Spread.down(line, rows) * pitch;
            for (int spot = line * SPOTS_IN_A_ROW; spot < (line + 1) * SPOTS_IN_A_ROW; spot++) {
                int first = Spread.across(spot, count - last);
                int one = samples.read(data, row, first);
                int other = samples.read(data, row, first + last);
                least = Math.min(least, Math.min(one, other));
                most = Math.max(most, Math.max(one, other));
                if (most - least > range) {
                    return false;
                }
            }
        }
        return true;
    }
}
