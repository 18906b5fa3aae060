package io.tensorfeed.schemas.client;

import java.util.Map;
import java.util.Properties;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.clients.producer.ProducerConfig;
import org.apache.kafka.common.config.ConfigDef;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;

/** Kafka client settings for records from a kilobyte to many megabytes. The user's own always win. */
final class ClientDefaults {
    /** Leaves a socket's buffer to the operating system, which grows it; Kafka's own sizes are fixed and small. */
    private static final String AUTOMATIC = "-1";

    /** The default limit on a frame's data, and room for its other fields. */
    private static final int LARGEST_FRAME = 129 << 20;

    /** Kafka's own 16 KiB hold one video frame, and a request carries only one batch for each partition. */
    private static final int BATCH_BYTES = 128 << 10;

    /** How soon a consumer finds partitions that were added. Kafka's own default is five minutes. */
    private static final String NEW_PARTITIONS_MILLIS = "10000";

    private ClientDefaults() {}

    static Properties producer(Properties user) {
        Properties all = overridden(
                Map.of(
                        ProducerConfig.MAX_REQUEST_SIZE_CONFIG,
                        String.valueOf(LARGEST_FRAME),
                        ProducerConfig.BUFFER_MEMORY_CONFIG,
                        String.valueOf(LARGEST_FRAME),
                        ProducerConfig.SEND_BUFFER_CONFIG,
                        AUTOMATIC,
                        ProducerConfig.LINGER_MS_CONFIG,
                        "0"),
                user);
        // Kafka refuses every record if one batch is more than all of its memory.
        String memory = ProducerConfig.BUFFER_MEMORY_CONFIG;
        long room = (Long) ConfigDef.parseType(memory, all.get(memory), ConfigDef.Type.LONG);
        all.putIfAbsent(ProducerConfig.BATCH_SIZE_CONFIG, String.valueOf(Math.min(BATCH_BYTES, room)));
        return all;
    }

    static Properties consumer(Properties user) {
        return overridden(
                Map.of(
                        ConsumerConfig.KEY_DESERIALIZER_CLASS_CONFIG,
                        ByteArrayDeserializer.class.getName(),
                        ConsumerConfig.VALUE_DESERIALIZER_CLASS_CONFIG,
                        ByteArrayDeserializer.class.getName(),
                        ConsumerConfig.ISOLATION_LEVEL_CONFIG,
                        "read_committed",
                        ConsumerConfig.AUTO_OFFSET_RESET_CONFIG,
                        "earliest",
                        ConsumerConfig.ALLOW_AUTO_CREATE_TOPICS_CONFIG,
                        "false",
                        ConsumerConfig.MAX_PARTITION_FETCH_BYTES_CONFIG,
                        String.valueOf(16 << 20),
                        ConsumerConfig.METADATA_MAX_AGE_CONFIG,
                        NEW_PARTITIONS_MILLIS,
                        ConsumerConfig.RECEIVE_BUFFER_CONFIG,
                        AUTOMATIC),
                user);
    }

    private static Properties overridden(Map<String, String> defaults, Properties user) {
        Properties all = new Properties();
        all.putAll(defaults);
        // The names include those that the user's properties inherit; putAll adds values that are not strings.
        user.stringPropertyNames().forEach(name -> all.put(name, user.getProperty(name)));
        all.putAll(user);
        return all;
    }
}
