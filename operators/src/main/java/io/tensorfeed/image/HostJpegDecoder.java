package io.tensorfeed.image;

import io.tensorfeed.schemas.ByteSlice;
import java.awt.image.DataBufferByte;
import java.awt.image.Raster;
import java.nio.ByteBuffer;

/**
 * Decodes with the JDK's libjpeg. It asks for the bare samples, because ImageIO's own colour handling applies profiles
 * and gamma that libjpeg, and so training code, does not.
 */
final class HostJpegDecoder {
    private HostJpegDecoder() {}

    static DecodedImage decode(JpegFile jpeg) throws CorruptImageException {
        ByteBuffer clean = ByteBuffer.allocate(jpeg.cleanLength());
        jpeg.writeClean(clean, 0);
        Raster raster = HostReader.read("JPEG", ByteSlice.of(clean.array()), reader -> reader.readRaster(0, null));
        byte[] samples = ((DataBufferByte) raster.getDataBuffer()).getData();
        return switch (jpeg.color()) {
            case GRAY -> new DecodedImage(DecodedImage.Samples.GRAY8, ByteSlice.of(samples));
            case YCBCR -> new DecodedImage(DecodedImage.Samples.YCBCR, ByteSlice.of(samples));
            case RGB -> new DecodedImage(DecodedImage.Samples.RGB, ByteSlice.of(samples));
            case CMYK, YCCK ->
                new DecodedImage(DecodedImage.Samples.RGB, inksToRgb(samples, jpeg.color() == JpegColor.YCCK));
        };
    }

    /** In place. Inks are stored inverted, as Adobe's files have them and Pillow assumes. */
    private static ByteSlice inksToRgb(byte[] samples, boolean ycck) {
        int to = 0;
        for (int from = 0; from < samples.length; from += 4) {
            double first = samples[from] & 0xff;
            double second = samples[from + 1] & 0xff;
            double third = samples[from + 2] & 0xff;
            int black = samples[from + 3] & 0xff;
            double cb = second - 128;
            double cr = third - 128;
            samples[to++] = darken(ycck ? 255 - (first + 1.402 * cr) : first, black);
            samples[to++] = darken(ycck ? 255 - (first - 0.34414 * cb - 0.71414 * cr) : second, black);
            samples[to++] = darken(ycck ? 255 - (first + 1.772 * cb) : third, black);
        }
        return ByteSlice.of(samples, 0, to);
    }

    private static byte darken(double level, int black) {
        return (byte) Math.round(Math.max(0, Math.min(255, Math.round(level))) * black / 255.0);
    }
}
