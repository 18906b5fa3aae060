package io.tensorfeed.recipe;

/** A tensor's channels, in order. */
public enum Channels {
    RGB,
    BGR,
    GRAY;

    public int count() {
        return this == GRAY ? 1 : 3;
    }
}
