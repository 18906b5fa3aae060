package io.tensorfeed.engine;

/**
 * What an engine has done since it opened, and what it holds now.
 *
 * @param decoderFallbacks JPEG frames that have not had the engine's best decoder
 * @param buffers sets of a pinned and a device buffer, each of which serves one frame at a time
 * @param allocations how many such sets have been made
 * @param uses how many frames have had one
 */
public record EngineStats(
        long bytesUploaded,
        long bytesDownloaded,
        long decoderFallbacks,
        long pinnedBytes,
        long deviceBytes,
        int buffers,
        int buffersInUse,
        long allocations,
        long uses) {

    /** Of an engine that has no device. */
    public static final EngineStats NONE = new EngineStats(0, 0, 0, 0, 0, 0, 0, 0, 0);
}
