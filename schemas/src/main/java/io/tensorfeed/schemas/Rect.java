package io.tensorfeed.schemas;

import java.io.Serializable;

/** A rectangle of pixels. */
public record Rect(int x, int y, int width, int height) implements Serializable {}
