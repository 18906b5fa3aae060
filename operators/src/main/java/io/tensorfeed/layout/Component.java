package io.tensorfeed.layout;

/**
 * Where the samples of one colour component lie. That of pixel (x, y) is in row {@code y >> shiftY} of the plane, at
 * byte {@code offset + (x >> shiftX) * step}; packings that share bytes between samples address the row themselves.
 */
public record Component(int plane, int offset, int step, int shiftX, int shiftY) {}
