package io.tensorfeed.recipe;

import java.io.Serializable;

/** Pixels of padding added on each side after the fit. */
public record Border(int left, int top, int right, int bottom) implements Serializable {
    public static final Border NONE = new Border(0, 0, 0, 0);
}
