package io.tensorfeed.cpu;

/** Clamps rows of levels. */
final class Levels {
    private Levels() {}

    /** To 0..255, by masks: Java 17 makes vector instructions of these, and not of {@code Math.min} and {@code max}. */
    static void clamp(int[] levels) {
        for (int i = 0; i < levels.length; i++) {
            int level = levels[i];
            levels[i] = (level | ((255 - level) >> 31)) & ~(level >> 31) & 255;
        }
    }
}
