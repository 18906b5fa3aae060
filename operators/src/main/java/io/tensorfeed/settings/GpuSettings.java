package io.tensorfeed.settings;

import static io.tensorfeed.settings.InvalidSettingException.requireRange;

import java.io.Serializable;

/**
 * How the CUDA backend uses a GPU. None of these changes a tensor.
 *
 * @param chunkBytes about how much of a frame is uploaded at a time
 * @param depth the most raw frames in flight
 * @param jpegBatch the most JPEG frames decoded in one call; twice as many may be in flight
 * @param maxMemoryBytes the cap on a converter's device buffers, and likewise on its pinned ones
 */
public record GpuSettings(int chunkBytes, int depth, int jpegBatch, int maxMemoryBytes) implements Serializable {
    public static final GpuSettings DEFAULT = new GpuSettings(1 << 20, 3, 16, 1 << 30);

    public GpuSettings {
        requireRange("chunkBytes", chunkBytes, 1, 1 << 30);
        requireRange("depth", depth, 1, 64);
        requireRange("jpegBatch", jpegBatch, 1, 64);
        requireRange("maxMemoryBytes", maxMemoryBytes, 1 << 20, 2000 << 20);
    }
}
