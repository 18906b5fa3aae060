package io.tensorfeed.image;

import io.tensorfeed.image.DecodedImage.Samples;
import io.tensorfeed.schemas.ByteSlice;
import java.awt.image.DataBufferByte;
import java.awt.image.Raster;
import java.nio.ByteBuffer;
import java.util.Arrays;

/**
 * Decodes with the JDK's libjpeg. It asks for the bare samples, because ImageIO's own colour handling applies profiles
 * and gamma that libjpeg, and so training code, does not.
 */
final class HostJpegDecoder {
    // libjpeg's weights, in units of 2^-16.
    private static final int RED_V = 91_881;
    private static final int GREEN_U = -22_554;
    private static final int GREEN_V = -46_802;
    private static final int BLUE_U = 116_130;

    private HostJpegDecoder() {}

    static DecodedImage decode(JpegFile jpeg) throws CorruptImageException {
        ByteBuffer clean = ByteBuffer.allocate(jpeg.cleanLength());
        jpeg.writeClean(clean, 0);
        Raster raster = HostReader.read("JPEG", ByteSlice.of(clean.array()), reader -> reader.readRaster(0, null));
        byte[] samples = ((DataBufferByte) raster.getDataBuffer()).getData();
        for (int component = 0; component < jpeg.components().size(); component++) {
            if (jpeg.pixelsAcross(component) == 1 && jpeg.pixelsDown(component) == 2) {
                interpolateRepeatedRows(jpeg, component, samples);
            }
        }
        return switch (jpeg.color()) {
            case GRAY -> new DecodedImage(Samples.GRAY8, ByteSlice.of(samples), jpeg.irregularity());
            case YCBCR -> new DecodedImage(Samples.YCBCR, ByteSlice.of(samples), jpeg.irregularity());
            case RGB -> new DecodedImage(Samples.RGB, ByteSlice.of(samples), jpeg.irregularity());
            case CMYK, YCCK ->
                new DecodedImage(Samples.RGB, inksToRgb(samples, jpeg.color() == JpegColor.YCCK), jpeg.irregularity());
        };
    }

    /**
     * Most JDKs carry libjpeg 6b, which repeats the rows of a component that is halved only in height (4:4:0), where
     * libjpeg-turbo, and so Pillow and OpenCV, interpolates them. Rows that are not repeated are left as they are.
     */
    static void interpolateRepeatedRows(JpegFile jpeg, int component, byte[] samples) {
        int step = jpeg.components().size();
        int rowBytes = jpeg.width() * step;
        for (int y = 1; y < jpeg.height(); y += 2) {
            for (int at = y * rowBytes + component; at < (y + 1) * rowBytes; at += step) {
                if (samples[at] != samples[at - rowBytes]) {
                    return;
                }
            }
        }
        byte[] above = Arrays.copyOf(samples, rowBytes);
        for (int y = 0; y < jpeg.height(); y += 2) {
            for (int x = component; x < rowBytes; x += step) {
                int at = y * rowBytes + x;
                int own = samples[at] & 0xff;
                int below = y + 2 < jpeg.height() ? samples[at + 2 * rowBytes] & 0xff : own;
                samples[at] = (byte) ((3 * own + (above[x] & 0xff) + 1) >> 2);
                if (y + 1 < jpeg.height()) {
                    samples[at + rowBytes] = (byte) ((3 * own + below + 2) >> 2);
                }
                above[x] = (byte) own;
            }
        }
    }

    /** In place. Inks are stored inverted, as Adobe's files have them and Pillow assumes. */
    static ByteSlice inksToRgb(byte[] samples, boolean ycck) {
        int to = 0;
        for (int from = 0; from < samples.length; from += 4) {
            int first = samples[from] & 0xff;
            int second = samples[from + 1] & 0xff;
            int third = samples[from + 2] & 0xff;
            int black = samples[from + 3] & 0xff;
            samples[to++] = darken(ycck ? ink(first, 0, RED_V * (third - 128)) : first, black);
            samples[to++] =
                    darken(ycck ? ink(first, GREEN_U * (second - 128), GREEN_V * (third - 128)) : second, black);
            samples[to++] = darken(ycck ? ink(first, BLUE_U * (second - 128), 0) : third, black);
        }
        return ByteSlice.of(samples, 0, to);
    }

    /** Rounds before it inverts, as libjpeg does. */
    private static int ink(int luma, int ofU, int ofV) {
        return Math.max(0, Math.min(255, 255 - luma - ((ofU + ofV + (1 << 15)) >> 16)));
    }

    private static byte darken(int level, int black) {
        return (byte) ((level * black + 127) / 255);
    }
}
