package io.tensorfeed.job.kafka;

import io.tensorfeed.job.config.ConfigException;
import io.tensorfeed.job.config.Delivery;
import io.tensorfeed.job.config.JobConfig;
import io.tensorfeed.job.config.KafkaSettings;
import io.tensorfeed.schemas.client.segments.SizeLimit;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Properties;
import java.util.UUID;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.clients.producer.ProducerConfig;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;

/** The properties of the job's Kafka clients: its defaults, then the user's, with the guarantees kept. */
public final class ClientProperties {
    /** The most that a broker allows unless its transaction.max.timeout.ms is raised. */
    private static final Duration TRANSACTION_TIMEOUT = Duration.ofMinutes(15);

    /** A transaction stays open for an interval and a checkpoint, and should outlive one failed checkpoint too. */
    private static final int INTERVALS_IN_A_TIMEOUT = 3;

    private static final int PRODUCER_BYTES = 64 << 20;

    /** Why the job decides a property. A user may repeat one of {@code allowed}, and nothing else. */
    private record Fixed(String reason, List<String> allowed) {}

    private static final String ENCODING = "the job encodes and decodes its own records";
    private static final String ORDER = "a stream would not stay in order on one partition";
    private static final Map<String, Fixed> FIXED = Map.ofEntries(
            fixed("isolation.level", "aborted frames would be converted", "read_committed"),
            fixed("enable.auto.commit", "offsets would be committed ahead of the output", "false"),
            fixed("auto.offset.reset", "the setting start decides that"),
            fixed("acks", "output could be lost when a broker fails", "all", "-1"),
            fixed("enable.idempotence", "a retry could repeat or reorder output", "true"),
            fixed("transactional.id", "it is derived from the setting name"),
            fixed("transaction.two.phase.commit.enable", "Flink runs the commit itself", "false"),
            fixed("partitioner.class", ORDER),
            fixed("partitioner.ignore.keys", ORDER, "false"),
            fixed("key.serializer", ENCODING),
            fixed("value.serializer", ENCODING),
            fixed("key.deserializer", ENCODING),
            fixed("value.deserializer", ENCODING));

    private ClientProperties() {}

    private static Map.Entry<String, Fixed> fixed(String key, String reason, String... allowed) {
        return Map.entry(key, new Fixed(reason, List.of(allowed)));
    }

    public static Properties consumer(JobConfig config) throws ConfigException {
        Properties properties = new Properties();
        properties.setProperty("group.id", config.name());
        properties.setProperty("isolation.level", "read_committed");
        properties.setProperty("enable.auto.commit", "false");
        properties.setProperty("allow.auto.create.topics", "false");
        // The connector would leave an added partition unread for five minutes.
        properties.setProperty("partition.discovery.interval.ms", "10000");
        // The source queues about four polls, so these three bound its memory. A larger record still comes, alone.
        // Fetches are counted before decompression, so for a compressed topic only the count of records is a bound.
        properties.setProperty("max.poll.records", "2");
        properties.setProperty("fetch.max.bytes", String.valueOf(16 << 20));
        properties.setProperty("max.partition.fetch.bytes", String.valueOf(8 << 20));
        // -1 lets the kernel grow the window; Kafka's fixed 64 KiB throttles large records.
        properties.setProperty("receive.buffer.bytes", "-1");
        properties.setProperty("key.deserializer", ByteArrayDeserializer.class.getName());
        properties.setProperty("value.deserializer", ByteArrayDeserializer.class.getName());
        addUsers(properties, config.kafka(), "consumer", config.kafka().consumer());
        try {
            new ConsumerConfig(properties);
        } catch (KafkaException e) {
            throw ClientErrors.refused("kafka.consumer", e);
        }
        return properties;
    }

    public static Properties producer(JobConfig config) throws ConfigException {
        Properties properties = new Properties();
        properties.setProperty("acks", "all");
        // When it is explicit, Kafka refuses the settings that would otherwise turn it off in silence.
        properties.setProperty("enable.idempotence", "true");
        properties.setProperty("max.request.size", String.valueOf(PRODUCER_BYTES));
        properties.setProperty("send.buffer.bytes", "-1");
        properties.setProperty("transaction.timeout.ms", String.valueOf(TRANSACTION_TIMEOUT.toMillis()));
        addUsers(properties, config.kafka(), "producer", config.kafka().producer());
        ProducerConfig parsed;
        try {
            parsed = SizeLimit.parse(properties);
        } catch (KafkaException e) {
            throw ClientErrors.refused("kafka.producer", e);
        }
        properties.putIfAbsent(
                "buffer.memory", String.valueOf(Math.max(PRODUCER_BYTES, parsed.getInt("max.request.size"))));
        int timeout = parsed.getInt("transaction.timeout.ms");
        long needed = config.checkpointInterval().toMillis() * INTERVALS_IN_A_TIMEOUT;
        if (config.delivery() == Delivery.EXACTLY_ONCE && timeout < needed) {
            throw new ConfigException("transaction.timeout.ms is " + timeout + ", but a checkpoint every "
                    + config.checkpointInterval().toMillis() + " ms needs " + needed
                    + " or more, since an expired transaction loses its output; shorten checkpointInterval, or raise"
                    + " transaction.timeout.ms under kafka.producer and the brokers' transaction.max.timeout.ms");
        }
        return properties;
    }

    /**
     * The sink aborts every open transaction whose id starts with its prefix. The digest keeps the deployment "dock"
     * from aborting those of "dock-2". Releases must agree on it.
     */
    public static String transactionalIdPrefix(String name) {
        String digest =
                UUID.nameUUIDFromBytes(name.getBytes(StandardCharsets.UTF_8)).toString();
        return name + "-" + digest.substring(0, 8);
    }

    private static void addUsers(Properties properties, KafkaSettings kafka, String end, Map<String, String> own)
            throws ConfigException {
        if (kafka.bootstrap() != null) {
            properties.setProperty("bootstrap.servers", kafka.bootstrap());
        }
        addSection(properties, "kafka.properties", kafka.properties());
        addSection(properties, "kafka." + end, own);
        if (ClientErrors.addressWithoutLogin(properties).isEmpty()) {
            throw new ConfigException("kafka.bootstrap is not set; give the brokers as HOST:PORT");
        }
    }

    private static void addSection(Properties properties, String section, Map<String, String> given)
            throws ConfigException {
        for (Map.Entry<String, String> entry : given.entrySet()) {
            Fixed fixed = FIXED.get(entry.getKey());
            if (fixed == null) {
                properties.setProperty(entry.getKey(), entry.getValue());
            } else if (!fixed.allowed().contains(entry.getValue().strip().toLowerCase(Locale.ROOT))) {
                String rule = fixed.allowed().isEmpty()
                        ? " cannot be set: "
                        : " must be " + fixed.allowed().get(0) + ", or ";
                throw new ConfigException(section + ": " + entry.getKey() + rule + fixed.reason() + "; remove it");
            }
        }
    }
}
