package io.tensorfeed.recipe;

import io.tensorfeed.settings.InvalidSettingException;

/** Checks the settings that need not be whole numbers. */
final class Ranges {
    private Ranges() {}

    static void require(String key, double value, int least, int most) {
        if (!(value >= least && value <= most)) {
            throw new InvalidSettingException(key, key + " must be from " + least + " to " + most + ", not " + value);
        }
    }
}
