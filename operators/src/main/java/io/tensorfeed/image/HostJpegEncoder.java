package io.tensorfeed.image;

import io.tensorfeed.schemas.ByteSlice;
import java.awt.Transparency;
import java.awt.color.ColorSpace;
import java.awt.image.BufferedImage;
import java.awt.image.ColorModel;
import java.awt.image.ComponentColorModel;
import java.awt.image.DataBuffer;
import java.awt.image.DataBufferByte;
import java.awt.image.Raster;
import java.awt.image.WritableRaster;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.stream.IntStream;
import javax.imageio.IIOImage;
import javax.imageio.ImageIO;
import javax.imageio.ImageWriteParam;
import javax.imageio.ImageWriter;
import javax.imageio.stream.ImageOutputStream;
import javax.imageio.stream.MemoryCacheImageOutputStream;

/** Writes baseline JPEG with the JDK's libjpeg, with chroma at half the size. */
public final class HostJpegEncoder {
    private HostJpegEncoder() {}

    /**
     * Encodes packed pixels of gray or RGB.
     *
     * @param shape height, width and channels
     * @param quality from 1 to 100
     */
    public static ByteSlice encode(ByteSlice pixels, List<Integer> shape, int quality) {
        int width = shape.get(1);
        int channels = shape.get(2);
        WritableRaster raster = Raster.createInterleavedRaster(
                new DataBufferByte(pixels.toArray(), pixels.length()),
                width,
                shape.get(0),
                width * channels,
                channels,
                IntStream.range(0, channels).toArray(),
                null);
        ColorModel colors = new ComponentColorModel(
                ColorSpace.getInstance(channels == 1 ? ColorSpace.CS_GRAY : ColorSpace.CS_sRGB),
                false,
                false,
                Transparency.OPAQUE,
                DataBuffer.TYPE_BYTE);
        return ByteSlice.of(encode(new BufferedImage(colors, raster, false, null), quality / 100f));
    }

    /** {@code quality} is from 0 to 1. */
    public static byte[] encode(BufferedImage image, float quality) {
        ImageWriter writer = ImageIO.getImageWritersByFormatName("jpeg").next();
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (ImageOutputStream out = new MemoryCacheImageOutputStream(bytes)) {
            ImageWriteParam settings = writer.getDefaultWriteParam();
            settings.setCompressionMode(ImageWriteParam.MODE_EXPLICIT);
            settings.setCompressionQuality(quality);
            writer.setOutput(out);
            writer.write(null, new IIOImage(image, null, null), settings);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        } finally {
            writer.dispose();
        }
        return bytes.toByteArray();
    }
}
