package io.tensorfeed.inspect;

import java.awt.image.BufferedImage;
import java.util.SplittableRandom;
import java.util.function.IntBinaryOperator;
import java.util.function.IntUnaryOperator;

/** What a camera sees, as packed RGB. */
public final class Picture {
    public final int width;
    public final int height;
    private final int[] pixels;

    public Picture(int width, int height, IntBinaryOperator rgb) {
        this.width = width;
        this.height = height;
        pixels = new int[width * height];
        for (int y = 0; y < height; y++) {
            for (int x = 0; x < width; x++) {
                pixels[y * width + x] = rgb.applyAsInt(x, y);
            }
        }
    }

    /** Overlapping discs of random colours on a slope, with grain. */
    public static Picture scene(int width, int height, long seed) {
        SplittableRandom random = new SplittableRandom(seed);
        Picture scene = new Picture(width, height, (x, y) -> (40 + 160 * x / width) << 16 | 0x6000 | 200 * y / height);
        for (int disc = 0; disc < 150; disc++) {
            int radius = 2 + random.nextInt(Math.min(width, height) / 8 + 1);
            int centreX = random.nextInt(width);
            int centreY = random.nextInt(height);
            int colour = random.nextInt(1 << 24);
            for (int y = Math.max(0, centreY - radius); y < Math.min(height, centreY + radius); y++) {
                int half = (int) Math.sqrt(radius * radius - (y - centreY) * (y - centreY));
                for (int x = Math.max(0, centreX - half); x < Math.min(width, centreX + half); x++) {
                    scene.pixels[y * width + x] = colour;
                }
            }
        }
        return scene.map(level -> level + random.nextInt(3) - 1);
    }

    public static Picture flat(int width, int height, int rgb) {
        return new Picture(width, height, (x, y) -> rgb);
    }

    public int rgb(int x, int y) {
        return pixels[y * width + x];
    }

    public Picture map(IntUnaryOperator level) {
        return new Picture(width, height, (x, y) -> {
            int mapped = 0;
            for (int shift = 16; shift >= 0; shift -= 8) {
                mapped |= Math.max(0, Math.min(255, level.applyAsInt(rgb(x, y) >> shift & 0xff))) << shift;
            }
            return mapped;
        });
    }

    public Picture crop(int left, int top, int newWidth, int newHeight) {
        return new Picture(newWidth, newHeight, (x, y) -> rgb(left + x, top + y));
    }

    /** Each pixel is the mean of a square of this side. */
    public Picture shrunk(int side) {
        return new Picture(width / side, height / side, (x, y) -> {
            int mean = 0;
            for (int shift = 16; shift >= 0; shift -= 8) {
                int sum = 0;
                for (int i = 0; i < side * side; i++) {
                    sum += rgb(x * side + i % side, y * side + i / side) >> shift & 0xff;
                }
                mean |= (sum + side * side / 2) / (side * side) << shift;
            }
            return mean;
        });
    }

    public BufferedImage image(int type) {
        BufferedImage image = new BufferedImage(width, height, type);
        image.setRGB(0, 0, width, height, pixels, 0, width);
        return image;
    }
}
