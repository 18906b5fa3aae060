package io.tensorfeed.layout;

import static io.tensorfeed.layout.Packing.BIT_STREAM;
import static io.tensorfeed.layout.Packing.BYTE;
import static io.tensorfeed.layout.Packing.HIGH_BITS;
import static io.tensorfeed.layout.Packing.LOW_BITS;
import static io.tensorfeed.layout.Packing.MIPI_10;
import static io.tensorfeed.layout.Packing.PACKED_12;

import io.tensorfeed.image.ImageCodec;
import io.tensorfeed.video.bitstream.VideoCodec;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The one table of pixel formats. */
public final class Formats {
    private static final List<PixelFormat> ALL = table();
    private static final Map<String, PixelFormat> BY_NAME = index();

    private Formats() {}

    public static List<PixelFormat> all() {
        return ALL;
    }

    /** Finds a format by its name or an alias, whatever the case and the surrounding spaces. */
    public static Optional<PixelFormat> find(String name) {
        return Optional.ofNullable(BY_NAME.get(normalise(name)));
    }

    static String normalise(String name) {
        return name.strip().toLowerCase(Locale.ROOT);
    }

    private static List<PixelFormat> table() {
        List<PixelFormat> rows = new ArrayList<>(List.of(
                raw("gray8", Sampling.gray(BYTE, 8), "gray", "GREY", "mono8"),
                raw("rgb24", Sampling.interleaved(Family.RGB, 3, 0, 1, 2), "RGB", "RGB3", "rgb8"),
                raw("bgr24", Sampling.interleaved(Family.RGB, 3, 2, 1, 0), "BGR", "BGR3", "bgr8"),
                raw("rgba", Sampling.interleaved(Family.RGB, 4, 0, 1, 2), "rgba8", "RGBx", "rgb0", "AB24"),
                raw("bgra", Sampling.interleaved(Family.RGB, 4, 2, 1, 0), "bgra8", "BGRx", "bgr0", "AR24", "XR24"),
                raw("nv12", Sampling.semiPlanar(BYTE, 8, 1, true)),
                raw("nv21", Sampling.semiPlanar(BYTE, 8, 1, false)),
                raw("nv16", Sampling.semiPlanar(BYTE, 8, 0, true)),
                raw("i420", Sampling.planar(BYTE, 8, 1, 1, true), "yuv420p", "YU12"),
                raw("yv12", Sampling.planar(BYTE, 8, 1, 1, false)),
                raw("i422", Sampling.planar(BYTE, 8, 1, 0, true), "yuv422p", "Y42B"),
                raw("i444", Sampling.planar(BYTE, 8, 0, 0, true), "yuv444p", "Y444"),
                raw("yuyv", Sampling.packed422(0, 1, 3), "yuyv422", "YUY2", "yuv422_yuy2", "YUV422_8"),
                raw("uyvy", Sampling.packed422(1, 0, 2), "uyvy422", "yuv422", "YUV422_8_UYVY"),
                raw("p010", Sampling.semiPlanar(HIGH_BITS, 10, 1, true), "p010le", "P010_10LE"),
                raw("i010", Sampling.planar(LOW_BITS, 10, 1, 1, true), "yuv420p10le", "I420_10LE"),
                raw("gray10", Sampling.gray(LOW_BITS, 10), "gray10le", "Mono10", "Y10"),
                raw("gray12", Sampling.gray(LOW_BITS, 12), "gray12le", "Mono12", "Y12"),
                raw("gray16", Sampling.gray(LOW_BITS, 16), "gray16le", "GRAY16_LE", "mono16", "Y16"),
                raw("mono10p", Sampling.gray(BIT_STREAM, 10)),
                raw("mono12p", Sampling.gray(BIT_STREAM, 12)),
                raw("mono12packed", Sampling.gray(PACKED_12, 12)),
                raw("mipi10", Sampling.gray(MIPI_10, 10), "Y10P")));
        for (String pattern : List.of("rggb", "bggr", "grbg", "gbrg")) {
            rows.addAll(List.of(
                    bayer(pattern, "8", BYTE, 8),
                    bayer(pattern, "10", LOW_BITS, 10),
                    bayer(pattern, "12", LOW_BITS, 12),
                    bayer(pattern, "16", LOW_BITS, 16),
                    bayer(pattern, "10p", BIT_STREAM, 10),
                    bayer(pattern, "12p", BIT_STREAM, 12),
                    bayer(pattern, "12Packed", PACKED_12, 12)));
        }
        rows.add(new PixelFormat.Compressed("jpeg", List.of("jpg", "mjpeg", "MJPG"), ImageCodec.JPEG));
        rows.add(new PixelFormat.Compressed("png", List.of(), ImageCodec.PNG));
        rows.add(new PixelFormat.Video("h264", List.of("avc"), VideoCodec.H264));
        rows.add(new PixelFormat.Video("hevc", List.of("h265"), VideoCodec.HEVC));
        return List.copyOf(rows);
    }

    private static PixelFormat raw(String name, Sampling sampling, String... aliases) {
        return new PixelFormat.Raw(name, List.of(aliases), sampling);
    }

    private static PixelFormat bayer(String pattern, String depth, Packing packing, int bits) {
        String name = "bayer_" + pattern + normalise(depth);
        String genicam = "Bayer" + pattern.substring(0, 2).toUpperCase(Locale.ROOT) + depth;
        List<String> aliases = packing == LOW_BITS ? List.of(genicam, name + "le") : List.of(genicam);
        return new PixelFormat.Raw(name, aliases, Sampling.bayer(packing, bits, pattern.indexOf('r')));
    }

    private static Map<String, PixelFormat> index() {
        return ALL.stream()
                .flatMap(format -> Stream.concat(Stream.of(format.name()), format.aliases().stream())
                        .map(name -> Map.entry(normalise(name), format)))
                .collect(Collectors.toUnmodifiableMap(Map.Entry::getKey, Map.Entry::getValue));
    }
}
