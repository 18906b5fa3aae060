package io.tensorfeed.plan;

import io.tensorfeed.recipe.Dtype;
import io.tensorfeed.recipe.Values;

/** The bits that a recipe stores for each level of each output channel. Immutable. */
public final class ValueTable {
    public static final int LEVELS = 256;

    private final Values values;
    private final float[] mean;
    private final float[] std;
    private final int[] bits;

    public ValueTable(Values values) {
        int channels = values.channels().count();
        this.values = values;
        mean = new float[channels];
        std = new float[channels];
        bits = new int[channels * LEVELS];
        for (int channel = 0; channel < channels; channel++) {
            mean[channel] = values.mean().get(channel);
            std[channel] = values.std().get(channel);
            for (int level = 0; level < LEVELS; level++) {
                bits[channel * LEVELS + level] = compute(channel, level);
            }
        }
    }

    public int lookUp(int channel, int level) {
        return bits[channel * LEVELS + level];
    }

    /** Replaces each level with its bits. */
    public void lookUp(int channel, int[] levels) {
        int base = channel * LEVELS;
        for (int i = 0; i < levels.length; i++) {
            levels[i] = bits[base + levels[i]];
        }
    }

    /** The bits of a channel's padding. */
    public int padding(int channel) {
        int level = values.padValue().get(channel);
        return values.normalizePadding() ? lookUp(channel, level) : encode(values.dtype(), level);
    }

    /** For deep input, whose levels lie between the table's. */
    public int compute(int channel, float level) {
        return encode(values.dtype(), (level / values.divisor() - mean[channel]) / std[channel]);
    }

    /** Rounds to nearest, ties to even. Settings that pass their checks cannot make a NaN. */
    public static int encode(Dtype dtype, float value) {
        return switch (dtype) {
            case FLOAT32 -> Float.floatToRawIntBits(value);
            case FLOAT16 -> float16(value);
            case BFLOAT16 -> shiftToNearestEven(Float.floatToRawIntBits(value), 16);
            case UINT8 -> (int) Math.rint(value);
        };
    }

    private static int float16(float value) {
        int sign = Float.floatToRawIntBits(value) >>> 31 << 15;
        float size = Math.abs(value);
        if (size < 0x1p-14f) {
            return sign | (int) Math.rint(size * 0x1p24f);
        }
        int rebiased = Float.floatToRawIntBits(size) - ((127 - 15) << 23);
        return sign | Math.min(0x7c00, shiftToNearestEven(rebiased, 13));
    }

    private static int shiftToNearestEven(int bits, int shift) {
        return (bits + (1 << (shift - 1)) - 1 + (bits >>> shift & 1)) >>> shift;
    }
}
