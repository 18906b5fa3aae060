package io.tensorfeed.settings;

import java.util.Locale;

/** How constants are written in configuration and records. */
public final class Spelling {
    private Spelling() {}

    /** {@code CENTER_CROP} is {@code center-crop}. */
    public static String of(Enum<?> constant) {
        return constant.name().toLowerCase(Locale.ROOT).replace('_', '-');
    }
}
