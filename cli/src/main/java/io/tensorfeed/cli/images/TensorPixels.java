package io.tensorfeed.cli.images;

import io.tensorfeed.schemas.Tensor;
import io.tensorfeed.schemas.Text;
import java.awt.image.BufferedImage;
import java.awt.image.WritableRaster;
import java.nio.ByteBuffer;
import java.util.List;

/** Reads a tensor back as the picture that the model sees, from nothing but what its record says. */
public final class TensorPixels {
    private final Tensor tensor;
    private final ByteBuffer data;
    private final boolean planar;
    private final int channels;
    private final int height;
    private final int width;

    /** @throws IllegalArgumentException if the record contradicts itself, or is of a kind that is not known here */
    public TensorPixels(Tensor tensor) {
        this.tensor = tensor;
        this.data = tensor.data().asBuffer();
        this.planar = tensor.layout().equals("chw");
        List<Integer> shape = tensor.shape();
        if (!tensor.encoding().equals(Tensor.RAW) || !(planar || tensor.layout().equals("hwc")) || shape.size() != 3) {
            throw new IllegalArgumentException("its encoding, layout or rank is not known to this release");
        }
        this.channels = shape.get(planar ? 0 : 2);
        this.height = shape.get(planar ? 1 : 0);
        this.width = shape.get(planar ? 2 : 1);
        if (Math.min(width, height) < 1
                || (channels != 1 && channels != 3)
                || (double) width * height * channels * valueBytes() != data.remaining()
                || Math.min(tensor.mean().size(), tensor.std().size()) < channels) {
            throw new IllegalArgumentException("its shape " + shape + " does not fit its data, mean or std");
        }
    }

    public int width() {
        return width;
    }

    public int height() {
        return height;
    }

    /** Maps a tensor's column to the camera's picture. A column of padding falls outside the picture. */
    public int pictureX(int x) {
        return (int) Math.floor((x + 0.5 - tensor.offsetX()) / tensor.scaleX());
    }

    public int pictureY(int y) {
        return (int) Math.floor((y + 0.5 - tensor.offsetY()) / tensor.scaleY());
    }

    /** The pixel as 0xRRGGBB. */
    public int rgb(int x, int y) {
        return (sample(x, y, 0) << 16) | (sample(x, y, 1) << 8) | sample(x, y, 2);
    }

    public BufferedImage image() {
        BufferedImage image = new BufferedImage(
                width, height, channels == 1 ? BufferedImage.TYPE_BYTE_GRAY : BufferedImage.TYPE_3BYTE_BGR);
        // The raster's bands are R, G, B, and unlike setRGB it leaves gray levels as they are.
        WritableRaster raster = image.getRaster();
        for (int band = 0; band < channels; band++) {
            for (int y = 0; y < height; y++) {
                for (int x = 0; x < width; x++) {
                    raster.setSample(x, y, band, sample(x, y, band));
                }
            }
        }
        return image;
    }

    /** Red, green or blue, for a band of 0, 1 or 2. */
    private int sample(int x, int y, int band) {
        int channel = channels == 1 ? 0 : tensor.channels().equals("bgr") ? 2 - band : band;
        int pixel = y * width + x;
        return level(planar ? channel * width * height + pixel : pixel * channels + channel, channel);
    }

    private int level(int index, int channel) {
        if (tensor.dtype().equals("uint8")) {
            return data.get(index) & 0xFF;
        }
        float value =
                switch (tensor.dtype()) {
                    case "float16" -> halfToFloat(data.getShort(2 * index));
                    case "bfloat16" -> Float.intBitsToFloat(data.getShort(2 * index) << Short.SIZE);
                    default -> data.getFloat(4 * index);
                };
        float level = (value * tensor.std().get(channel) + tensor.mean().get(channel)) * tensor.divisor();
        return Math.max(0, Math.min(255, Math.round(level)));
    }

    private int valueBytes() {
        return switch (tensor.dtype()) {
            case "uint8" -> 1;
            case "float16", "bfloat16" -> 2;
            case "float32" -> 4;
            default -> throw new IllegalArgumentException("its dtype " + Text.quote(tensor.dtype()) + " is not known");
        };
    }

    /** Exponent and fraction move to their places in a float, and the product corrects the exponent's bias. */
    public static float halfToFloat(short half) {
        float magnitude = Float.intBitsToFloat((half & 0x7FFF) << 13) * 0x1p112f;
        return half < 0 ? -magnitude : magnitude;
    }
}
