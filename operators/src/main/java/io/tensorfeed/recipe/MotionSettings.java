package io.tensorfeed.recipe;

import io.tensorfeed.settings.InvalidSettingException;
import java.io.Serializable;
import java.time.Duration;

/**
 * When a picture differs enough from the last one chosen to be chosen too. Immutable.
 *
 * @param threshold luma has changed where it differs by more than this many of its 255 levels
 * @param area the least fraction of the luma that must have changed
 * @param atLeastEvery after this much capture time, a picture is chosen though nothing has changed
 */
public record MotionSettings(int threshold, double area, Duration atLeastEvery) implements Serializable {
    private static final Duration LONGEST = Duration.ofDays(365);

    public static final MotionSettings DEFAULT = new MotionSettings(25, 0.005, Duration.ofSeconds(10));

    public MotionSettings {
        InvalidSettingException.requireRange("threshold", threshold, 0, 254);
        if (!(area > 0 && area <= 1)) {
            throw new InvalidSettingException(
                    "area", "area is a fraction of the picture, above 0 and at most 1, not " + area);
        }
        if (atLeastEvery.compareTo(Duration.ofMillis(1)) < 0 || atLeastEvery.compareTo(LONGEST) > 0) {
            throw new InvalidSettingException(
                    "atLeastEvery", "atLeastEvery must be from 1ms to " + LONGEST.toHours() + "h");
        }
    }
}
