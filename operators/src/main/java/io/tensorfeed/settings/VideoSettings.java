package io.tensorfeed.settings;

import static io.tensorfeed.settings.InvalidSettingException.requireRange;

import java.io.Serializable;
import java.time.Duration;

/**
 * How H.264 and HEVC streams are decoded.
 *
 * @param maxDecoders the most decoders in a process; each stream that is being decoded has one
 * @param maxGpuDecoders the most of them on one GPU; further streams are decoded in software
 * @param maxDecoderBytes the cap on the estimated memory of a process's decoders, on the host and on GPUs together
 * @param idleTimeout how long a stream may be silent before its last pictures are released and its decoder is given up
 * @param maxReplayRecords the most records of a stream that are decoded again to resume it between two entry points
 * @param maxReplayBytes the most bytes of a stream that are kept in state for that
 */
public record VideoSettings(
        OnLoss onLoss,
        int maxDecoders,
        int maxGpuDecoders,
        long maxDecoderBytes,
        Duration idleTimeout,
        int maxReplayRecords,
        int maxReplayBytes)
        implements Serializable {

    public static final VideoSettings DEFAULT =
            new VideoSettings(OnLoss.WAIT, 512, 280, 24L << 30, Duration.ofSeconds(30), 18_000, 16 << 20);

    public VideoSettings {
        requireRange("maxDecoders", maxDecoders, 1, 65_536);
        requireRange("maxGpuDecoders", maxGpuDecoders, 0, 65_536);
        requireRange("maxDecoderBytes", maxDecoderBytes, 1 << 20, 1L << 40);
        if (idleTimeout.compareTo(Duration.ofMillis(100)) < 0 || idleTimeout.compareTo(Duration.ofHours(24)) > 0) {
            throw new InvalidSettingException("idleTimeout", "idleTimeout must be from 100ms to 24h");
        }
        requireRange("maxReplayRecords", maxReplayRecords, 0, 1_000_000);
        requireRange("maxReplayBytes", maxReplayBytes, 0, 1 << 30);
    }

    public VideoSettings withOnLoss(OnLoss onLoss) {
        return new VideoSettings(
                onLoss, maxDecoders, maxGpuDecoders, maxDecoderBytes, idleTimeout, maxReplayRecords, maxReplayBytes);
    }

    public VideoSettings withDecoders(int maxDecoders, int maxGpuDecoders, long maxDecoderBytes) {
        return new VideoSettings(
                onLoss, maxDecoders, maxGpuDecoders, maxDecoderBytes, idleTimeout, maxReplayRecords, maxReplayBytes);
    }

    public VideoSettings withIdleTimeout(Duration idleTimeout) {
        return new VideoSettings(
                onLoss, maxDecoders, maxGpuDecoders, maxDecoderBytes, idleTimeout, maxReplayRecords, maxReplayBytes);
    }

    public VideoSettings withReplay(int maxReplayRecords, int maxReplayBytes) {
        return new VideoSettings(
                onLoss, maxDecoders, maxGpuDecoders, maxDecoderBytes, idleTimeout, maxReplayRecords, maxReplayBytes);
    }
}
