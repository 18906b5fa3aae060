package io.tensorfeed.cli.demo;

import io.tensorfeed.schemas.Region;

/**
 * What one camera sees at one moment: a ball crossing a tinted sky, above colour bars. It has no symmetry, so a flip, a
 * shear, swapped channels or another moment all show. Pixels are computed, since AWT's drawing needs native libraries.
 */
record Scene(int width, int height, boolean gray, int tint, int radius, int ballX, int ballY) {
    private static final int[] BARS = {0xE0E0E0, 0xE0D020, 0x20C8D0, 0x28C030, 0xD030C8, 0xD82828, 0x2830D8, 0x202020};
    private static final int[] TINTS = {0x305890, 0x287058, 0x784038, 0x503878, 0x404850, 0x206878, 0x685820};
    private static final int BALL = 0xFFD850;

    static Scene of(int camera, long sequence, int width, int height, boolean gray) {
        double angle = 0.55 * sequence + camera;
        int ballX = (int) (width * (0.5 + 0.3 * Math.cos(angle)));
        int ballY = (int) (height * (0.4 + 0.2 * Math.sin(angle)));
        return new Scene(width, height, gray, TINTS[camera % TINTS.length], Math.min(width, height) / 6, ballX, ballY);
    }

    /** The square around the ball, which is what {@code ball.onnx} should find. It goes by the ball's brightness. */
    Region ball() {
        return new Region(ballX - radius, ballY - radius, 2 * radius, 2 * radius, null);
    }

    /** The pixel as 0xRRGGBB. */
    int rgb(int x, int y) {
        int colour = colour(x, y);
        return gray ? 0x010101 * ((77 * red(colour) + 150 * green(colour) + 29 * blue(colour)) >> 8) : colour;
    }

    private int colour(int x, int y) {
        int dx = x - ballX;
        int dy = y - ballY;
        if (dx * dx + dy * dy < radius * radius) {
            return BALL;
        }
        if (y * 5 >= height * 4) {
            return BARS[x * BARS.length / width];
        }
        return tint + ((48 * x / width) << 16) + 0x000101 * (64 * y / height);
    }

    static int red(int rgb) {
        return (rgb >> 16) & 0xFF;
    }

    static int green(int rgb) {
        return (rgb >> 8) & 0xFF;
    }

    static int blue(int rgb) {
        return rgb & 0xFF;
    }
}
