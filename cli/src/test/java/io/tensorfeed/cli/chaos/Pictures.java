package io.tensorfeed.cli.chaos;

import java.awt.image.BufferedImage;
import java.awt.image.DataBufferByte;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Arrays;
import java.util.Random;
import javax.imageio.ImageIO;
import javax.imageio.stream.ImageOutputStream;
import javax.imageio.stream.MemoryCacheImageOutputStream;

/** Frames' bytes that no other frame shares, so that a tensor of the wrong frame or an old buffer shows. */
final class Pictures {
    private static final int TILE = 64;

    private Pictures() {}

    static byte[] noise(int length, Random random) {
        byte[] data = new byte[length];
        random.nextBytes(data);
        return data;
    }

    /** Flat tiles of random colours, on which JPEG decoders agree closely. */
    static byte[] jpeg(int width, int height, Random random) {
        BufferedImage image = new BufferedImage(width, height, BufferedImage.TYPE_3BYTE_BGR);
        byte[] pixels = ((DataBufferByte) image.getRaster().getDataBuffer()).getData();
        byte[] colours = {};
        for (int y = 0; y < height; y++) {
            if (y % TILE == 0) {
                colours = noise(3 * (width / TILE + 1), random);
            }
            for (int x = 0; x < width; x++) {
                System.arraycopy(colours, 3 * (x / TILE), pixels, 3 * (y * width + x), 3);
            }
        }
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (ImageOutputStream out = new MemoryCacheImageOutputStream(bytes)) {
            ImageIO.write(image, "jpeg", out);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return bytes.toByteArray();
    }

    static byte[] firstHalf(byte[] data) {
        return Arrays.copyOf(data, data.length / 2);
    }
}
