package io.tensorfeed.convert;

import io.tensorfeed.schemas.FindingCode;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.function.IntToDoubleFunction;

/** Plays gray footage under a ticking clock, and simulates what can happen to a camera. */
final class FaultyCamera {
    /** {@code fault} is the warning that is due, if any. */
    enum Condition {
        HEALTHY(null),
        DIM(null),
        STILL(null),
        STILL_DENOISED(null),
        DARK(FindingCode.DARK),
        COVERED(FindingCode.DARK),
        SOFT(FindingCode.OUT_OF_FOCUS),
        BLURRED(FindingCode.OUT_OF_FOCUS),
        FROZEN(FindingCode.FROZEN_SCENE);

        final FindingCode fault;

        Condition(FindingCode fault) {
            this.fault = fault;
        }
    }

    final int width;
    final int height;
    private final List<byte[]> footage;
    private final Random random = new Random(1);
    private final float[] noise;
    private int played;

    FaultyCamera(int width, int height, List<byte[]> footage) {
        this.width = width;
        this.height = height;
        this.footage = footage;
        noise = new float[4 * width * height];
        for (int at = 0; at < noise.length; at++) {
            noise[at] = (float) random.nextGaussian();
        }
    }

    byte[] next(Condition condition, long second) {
        boolean moves = !Set.of(Condition.STILL, Condition.STILL_DENOISED, Condition.FROZEN)
                .contains(condition);
        played += moves ? 1 : 0;
        byte[] taken = footage.get(played % footage.size());
        byte[] picture =
                switch (condition) {
                    case HEALTHY, FROZEN -> taken.clone();
                    case DIM -> noisy(at -> (taken[at] & 0xff) / 3f, 3);
                    case STILL -> noisy(at -> taken[at] & 0xff, 2);
                    case STILL_DENOISED -> noisy(at -> taken[at] & 0xff, 0.5);
                    case DARK -> noisy(at -> 4 + (taken[at] & 0xff) / 16f, 5);
                    case COVERED -> noisy(at -> 60 + 50f * (at % width) / width, 6);
                    case SOFT -> noisy(blurred(taken, width / 160), 2);
                    case BLURRED -> noisy(blurred(taken, width / 64), 2);
                };
        for (int y = height / 30; y < height / 12; y++) {
            for (int x = 0; x < width / 3; x++) {
                picture[y * width + width / 30 + x] = (byte) ((second * 2654435761L >> (x * 96 / width)) % 2 * 255);
            }
        }
        return picture;
    }

    private byte[] noisy(IntToDoubleFunction level, double deviation) {
        byte[] picture = new byte[width * height];
        int from = random.nextInt(noise.length - picture.length);
        for (int at = 0; at < picture.length; at++) {
            picture[at] = (byte) Math.max(0, Math.min(255, (int)
                    (level.applyAsDouble(at) + deviation * noise[from + at] + 0.5)));
        }
        return picture;
    }

    /** Two box filters each way, which come near to a Gaussian blur. */
    private IntToDoubleFunction blurred(byte[] picture, int radius) {
        float[] levels = new float[picture.length];
        for (int at = 0; at < levels.length; at++) {
            levels[at] = picture[at] & 0xff;
        }
        float[] twice =
                boxed(boxed(boxed(boxed(levels, width, radius), height, radius), width, radius), height, radius);
        return at -> twice[at];
    }

    /** Filters along rows of this length, and gives the result transposed. */
    private static float[] boxed(float[] levels, int length, int radius) {
        int rows = levels.length / length;
        float[] out = new float[levels.length];
        for (int y = 0; y < rows; y++) {
            float sum = levels[y * length] * (2 * radius + 1);
            for (int x = -radius; x < length; x++) {
                sum += levels[y * length + Math.min(length - 1, x + radius)]
                        - levels[y * length + Math.max(0, x - radius - 1)];
                if (x >= 0) {
                    out[x * rows + y] = sum / (2 * radius + 1);
                }
            }
        }
        return out;
    }
}
