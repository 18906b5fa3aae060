package io.tensorfeed.layout;

import static io.tensorfeed.layout.Family.RGB;
import static io.tensorfeed.layout.Packing.BIG_ENDIAN_WORD;
import static io.tensorfeed.layout.Packing.BIT_STREAM;
import static io.tensorfeed.layout.Packing.BYTE;
import static io.tensorfeed.layout.Packing.HIGH_BITS;
import static io.tensorfeed.layout.Packing.LOW_BITS;
import static io.tensorfeed.layout.Packing.MIPI_10;
import static io.tensorfeed.layout.Packing.MIPI_12;
import static io.tensorfeed.layout.Packing.PACKED_12;

import io.tensorfeed.image.ImageCodec;
import io.tensorfeed.video.bitstream.VideoCodec;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The one table of pixel formats. */
public final class Formats {
    private static final List<PixelFormat> ALL = table();
    private static final Map<String, PixelFormat> BY_NAME = index();

    /** Names that makers use for different things. A guess would give a wrong picture with no warning. */
    private static final Map<String, String> TWO_MEANINGS = Map.ofEntries(
            Map.entry("rgb888", "bgr24 in libcamera and DRM, and rgb24 elsewhere"),
            Map.entry("bgr888", "rgb24 in libcamera and DRM, and bgr24 elsewhere"),
            Map.entry("rgba8888", "abgr in libcamera and DRM, and rgba elsewhere"),
            Map.entry("rgbx8888", "abgr in libcamera and DRM, and rgba elsewhere"),
            Map.entry("bgra8888", "argb in libcamera and DRM, and bgra elsewhere"),
            Map.entry("bgrx8888", "argb in libcamera and DRM, and bgra elsewhere"),
            Map.entry("rgb32", "argb in V4L2, and bgra in FFmpeg"),
            Map.entry("bgr32", "bgra in V4L2, and rgba in FFmpeg"),
            Map.entry("rgb565", "rgb565le in V4L2 and DRM, and rgb565be on many microcontrollers"),
            Map.entry("rgbp", "rgb565le in V4L2, and rgb-planar in GStreamer"),
            Map.entry("rg16", "bayer_rggb16 in V4L2, and rgb565le in DRM"),
            Map.entry("8uc3", "bgr24 or rgb24, as the sender chose"),
            Map.entry("8uc4", "bgra or rgba, as the sender chose"),
            Map.entry("16uc3", "bgr48 or rgb48, as the sender chose"),
            Map.entry("pgaa", "bayer_gbrg10mipi or bayer_grbg10mipi, which V4L2 tells apart only by case"),
            Map.entry("pgcc", "bayer_gbrg12mipi or bayer_grbg12mipi, which V4L2 tells apart only by case"));

    private Formats() {}

    public static List<PixelFormat> all() {
        return ALL;
    }

    /** Finds a format by its name or an alias, whatever the case and the surrounding spaces. */
    public static Optional<PixelFormat> find(String name) {
        return Optional.ofNullable(BY_NAME.get(normalise(name)));
    }

    /** For a name that is refused because it could mean two formats, the words that follow it in a message. */
    public static Optional<String> ambiguity(String name) {
        return Optional.ofNullable(TWO_MEANINGS.get(normalise(name)))
                .map(both -> "has two meanings: " + both + "; give the one that you mean");
    }

    static String normalise(String name) {
        return name.strip().toLowerCase(Locale.ROOT);
    }

    private static List<PixelFormat> table() {
        List<PixelFormat> rows = new ArrayList<>(List.of(
                raw("gray8", Sampling.gray(BYTE, 8), "gray GREY mono8 8UC1 Y8 Y800 R8"),
                raw("rgb24", Sampling.interleaved(RGB, 3, 0, 1, 2), "RGB RGB3 rgb8 RGB8Packed BG24"),
                raw("bgr24", Sampling.interleaved(RGB, 3, 2, 1, 0), "BGR BGR3 bgr8 BGR8Packed RG24"),
                raw(
                        "rgba",
                        Sampling.interleaved(RGB, 4, 0, 1, 2),
                        "rgba8 RGBx rgb0 AB24 XB24 RGBA8Packed ABGR8888 XBGR8888"),
                raw(
                        "bgra",
                        Sampling.interleaved(RGB, 4, 2, 1, 0),
                        "bgra8 BGRx bgr0 AR24 XR24 BGR4 BGRA8Packed ARGB8888 XRGB8888"),
                raw("argb", Sampling.interleaved(RGB, 4, 1, 2, 3), "xRGB 0rgb BA24 BX24 RGB4"),
                raw("abgr", Sampling.interleaved(RGB, 4, 3, 2, 1), "xBGR 0bgr RA24 RX24"),
                raw("rgb48", Sampling.rgb48(0, 1, 2), "rgb48le rgb16 RGB16Packed RGB6 BGR161616"),
                raw("bgr48", Sampling.rgb48(2, 1, 0), "bgr48le bgr16 BGR6 RGB161616"),
                raw("rgb565le", Sampling.rgb565(1), ""),
                raw("rgb565be", Sampling.rgb565(0), "RGBR RGB565X"),
                raw("rgb-planar", Sampling.planarRgb(BYTE, 8, 0, 1, 2), "RGB888p RGB8Planar RGB8_Planar"),
                raw("bgr-planar", Sampling.planarRgb(BYTE, 8, 2, 1, 0), "BGR888p BGRP"),
                raw("nv12", Sampling.semiPlanar(BYTE, 8, 1, 1, true), ""),
                raw("nv21", Sampling.semiPlanar(BYTE, 8, 1, 1, false), ""),
                raw("nv16", Sampling.semiPlanar(BYTE, 8, 1, 0, true), ""),
                raw("nv24", Sampling.semiPlanar(BYTE, 8, 0, 0, true), ""),
                raw("nv42", Sampling.semiPlanar(BYTE, 8, 0, 0, false), ""),
                raw("i420", Sampling.planar(BYTE, 8, 1, 1, true), "yuv420p YU12 IYUV YUV420"),
                raw("yv12", Sampling.planar(BYTE, 8, 1, 1, false), "YVU420"),
                raw("i422", Sampling.planar(BYTE, 8, 1, 0, true), "yuv422p Y42B 422P YU16"),
                raw("i444", Sampling.planar(BYTE, 8, 0, 0, true), "yuv444p Y444 YU24"),
                raw(
                        "yuyv",
                        Sampling.packed422(0, 1, 3),
                        "yuyv422 YUY2 yuv422_yuy2 YUV422_8 YUV422_YUYV_Packed YCbCr422_8"),
                raw("uyvy", Sampling.packed422(1, 0, 2), "uyvy422 yuv422 YUV422_8_UYVY YUV422Packed YCbCr422_8_CbYCrY"),
                raw("yvyu", Sampling.packed422(0, 3, 1), "yvyu422"),
                raw("vyuy", Sampling.packed422(1, 2, 0), ""),
                raw("p010", Sampling.semiPlanar(HIGH_BITS, 10, 1, 1, true), "p010le P010_10LE"),
                raw("i010", Sampling.planar(LOW_BITS, 10, 1, 1, true), "yuv420p10le I420_10LE"),
                raw("gray10", Sampling.gray(LOW_BITS, 10), "gray10le Mono10 Y10 R10"),
                raw("gray12", Sampling.gray(LOW_BITS, 12), "gray12le Mono12 Y12 R12"),
                raw("gray14", Sampling.gray(LOW_BITS, 14), "gray14le Mono14 Y14"),
                raw("gray16", Sampling.gray(LOW_BITS, 16), "gray16le GRAY16_LE mono16 Y16 16UC1 R16"),
                raw("gray16be", Sampling.gray(BIG_ENDIAN_WORD, 16), "GRAY16_BE Y16_BE"),
                raw("mono10p", Sampling.gray(BIT_STREAM, 10), ""),
                raw("mono12p", Sampling.gray(BIT_STREAM, 12), ""),
                raw("mono12packed", Sampling.gray(PACKED_12, 12), ""),
                raw("mipi10", Sampling.gray(MIPI_10, 10), "Y10P R10_CSI2P"),
                raw("mipi12", Sampling.gray(MIPI_12, 12), "Y12P R12_CSI2P")));
        rows.addAll(bayer("rggb", "RGGB", "RG10", "RG12", "", "pRAA", "pRCC"));
        rows.addAll(bayer("bggr", "BA81", "BG10", "BG12", "BYR2", "pBAA", "pBCC"));
        rows.addAll(bayer("grbg", "GRBG", "BA10", "BA12", "GR16", "", ""));
        rows.addAll(bayer("gbrg", "GBRG", "GB10", "GB12", "GB16", "", ""));
        rows.add(new PixelFormat.Compressed("jpeg", List.of("jpg", "mjpeg", "MJPG"), ImageCodec.JPEG));
        rows.add(new PixelFormat.Compressed("png", List.of(), ImageCodec.PNG));
        rows.add(new PixelFormat.Video("h264", List.of("avc"), VideoCodec.H264));
        rows.add(new PixelFormat.Video("hevc", List.of("h265"), VideoCodec.HEVC));
        return List.copyOf(rows);
    }

    /** Spaces part the aliases. */
    private static PixelFormat raw(String name, Sampling sampling, String aliases) {
        return new PixelFormat.Raw(
                name,
                Pattern.compile(" ")
                        .splitAsStream(aliases)
                        .filter(alias -> !alias.isEmpty())
                        .toList(),
                sampling);
    }

    /** {@code codes} are V4L2's, for 8, 10, 12 and 16 bits and for MIPI's 10 and 12; empty where one has two meanings. */
    private static List<PixelFormat> bayer(String pattern, String... codes) {
        String name = "bayer_" + pattern;
        String genicam = "Bayer" + pattern.substring(0, 2).toUpperCase(Locale.ROOT);
        String linux = "S" + pattern.toUpperCase(Locale.ROOT);
        int red = pattern.indexOf('r');
        List<PixelFormat> rows = new ArrayList<>();
        rows.add(raw(name + 8, Sampling.bayer(BYTE, 8, red), genicam + "8 " + linux + "8 " + codes[0]));
        int code = 1;
        for (int bits : List.of(10, 12, 16)) {
            String aliases = String.join(" ", genicam + bits, name + bits + "le", linux + bits, codes[code++]);
            rows.add(raw(name + bits, Sampling.bayer(LOW_BITS, bits, red), aliases));
        }
        for (int bits : List.of(10, 12)) {
            rows.add(raw(name + bits + "p", Sampling.bayer(BIT_STREAM, bits, red), genicam + bits + "p"));
            String aliases = String.join(" ", linux + bits + "_CSI2P", linux + bits + "P", codes[code++]);
            rows.add(raw(name + bits + "mipi", Sampling.bayer(bits == 10 ? MIPI_10 : MIPI_12, bits, red), aliases));
        }
        rows.add(raw(name + "12packed", Sampling.bayer(PACKED_12, 12, red), genicam + "12Packed"));
        return rows;
    }

    private static Map<String, PixelFormat> index() {
        return ALL.stream()
                .flatMap(format -> Stream.concat(Stream.of(format.name()), format.aliases().stream())
                        .map(name -> Map.entry(normalise(name), format)))
                .collect(Collectors.toUnmodifiableMap(Map.Entry::getKey, Map.Entry::getValue));
    }
}
