package io.tensorfeed.job.source;

import io.tensorfeed.job.config.JobConfig;
import io.tensorfeed.job.config.SegmentSettings;
import io.tensorfeed.schemas.client.segments.Reassembler;
import io.tensorfeed.schemas.registry.RegistrySettings;
import java.io.Serializable;
import java.time.Duration;
import java.util.Arrays;
import java.util.Collections;
import java.util.Objects;
import java.util.Properties;
import org.jspecify.annotations.Nullable;

/** What a slot's reader needs of the configuration. */
record ReaderSettings(
        Properties consumer,
        Reassembler.Bounds bounds,
        @Nullable RegistrySettings registry,
        Duration silence) implements Serializable {

    /** Room for a frame's other fields, at the highest limits that can be configured. */
    private static final int BESIDE_DATA = 4 << 20;

    /** The reader always tells when it has caught up, since that is how a stream with no {@code silence} is found down. */
    private static final Duration LONGEST_SILENCE = Duration.ofSeconds(16);

    static ReaderSettings of(JobConfig config, Properties consumer) {
        SegmentSettings segments = config.segments();
        long largest = Math.min((long) config.limits().maxDataBytes() + BESIDE_DATA, segments.maxPendingBytes());
        return new ReaderSettings(
                consumer,
                new Reassembler.Bounds(largest, segments.maxPendingBytes(), segments.timeout()),
                config.registry(),
                Collections.min(Arrays.asList(
                        LONGEST_SILENCE,
                        Objects.requireNonNullElse(config.checks().silence(), LONGEST_SILENCE))));
    }

    /** The consumer's properties may hold secrets. */
    @Override
    public String toString() {
        return "ReaderSettings[" + bounds + "]";
    }
}
