package io.tensorfeed.testing;

import static io.tensorfeed.testing.TestImages.find;
import static io.tensorfeed.testing.TestImages.splice;

import java.awt.image.BufferedImage;
import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.stream.IntStream;

/** Unusual ways to write a JPEG, all of which libjpeg decodes. A decoder may refuse one, but must not garble it. */
public enum JpegQuirk {
    /** SOF1 on an ordinary file. */
    EXTENDED,
    COMPONENTS_FROM_ZERO,
    ONE_ID_FOR_ALL_COMPONENTS,
    ZEROS_IN_THE_SCAN_HEADER,
    HUFFMAN_TABLES_SWAPPED,
    HUFFMAN_TABLES_2_AND_3,
    QUANTISATION_TABLES_SWAPPED,
    QUANTISATION_FOR_EACH_COMPONENT,
    QUANTISATION_IN_16_BITS,
    STRAY_BYTES_BEFORE_RESTARTS,
    FILL_BEFORE_RESTARTS,
    STRAY_BYTES_AT_THE_END,
    MANY_STRAY_BYTES_BEFORE_RESTARTS,
    MANY_STRAY_BYTES_AT_THE_END,
    STRAY_MARKERS_AT_THE_END,
    STRAY_BYTES_BETWEEN_SEGMENTS,
    NO_END_MARKER,
    NO_END_MARKER_THEN_ZEROS,
    NO_END_MARKER_THEN_THE_NEXT_IMAGE,
    PROGRESSIVE_WITH_STRAY_BYTES_AND_NO_END_MARKER,
    RESTART_AT_THE_END,
    RESTART_INTERVAL_PAST_THE_END,
    A_SCAN_FOR_EACH_COMPONENT,
    ONE_TABLE_FOR_ALL_COMPONENTS,
    /** 4:2:2 as FFmpeg writes it: luma 2x2, chroma 1x2. */
    FFMPEG_422,
    /** 4:4:4 as FFmpeg writes it: all three 1x2. */
    FFMPEG_444,
    RGB;

    private static final int FRAME = 0xc0;
    private static final int HUFFMAN = 0xc4;
    private static final int SCAN = 0xda;
    private static final int QUANTISATION = 0xdb;

    public byte[] encode(BufferedImage picture) {
        byte[] file = TestImages.jpeg(
                picture,
                2,
                2,
                this == RESTART_INTERVAL_PAST_THE_END ? 65_535 : name().contains("RESTART") ? 3 : 0,
                false);
        int frame = find(file, FRAME);
        int scan = find(file, SCAN);
        return switch (this) {
            case EXTENDED -> add(file, 1, frame + 1);
            case COMPONENTS_FROM_ZERO ->
                add(file, -1, frame + 10, frame + 13, frame + 16, scan + 5, scan + 7, scan + 9);
            case ONE_ID_FOR_ALL_COMPONENTS -> add(add(file, -1, frame + 13, scan + 7), -2, frame + 16, scan + 9);
            case ZEROS_IN_THE_SCAN_HEADER -> add(file, -63, scan + 12);
            case HUFFMAN_TABLES_SWAPPED ->
                add(add(renumber(file, HUFFMAN, 1), 0x11, scan + 6), -0x11, scan + 8, scan + 10);
            case HUFFMAN_TABLES_2_AND_3 ->
                add(add(renumber(file, HUFFMAN, 2), 0x22, scan + 6, scan + 8, scan + 10), 1, frame + 1);
            case QUANTISATION_TABLES_SWAPPED ->
                add(add(renumber(file, QUANTISATION, 1), 1, frame + 12), -1, frame + 15, frame + 18);
            case QUANTISATION_FOR_EACH_COMPONENT -> {
                // Chroma's table again, as number 2, with its first two AC steps a little coarser.
                byte[] table = add(add(Arrays.copyOfRange(file, frame - 69, frame), 1, 4), 2, 6, 7);
                yield splice(add(file, 1, frame + 18), frame, 0, table);
            }
            case QUANTISATION_IN_16_BITS -> {
                ByteBuffer table = ByteBuffer.allocate(133).putInt(0xffdb0083).put((byte) 0x11);
                IntStream.range(frame - 64, frame).forEach(at -> table.putShort((short) (file[at] & 0xff)));
                yield splice(add(file, 1, frame + 1), frame - 69, 69, table.array());
            }
            case STRAY_BYTES_BEFORE_RESTARTS -> beforeRestarts(file, (byte) 0x5a, (byte) 0x12, (byte) 0);
            case MANY_STRAY_BYTES_BEFORE_RESTARTS -> beforeRestarts(file, stray(40));
            case MANY_STRAY_BYTES_AT_THE_END -> splice(file, file.length - 2, 0, stray(3000));
            case STRAY_MARKERS_AT_THE_END ->
                splice(file, file.length - 2, 0, HexFormat.of().parseHex("12ffd534ff6b56ffc4ffda78"));
            case STRAY_BYTES_BETWEEN_SEGMENTS -> splice(file, frame, 0, stray(5));
            case NO_END_MARKER -> splice(file, file.length - 2, 2);
            case NO_END_MARKER_THEN_ZEROS -> splice(file, file.length - 2, 2, new byte[500]);
            case NO_END_MARKER_THEN_THE_NEXT_IMAGE -> splice(file, file.length - 2, 2, Arrays.copyOf(file, scan + 30));
            case PROGRESSIVE_WITH_STRAY_BYTES_AND_NO_END_MARKER -> {
                byte[] progressive = TestImages.jpeg(picture, 2, 2, 0, true);
                yield splice(progressive, progressive.length - 2, 2, stray(200));
            }
            case FILL_BEFORE_RESTARTS -> beforeRestarts(file, (byte) -1, (byte) -1);
            case STRAY_BYTES_AT_THE_END ->
                splice(file, file.length - 2, 0, "thirty bytes that mean nothing".getBytes(StandardCharsets.US_ASCII));
            case RESTART_AT_THE_END ->
                splice(file, file.length - 2, 0, (byte) -1, (byte) (0xd0 + restarts(file).length % 8));
            case RESTART_INTERVAL_PAST_THE_END -> file;
            case A_SCAN_FOR_EACH_COMPONENT, RGB -> separateScans(picture, this == RGB);
            case ONE_TABLE_FOR_ALL_COMPONENTS ->
                TestImages.jpeg(
                        picture,
                        tree -> {
                            for (int component = 1; component < 3; component++) {
                                TestImages.node(tree, "scanComponentSpec", component)
                                        .setAttribute("dcHuffTable", "0");
                                TestImages.node(tree, "scanComponentSpec", component)
                                        .setAttribute("acHuffTable", "0");
                            }
                        },
                        false);
            case FFMPEG_422, FFMPEG_444 ->
                TestImages.jpeg(
                        picture,
                        tree -> {
                            TestImages.node(tree, "componentSpec", 0)
                                    .setAttribute("HsamplingFactor", this == FFMPEG_422 ? "2" : "1");
                            TestImages.node(tree, "componentSpec", 1).setAttribute("VsamplingFactor", "2");
                            TestImages.node(tree, "componentSpec", 2).setAttribute("VsamplingFactor", "2");
                        },
                        false);
        };
    }

    /** Whether it earns {@code IMAGE_IRREGULAR}. */
    public boolean isIrregular() {
        return name().contains("STRAY") || name().contains("NO_END_MARKER");
    }

    /** Random, with no 0xFF. */
    private static byte[] stray(int count) {
        byte[] bytes = new RandomFrames(count).bytes(count);
        IntStream.range(0, count).filter(at -> bytes[at] == -1).forEach(at -> bytes[at] = 0);
        return bytes;
    }

    private static byte[] add(byte[] file, int amount, int... places) {
        Arrays.stream(places).forEach(at -> file[at] += (byte) amount);
        return file;
    }

    /** Flips bits of each table's number. ImageIO writes one table in a segment. */
    private static byte[] renumber(byte[] file, int marker, int bits) {
        for (int at = find(file, marker);
                file[at + 1] == (byte) marker;
                at += 2 + ByteBuffer.wrap(file).getShort(at + 2)) {
            file[at + 4] ^= (byte) bits;
        }
        return file;
    }

    private static int[] restarts(byte[] file) {
        return IntStream.range(find(file, SCAN), file.length - 1)
                .filter(at -> file[at] == -1 && (file[at + 1] & 0xf8) == 0xd0)
                .toArray();
    }

    private static byte[] beforeRestarts(byte[] file, byte... extra) {
        int[] places = restarts(file);
        for (int index = places.length - 1; index >= 0; index--) {
            file = splice(file, places[index], 0, extra);
        }
        return file;
    }

    /** Encodes each component as a gray image, and joins their scans under one header with no JFIF segment. */
    private static byte[] separateScans(BufferedImage picture, boolean rgb) {
        double[][] weights = rgb
                ? new double[][] {{1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 1, 0}}
                : new double[][] {{.299, .587, .114, 0}, {-.1687, -.3313, .5, 128}, {.5, -.4187, -.0813, 128}};
        byte[] ids = rgb ? new byte[] {'R', 'G', 'B'} : new byte[] {1, 2, 3};
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        for (int component = 0; component < 3; component++) {
            double[] w = weights[component];
            BufferedImage plane =
                    new BufferedImage(picture.getWidth(), picture.getHeight(), BufferedImage.TYPE_BYTE_GRAY);
            plane.getRaster()
                    .setPixels(
                            0,
                            0,
                            plane.getWidth(),
                            plane.getHeight(),
                            Arrays.stream(picture.getRGB(
                                            0, 0, plane.getWidth(), plane.getHeight(), null, 0, plane.getWidth()))
                                    .map(p -> (int) Math.round(
                                            w[0] * (p >> 16 & 255) + w[1] * (p >> 8 & 255) + w[2] * (p & 255) + w[3]))
                                    .toArray());
            byte[] gray = TestImages.jpeg(plane, 1, 1, 0, false);
            int frame = find(gray, FRAME);
            int scan = find(gray, SCAN);
            gray[scan + 5] = ids[component];
            if (component == 0) {
                byte[] header = splice(add(Arrays.copyOf(gray, scan), 6, frame + 3), frame + 9, 4, new byte[] {
                    3, ids[0], 0x11, 0, ids[1], 0x11, 0, ids[2], 0x11, 0
                });
                out.writeBytes(splice(header, 2, find(gray, QUANTISATION) - 2));
            }
            out.write(gray, scan, gray.length - scan - (component < 2 ? 2 : 0));
        }
        return out.toByteArray();
    }
}
