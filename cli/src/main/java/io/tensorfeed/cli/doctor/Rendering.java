package io.tensorfeed.cli.doctor;

import io.tensorfeed.cpu.PixelReader;
import io.tensorfeed.layout.RawFrame;
import io.tensorfeed.recipe.Channels;
import java.util.SplittableRandom;

/** A frame's pixels as the engines see them. */
final class Rendering {
    private static final int SPOTS = 4096;
    private static final int RED = 16;
    private static final int BLUE = 0;

    private final RawFrame frame;
    private final PixelReader reader;
    private final int[] levels = new int[3];
    private final float[] deepLevels = new float[3];

    Rendering(RawFrame frame) {
        this.frame = frame;
        reader = new PixelReader(frame.raster(), frame.array(), frame::rowStart);
    }

    int rgb(int x, int y) {
        if (frame.raster().sampling().isDeep()) {
            reader.readDeep(x, y, Channels.RGB, deepLevels);
            for (int channel = 0; channel < levels.length; channel++) {
                levels[channel] = Math.round(deepLevels[channel]);
            }
        } else {
            reader.read(x, y, Channels.RGB, levels);
        }
        return levels[0] << 16 | levels[1] << 8 | levels[2];
    }

    /**
     * Lower for a likelier picture. A wrong format makes neighbours differ in colour, or where it mistakes luma for chroma, paints
     * the scene in green and magenta.
     */
    double roughness() {
        SplittableRandom random = new SplittableRandom(0);
        int width = frame.raster().width();
        int height = frame.raster().height();
        double sum = 0;
        for (int spot = 0; spot < SPOTS; spot++) {
            int x = random.nextInt(width);
            int y = random.nextInt(height);
            int rgb = rgb(x, y);
            int near = rgb(Math.min(width - 1, x + 2), Math.min(height - 1, y + 2));
            int colour = Math.abs(overGreen(rgb, RED) - overGreen(near, RED))
                    + Math.abs(overGreen(rgb, BLUE) - overGreen(near, BLUE));
            int brightness = Math.abs(green(rgb) - green(near));
            int tint = Math.abs(overGreen(rgb, RED) + overGreen(rgb, BLUE));
            sum += colour + (brightness + tint) / 8.0;
        }
        return sum / SPOTS;
    }

    private static int green(int rgb) {
        return rgb >> 8 & 0xff;
    }

    private static int overGreen(int rgb, int shift) {
        return (rgb >> shift & 0xff) - green(rgb);
    }
}
