package io.tensorfeed.job.source;

import io.tensorfeed.job.config.JobConfig;
import io.tensorfeed.job.config.SegmentSettings;
import io.tensorfeed.schemas.WriterSchemas;
import io.tensorfeed.schemas.client.segments.Reassembler;
import io.tensorfeed.schemas.registry.RegistrySettings;
import io.tensorfeed.schemas.registry.SchemaRegistry;
import io.tensorfeed.settings.Checks;
import java.io.Serializable;
import java.time.Duration;
import java.util.Comparator;
import java.util.Properties;
import java.util.function.BinaryOperator;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What a slot's reader needs of the configuration. */
record ReaderSettings(
        Properties consumer,
        Reassembler.Bounds bounds,
        @Nullable RegistrySettings registry,
        Duration silence,
        Quarantine quarantine)
        implements Serializable {

    /** Room for a frame's other fields, at the highest limits that can be configured. */
    private static final int BESIDE_DATA = 4 << 20;

    /** With no {@code silence} the reader still tells when it has caught up, so that streams can be found down. */
    private static final Duration LONGEST_SILENCE = Duration.ofSeconds(16);

    static ReaderSettings of(JobConfig config, Properties consumer) {
        Properties properties = new Properties();
        properties.putAll(consumer);
        // The connector's builder adds these to a copy that only its own reader sees. Wherever the job started, it goes
        // on with the oldest frame that is left when retention has deleted a saved offset.
        properties.setProperty("auto.offset.reset", "earliest");
        properties.putIfAbsent("client.id.prefix", consumer.getProperty("group.id"));
        SegmentSettings segments = config.segments();
        long largest = Math.min((long) config.limits().maxDataBytes() + BESIDE_DATA, segments.maxPendingBytes());
        return new ReaderSettings(
                properties,
                new Reassembler.Bounds(largest, segments.maxPendingBytes(), segments.timeout()),
                config.registry(),
                shortestSilence(config.checks()),
                new Quarantine(config.checks().quarantine()));
    }

    private static Duration shortestSilence(Checks checks) {
        return Stream.concat(
                        Stream.ofNullable(checks.silence()),
                        checks.byStream().silences().stream().flatMap(rule -> Stream.ofNullable(rule.time())))
                .reduce(LONGEST_SILENCE, BinaryOperator.minBy(Comparator.naturalOrder()));
    }

    /** Gives each topic's schemas, from one new client of the registry. */
    Function<String, WriterSchemas> openSchemas() {
        return registry == null ? topic -> WriterSchemas.NONE : new SchemaRegistry(registry)::forTopic;
    }

    /** The consumer's properties may hold secrets. */
    @Override
    public String toString() {
        return "ReaderSettings[" + bounds + "]";
    }
}
