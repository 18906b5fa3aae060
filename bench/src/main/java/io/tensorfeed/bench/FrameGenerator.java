package io.tensorfeed.bench;

import io.tensorfeed.image.HostJpegEncoder;
import java.awt.geom.AffineTransform;
import java.awt.image.AffineTransformOp;
import java.awt.image.BufferedImage;
import java.awt.image.DataBufferByte;
import java.io.IOException;
import java.util.Objects;
import javax.imageio.ImageIO;

/**
 * Makes frames of any size from one photograph, which is enlarged by half and repeated in mirror images, so that the
 * detail in a pixel is a camera's. The photograph is Rachel Michetti's, under CC0, from scikit-image's sample data.
 */
final class FrameGenerator {
    private static final float JPEG_QUALITY = 0.8f;

    private final int[] source;
    private final int tileWidth;
    private final int tileHeight;

    FrameGenerator() throws IOException {
        BufferedImage photograph = ImageIO.read(Objects.requireNonNull(FrameGenerator.class.getResource("coffee.jpg")));
        BufferedImage tile = new AffineTransformOp(
                        AffineTransform.getScaleInstance(1.5, 1.5), AffineTransformOp.TYPE_BICUBIC)
                .filter(photograph, null);
        tileWidth = tile.getWidth();
        tileHeight = tile.getHeight();
        source = tile.getRGB(0, 0, tileWidth, tileHeight, null, 0, tileWidth);
    }

    /** The workload's frame data, for the view with this corner. For video it is NV12, which is yet to be encoded. */
    byte[] view(Workload workload, int left, int top) throws IOException {
        int width = workload.width;
        int height = workload.height;
        BufferedImage picture = new BufferedImage(width, height, BufferedImage.TYPE_3BYTE_BGR);
        byte[] bgr = ((DataBufferByte) picture.getRaster().getDataBuffer()).getData();
        for (int y = 0, at = 0; y < height; y++) {
            int row = mirrored(top + y, tileHeight) * tileWidth;
            for (int x = 0; x < width; x++) {
                int rgb = source[row + mirrored(left + x, tileWidth)];
                bgr[at++] = (byte) rgb;
                bgr[at++] = (byte) (rgb >> 8);
                bgr[at++] = (byte) (rgb >> 16);
            }
        }
        return switch (workload.format) {
            case "nv12", "h264", "hevc" -> nv12(bgr, width, height);
            case "jpeg" -> HostJpegEncoder.encode(picture, JPEG_QUALITY);
            default -> bgr;
        };
    }

    private static int mirrored(int position, int size) {
        int folded = position % (2 * size);
        return folded < size ? folded : 2 * size - 1 - folded;
    }

    /** Limited-range BT.601, with the chroma of each block's first pixel. */
    private static byte[] nv12(byte[] bgr, int width, int height) {
        byte[] planes = new byte[width * height * 3 / 2];
        for (int y = 0, at = 0; y < height; y++) {
            for (int x = 0; x < width; x++) {
                int blue = bgr[at++] & 0xff;
                int green = bgr[at++] & 0xff;
                int red = bgr[at++] & 0xff;
                planes[y * width + x] = (byte) (16 + ((66 * red + 129 * green + 25 * blue + 128) >> 8));
                if (((x | y) & 1) == 0) {
                    int chroma = (height + y / 2) * width + x;
                    planes[chroma] = (byte) (128 + ((112 * blue - 38 * red - 74 * green + 128) >> 8));
                    planes[chroma + 1] = (byte) (128 + ((112 * red - 94 * green - 18 * blue + 128) >> 8));
                }
            }
        }
        return planes;
    }
}
