package io.tensorfeed.job.config;

import java.io.Serializable;
import java.util.List;
import java.util.Map;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * How to reach Kafka. Any value may be a secret, so {@link #toString} shows only the keys.
 *
 * @param properties for every client; {@code consumer} and {@code producer} override them at one end
 */
public record KafkaSettings(
        @Nullable String bootstrap,
        Map<String, String> properties,
        Map<String, String> consumer,
        Map<String, String> producer)
        implements Serializable {

    public static final KafkaSettings NONE = new KafkaSettings(null, Map.of(), Map.of(), Map.of());

    /** How the names begin of the properties that lead to a cluster or log in to it. */
    private static final List<String> CONNECTION = List.of("bootstrap.", "security.", "sasl.", "ssl.");

    public KafkaSettings {
        properties = Map.copyOf(properties);
        consumer = Map.copyOf(consumer);
        producer = Map.copyOf(producer);
    }

    /** Whether a property says where a cluster is or how to log in to it, and so means nothing to another. */
    public static boolean isConnection(String property) {
        return CONNECTION.stream().anyMatch(property::startsWith);
    }

    @Override
    public String toString() {
        return "KafkaSettings[bootstrap=" + (bootstrap == null ? "unset" : "set")
                + ", properties=" + new TreeSet<>(properties.keySet())
                + ", consumer=" + new TreeSet<>(consumer.keySet())
                + ", producer=" + new TreeSet<>(producer.keySet()) + "]";
    }
}
