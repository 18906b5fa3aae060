package io.tensorfeed.cuda.schedule;

import io.tensorfeed.layout.Raster;
import java.util.List;
import java.util.stream.IntStream;

/**
 * Where a frame's planes lie on the device.
 *
 * @param origin what the planes' bases count from, in bytes from the start of the frame's buffer; it may lie outside
 */
public record SurfaceLayout(Raster raster, long origin, List<Placement> planes) {
    public SurfaceLayout(Raster raster, List<Placement> planes) {
        this(raster, 0, planes);
    }

    /** Row {@code r} starts at {@code base + rowTable[r]}, or at {@code base + r * pitch} where {@code rowTable} is 0. */
    public record Placement(int rowTable, int base, int pitch) {}

    /** Whole planes of one pitch, {@code planeBytes} apart. */
    public static SurfaceLayout pitched(Raster raster, int base, int planeBytes, int pitch) {
        return new SurfaceLayout(
                raster,
                IntStream.range(0, raster.planeCount())
                        .mapToObj(plane -> new Placement(0, base + plane * planeBytes, pitch))
                        .toList());
    }
}
