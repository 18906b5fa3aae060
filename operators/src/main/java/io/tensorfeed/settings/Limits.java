package io.tensorfeed.settings;

import static io.tensorfeed.settings.InvalidSettingException.requireRange;

import io.tensorfeed.schemas.Internal;
import java.io.Serializable;

/**
 * Past any of these, a frame is rejected as {@code TOO_LARGE}.
 *
 * @param maxRegions of a frame, and the most tiles that one recipe may slice it into
 * @param maxTensorBytes of all of a frame's tensors together
 */
public record Limits(
        int maxSide, int maxDataBytes, int maxRegions, int maxStreamIdBytes, int maxAttributeBytes, int maxTensorBytes)
        implements Serializable {

    /** The highest that {@code maxRegions} can be. */
    @Internal
    public static final int MOST_REGIONS = 16_384;

    public static final Limits DEFAULT = new Limits(16_384, 128 << 20, 256, 1 << 10, 64 << 10, 256 << 20);

    public Limits {
        requireRange("maxSide", maxSide, 1, 65_535);
        requireRange("maxDataBytes", maxDataBytes, 1, 1 << 30);
        requireRange("maxRegions", maxRegions, 0, MOST_REGIONS);
        requireRange("maxStreamIdBytes", maxStreamIdBytes, 1, 64 << 10);
        requireRange("maxAttributeBytes", maxAttributeBytes, 0, 1 << 20);
        requireRange("maxTensorBytes", maxTensorBytes, 1, 1 << 30);
    }
}
