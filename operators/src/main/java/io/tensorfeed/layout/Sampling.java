package io.tensorfeed.layout;

import io.tensorfeed.image.JpegColor;
import io.tensorfeed.image.JpegFile;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * All that a reader needs to find a pixel's samples.
 *
 * @param components R, G, B or Y, U, V; gray and Bayer have one
 * @param redSite Bayer only: where red is in the top-left 2x2, as {@code x + 2 * y}
 */
public record Sampling(
        Family family, Packing packing, int bits, List<PlaneShape> planes, List<Component> components, int redSite) {

    public Sampling {
        planes = List.copyOf(planes);
        components = List.copyOf(components);
    }

    /** Deep samples become floats; 8-bit ones stay integers. */
    public boolean isDeep() {
        return bits > 8;
    }

    static Sampling gray(Packing packing, int bits) {
        PlaneShape plane =
                switch (packing) {
                    case BYTE -> new PlaneShape(1, 1, 0);
                    case LOW_BITS, HIGH_BITS, BIG_ENDIAN_WORD, RGB_565 -> new PlaneShape(1, 2, 0);
                    case BIT_STREAM -> new PlaneShape(4, bits / 2, 0, PlaneShape.Ending.LAST_BIT);
                    case PACKED_12, MIPI_12 -> new PlaneShape(2, 3, 0);
                    case MIPI_10 -> new PlaneShape(4, 5, 0);
                };
        return new Sampling(
                Family.GRAY, packing, bits, List.of(plane), List.of(new Component(0, 0, plane.bytes(), 0, 0)), 0);
    }

    static Sampling bayer(Packing packing, int bits, int redSite) {
        Sampling gray = gray(packing, bits);
        return new Sampling(Family.BAYER, packing, bits, gray.planes, gray.components, redSite);
    }

    /** One plane of whole pixels, with the three components at these bytes of each. */
    static Sampling interleaved(Family family, int pixelBytes, int... offsets) {
        List<Component> components = Arrays.stream(offsets)
                .mapToObj(offset -> new Component(0, offset, pixelBytes, 0, 0))
                .toList();
        return new Sampling(family, Packing.BYTE, 8, List.of(new PlaneShape(1, pixelBytes, 0)), components, 0);
    }

    /** One plane of whole pixels, with the three components at these 16-bit words of each. */
    static Sampling rgb48(int... words) {
        Sampling bytes = interleaved(
                Family.RGB, 6, Arrays.stream(words).map(word -> 2 * word).toArray());
        return new Sampling(Family.RGB, Packing.LOW_BITS, 16, bytes.planes, bytes.components, 0);
    }

    static Sampling rgb565(int highByte) {
        Sampling bytes = interleaved(Family.RGB, 2, highByte, highByte, 1 - highByte);
        return new Sampling(Family.RGB, Packing.RGB_565, 8, bytes.planes, bytes.components, 0);
    }

    /** Three planes of full size, with red, green and blue in these. */
    static Sampling planarRgb(Packing packing, int bits, int... planes) {
        Sampling stored = planar(packing, bits, 0, 0, true);
        List<Component> components =
                Arrays.stream(planes).mapToObj(stored.components::get).toList();
        return new Sampling(Family.RGB, packing, bits, stored.planes, components, 0);
    }

    /** One plane, in which four bytes hold two pixels. */
    static Sampling packed422(int y, int u, int v) {
        return new Sampling(
                Family.YUV,
                Packing.BYTE,
                8,
                List.of(new PlaneShape(2, 4, 0)),
                List.of(new Component(0, y, 2, 0, 0), new Component(0, u, 4, 1, 0), new Component(0, v, 4, 1, 0)),
                0);
    }

    static Sampling semiPlanar(Packing packing, int bits, int shiftX, int shiftY, boolean uFirst) {
        int size = packing == Packing.BYTE ? 1 : 2;
        return new Sampling(
                Family.YUV,
                packing,
                bits,
                List.of(new PlaneShape(1, size, 0), new PlaneShape(1 << shiftX, 2 * size, shiftY)),
                List.of(
                        new Component(0, 0, size, 0, 0),
                        new Component(1, uFirst ? 0 : size, 2 * size, shiftX, shiftY),
                        new Component(1, uFirst ? size : 0, 2 * size, shiftX, shiftY)),
                0);
    }

    static Sampling planar(Packing packing, int bits, int shiftX, int shiftY, boolean uFirst) {
        int size = packing == Packing.BYTE ? 1 : 2;
        PlaneShape chroma = new PlaneShape(1 << shiftX, size, shiftY);
        return new Sampling(
                Family.YUV,
                packing,
                bits,
                List.of(new PlaneShape(1, size, 0), chroma, chroma),
                List.of(
                        new Component(0, 0, size, 0, 0),
                        new Component(uFirst ? 1 : 2, 0, size, shiftX, shiftY),
                        new Component(uFirst ? 2 : 1, 0, size, shiftX, shiftY)),
                0);
    }

    /** The planes that a GPU decoder makes of this JPEG. */
    public static Sampling planesOf(JpegFile jpeg) {
        if (jpeg.color() == JpegColor.GRAY) {
            return gray(Packing.BYTE, 8);
        }
        Sampling planar = planar(
                Packing.BYTE,
                8,
                Integer.numberOfTrailingZeros(jpeg.pixelsAcross(1)),
                Integer.numberOfTrailingZeros(jpeg.pixelsDown(1)),
                true);
        return new Sampling(Family.JPEG_PLANES, Packing.BYTE, 8, planar.planes, planar.components, 0);
    }

    /** Android's layout: this plane of {@code i420} has a sample in every second byte. */
    Sampling withInterleavedChroma(int plane) {
        List<PlaneShape> newPlanes = new ArrayList<>(planes);
        List<Component> newComponents = new ArrayList<>(components);
        newPlanes.set(plane, new PlaneShape(2, 2, 1, PlaneShape.Ending.LAST_SAMPLE));
        newComponents.set(plane, new Component(plane, 0, 2, 1, 1));
        return new Sampling(family, packing, bits, newPlanes, newComponents, redSite);
    }
}
