package io.tensorfeed.job.config;

import java.io.Serializable;
import java.time.Duration;

/**
 * How records that are too large for a topic are split and joined.
 *
 * @param split whether a tensor that is too large goes as segments; if not, its frame is rejected
 * @param timeout how long a frame's next segment may take to reach the topic
 * @param maxPendingBytes of one partition's unfinished frames together
 */
public record SegmentSettings(boolean split, Duration timeout, int maxPendingBytes) implements Serializable {
    public static final SegmentSettings DEFAULT = new SegmentSettings(true, Duration.ofMinutes(1), 256 << 20);
}
