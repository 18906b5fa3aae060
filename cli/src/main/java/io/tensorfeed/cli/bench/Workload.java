package io.tensorfeed.cli.bench;

import io.tensorfeed.schemas.Frame;
import java.awt.image.BufferedImage;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import javax.imageio.ImageIO;

/**
 * Seeded frames to convert, enough of them that they do not all stay in a processor's cache.
 *
 * @param tolerance how many levels a tensor may be from the CPU backend's on average; 0 for equal bytes
 */
record Workload(String title, List<Frame> frames, double tolerance) {
    private static final int FRAMES = 32;

    /** A 4-megapixel camera. Its ratio to 640 is no whole number, so the resize really interpolates. */
    static Workload nv12() {
        Random random = new Random(1);
        List<Frame> frames = new ArrayList<>();
        for (int index = 0; index < FRAMES; index++) {
            byte[] data = new byte[2688 * 1520 * 3 / 2];
            random.nextBytes(data);
            frames.add(
                    Frame.builder("bench", index, "nv12", 2688, 1520).data(data).build());
        }
        return new Workload("2688x1520 NV12", frames, 0);
    }

    static Workload jpeg() throws IOException {
        Random random = new Random(2);
        List<Frame> frames = new ArrayList<>();
        BufferedImage image = new BufferedImage(1920, 1080, BufferedImage.TYPE_INT_RGB);
        for (int index = 0; index < FRAMES; index++) {
            for (int y = 0; y < image.getHeight(); y++) {
                for (int x = 0; x < image.getWidth(); x++) {
                    int squares = (x / (40 + index) + y / 50) % 2 * 150;
                    image.setRGB(x, y, ((x / 9) << 16 | (y / 5) << 8 | squares) + random.nextInt(20) * 0x010101);
                }
            }
            ByteArrayOutputStream file = new ByteArrayOutputStream();
            ImageIO.write(image, "jpeg", file);
            frames.add(Frame.builder("bench", index, "jpeg", 1920, 1080)
                    .data(file.toByteArray())
                    .build());
        }
        long kilobytes =
                frames.stream().mapToLong(frame -> frame.data().length()).sum() / FRAMES / 1000;
        return new Workload("1920x1080 4:2:0 JPEG of " + kilobytes + " kB", frames, 1);
    }
}
