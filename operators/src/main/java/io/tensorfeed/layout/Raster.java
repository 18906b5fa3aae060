package io.tensorfeed.layout;

/** What a frame's stored pixels are, wherever they lie. */
public record Raster(Sampling sampling, YuvMatrix matrix, int width, int height) {
    public int rowBytes(int plane) {
        return sampling.planes().get(plane).rowBytes(width);
    }

    public int rows(int plane) {
        return sampling.planes().get(plane).rows(height);
    }

    public int planeCount() {
        return sampling.planes().size();
    }
}
