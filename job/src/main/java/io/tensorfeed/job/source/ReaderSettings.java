package io.tensorfeed.job.source;

import io.tensorfeed.job.config.JobConfig;
import io.tensorfeed.job.config.SegmentSettings;
import io.tensorfeed.schemas.client.segments.Reassembler;
import io.tensorfeed.schemas.registry.RegistrySettings;
import io.tensorfeed.settings.Checks;
import java.io.Serializable;
import java.time.Duration;
import java.util.Comparator;
import java.util.Properties;
import java.util.function.BinaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What a slot's reader needs of the configuration. */
record ReaderSettings(
        Properties consumer,
        Reassembler.Bounds bounds,
        @Nullable RegistrySettings registry,
        Duration silence) implements Serializable {

    /** Room for a frame's other fields, at the highest limits that can be configured. */
    private static final int BESIDE_DATA = 4 << 20;

    /** With no {@code silence} the reader still tells when it has caught up, so that streams can be found down. */
    private static final Duration LONGEST_SILENCE = Duration.ofSeconds(16);

    static ReaderSettings of(JobConfig config, Properties consumer) {
        SegmentSettings segments = config.segments();
        long largest = Math.min((long) config.limits().maxDataBytes() + BESIDE_DATA, segments.maxPendingBytes());
        return new ReaderSettings(
                consumer,
                new Reassembler.Bounds(largest, segments.maxPendingBytes(), segments.timeout()),
                config.registry(),
                shortestSilence(config.checks()));
    }

    private static Duration shortestSilence(Checks checks) {
        return Stream.concat(
                        Stream.ofNullable(checks.silence()),
                        checks.byStream().silences().stream().flatMap(rule -> Stream.ofNullable(rule.time())))
                .reduce(LONGEST_SILENCE, BinaryOperator.minBy(Comparator.naturalOrder()));
    }

    /** The consumer's properties may hold secrets. */
    @Override
    public String toString() {
        return "ReaderSettings[" + bounds + "]";
    }
}
