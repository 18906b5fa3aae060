package io.tensorfeed.recipe;

import io.tensorfeed.settings.InvalidSettingException;
import io.tensorfeed.settings.Spelling;
import java.io.Serializable;
import java.util.Collections;
import java.util.List;

/**
 * The settings of a recipe that decide what is stored for a pixel. Lists hold one value for each output channel. For
 * {@code uint8}, which is not normalised, divisor, mean and std are reset to 1, 0 and 1. Immutable. The constructor
 * throws {@link InvalidSettingException} for a value that cannot work.
 *
 * @param normalizePadding whether {@code padValue} is normalised like a pixel, or else stored as it is
 */
public record Values(
        Channels channels,
        List<Integer> padValue,
        float divisor,
        List<Float> mean,
        List<Float> std,
        Dtype dtype,
        TensorLayout layout,
        boolean normalizePadding)
        implements Serializable {
    public Values {
        if (dtype == Dtype.UINT8) {
            divisor = 1;
            mean = List.of(0f);
            std = List.of(1f);
            normalizePadding = true;
        }
        padValue = perChannel("padValue", padValue, channels);
        mean = perChannel("mean", mean, channels);
        std = perChannel("std", std, channels);
        padValue.forEach(value -> InvalidSettingException.requireRange("padValue", value, 0, 255));
        requirePositive("divisor", divisor);
        std.forEach(value -> requirePositive("std", value));
        if (!mean.stream().allMatch(Float::isFinite)) {
            throw new InvalidSettingException("mean", "mean must be finite, not " + mean);
        }
    }

    /** Values whose padding is normalised like a pixel. */
    public Values(
            Channels channels,
            List<Integer> padValue,
            float divisor,
            List<Float> mean,
            List<Float> std,
            Dtype dtype,
            TensorLayout layout) {
        this(channels, padValue, divisor, mean, std, dtype, layout, true);
    }

    private static void requirePositive(String key, float value) {
        if (!(value > 0 && Float.isFinite(value))) {
            throw new InvalidSettingException(key, key + " must be a finite number above 0, not " + value);
        }
    }

    private static <T> List<T> perChannel(String key, List<T> values, Channels channels) {
        if (values.size() == 1) {
            return List.copyOf(Collections.nCopies(channels.count(), values.get(0)));
        }
        if (values.size() != channels.count()) {
            throw new InvalidSettingException(
                    key,
                    key + " has " + values.size() + " numbers, but channels: " + Spelling.of(channels) + " takes "
                            + (channels.count() == 1 ? "one" : "one or three"));
        }
        return List.copyOf(values);
    }
}
