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
 * @param diagnostics whether to take one frame at a time in the whole process and wait after each of its stages, so
 *     that a device error names its stage, frame and chunk
 * @param context the kind of context that a slot gets; the first converter to open in a slot decides
 */
public record GpuSettings(
        int chunkBytes, int depth, int jpegBatch, int maxMemoryBytes, boolean diagnostics, ContextKind context)
        implements Serializable {
    public static final GpuSettings DEFAULT = new GpuSettings(2 << 20, 4, 16, 1 << 30);

    public GpuSettings {
        requireRange("chunkBytes", chunkBytes, 1, 1 << 30);
        requireRange("depth", depth, 1, 64);
        requireRange("jpegBatch", jpegBatch, 1, 64);
        requireRange("maxMemoryBytes", maxMemoryBytes, 1 << 20, 2000 << 20);
    }

    public GpuSettings(int chunkBytes, int depth, int jpegBatch, int maxMemoryBytes, boolean diagnostics) {
        this(chunkBytes, depth, jpegBatch, maxMemoryBytes, diagnostics, ContextKind.GREEN);
    }

    public GpuSettings(int chunkBytes, int depth, int jpegBatch, int maxMemoryBytes) {
        this(chunkBytes, depth, jpegBatch, maxMemoryBytes, false);
    }

    public GpuSettings withContext(ContextKind context) {
        return new GpuSettings(chunkBytes, depth, jpegBatch, maxMemoryBytes, diagnostics, context);
    }
}
