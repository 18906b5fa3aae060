package io.tensorfeed.fuzz;

import io.tensorfeed.schemas.Frame;
import io.tensorfeed.testing.JpegQuirk;
import io.tensorfeed.testing.TestImages;
import java.awt.image.BufferedImage;
import java.nio.ByteBuffer;
import java.util.HexFormat;
import java.util.List;
import java.util.stream.Stream;
import java.util.zip.CRC32;

/** An image goes through validation, the checks on pixels, and the host's decoder. */
final class ImageInputs {
    private static final BufferedImage PICTURE = TestImages.picture(33, 17, 1);
    private static final int CHUNK_OVERHEAD = 12;

    private ImageInputs() {}

    static void readJpeg(byte[] file) {
        RecordInputs.admit(Frame.builder("camera", 0, "jpeg", 0, 0).data(file).build());
    }

    /** Mends the chunks' sums first, or no change would get past them. */
    static void readPng(byte[] input) {
        ByteBuffer file = ByteBuffer.wrap(input.clone());
        for (int at = Long.BYTES; at + CHUNK_OVERHEAD <= input.length; at += CHUNK_OVERHEAD + file.getInt(at)) {
            int length = file.getInt(at);
            if (length < 0 || length > input.length - at - CHUNK_OVERHEAD) {
                break;
            }
            CRC32 sum = new CRC32();
            sum.update(file.slice(at + 4, length + 4));
            file.putInt(at + 8 + length, (int) sum.getValue());
        }
        RecordInputs.admit(
                Frame.builder("camera", 0, "png", 0, 0).data(file.array()).build());
    }

    static List<byte[]> jpegSeeds() {
        byte[] exif = HexFormat.of().parseHex("ffe1001e4578696600004d4d002a000000080001011200030000000100060000");
        return Stream.concat(
                        Stream.of(JpegQuirk.values()).map(quirk -> quirk.encode(PICTURE)),
                        Stream.of(
                                TestImages.splice(
                                        TestImages.withoutHuffmanTables(TestImages.jpeg(PICTURE, 1, 2, 0, false)),
                                        2,
                                        0,
                                        exif),
                                TestImages.jpeg(TestImages.gray(PICTURE), 1, 1, 2, true),
                                TestImages.jpeg(
                                        new BufferedImage(160, 40, BufferedImage.TYPE_3BYTE_BGR), 2, 1, 4, false)))
                .toList();
    }

    static List<byte[]> pngSeeds() {
        return Stream.of(
                        BufferedImage.TYPE_3BYTE_BGR,
                        BufferedImage.TYPE_4BYTE_ABGR,
                        BufferedImage.TYPE_BYTE_INDEXED,
                        BufferedImage.TYPE_BYTE_BINARY,
                        BufferedImage.TYPE_USHORT_GRAY)
                .flatMap(type -> Stream.of(0, 4).map(rows -> {
                    BufferedImage image = new BufferedImage(9, 7, type);
                    image.setRGB(0, 0, 9, rows, PICTURE.getRGB(0, 0, 9, 7, null, 0, 9), 0, 9);
                    return TestImages.png(image);
                }))
                .toList();
    }
}
