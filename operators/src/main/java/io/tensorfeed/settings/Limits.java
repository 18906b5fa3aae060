package io.tensorfeed.settings;

import static io.tensorfeed.settings.InvalidSettingException.requireRange;

import java.io.Serializable;

/**
 * Past any of these, a frame is rejected as {@code TOO_LARGE}.
 *
 * @param maxTensorBytes of all of a frame's tensors together
 */
public record Limits(
        int maxSide, int maxDataBytes, int maxRegions, int maxStreamIdBytes, int maxAttributeBytes, int maxTensorBytes)
        implements Serializable {
    public static final Limits DEFAULT = new Limits(16_384, 128 << 20, 256, 1 << 10, 64 << 10, 256 << 20);

    public Limits {
        requireRange("maxSide", maxSide, 1, 65_535);
        requireRange("maxDataBytes", maxDataBytes, 1, 1 << 30);
        requireRange("maxRegions", maxRegions, 0, 16_384);
        requireRange("maxStreamIdBytes", maxStreamIdBytes, 1, 64 << 10);
        requireRange("maxAttributeBytes", maxAttributeBytes, 0, 1 << 20);
        requireRange("maxTensorBytes", maxTensorBytes, 1, 1 << 30);
    }
}
