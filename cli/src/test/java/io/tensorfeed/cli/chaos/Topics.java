package io.tensorfeed.cli.chaos;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.tensorfeed.cli.cluster.Await;
import java.io.ByteArrayOutputStream;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;

/** Reads output as a client in another language would: a plain consumer, and segments joined as the docs say. */
final class Topics {
    static final String SEGMENT = "tensorfeed.segment.";

    interface Reader {
        void accept(byte[] record) throws Exception;
    }

    /** How many records came in segments, and how many runs of segments broke off. */
    record Segments(int joined, int broken) {}

    private final Map<String, ByteArrayOutputStream> partial = new HashMap<>();
    private int joined;
    private int broken;

    private Topics() {}

    /** Reads every committed record. Its writers must have stopped: a transaction left open fails the test. */
    static Segments readAll(Properties kafka, String topic, Reader reader) throws Exception {
        Topics topics = new Topics();
        try (KafkaConsumer<byte[], byte[]> uncommitted = consumer(kafka, "read_uncommitted");
                KafkaConsumer<byte[], byte[]> consumer = consumer(kafka, "read_committed")) {
            List<TopicPartition> partitions = consumer.partitionsFor(topic).stream()
                    .map(partition -> new TopicPartition(topic, partition.partition()))
                    .toList();
            Await.until(
                    "every transaction on " + topic + " to end",
                    () -> consumer.endOffsets(partitions).equals(uncommitted.endOffsets(partitions)));
            Map<TopicPartition, Long> ends = consumer.endOffsets(partitions);
            consumer.assign(partitions);
            consumer.seekToBeginning(partitions);
            while (partitions.stream().anyMatch(partition -> consumer.position(partition) < ends.get(partition))) {
                for (ConsumerRecord<byte[], byte[]> record : consumer.poll(Duration.ofMillis(100))) {
                    topics.take(record, reader);
                }
            }
        }
        return new Segments(topics.joined, topics.broken + topics.partial.size());
    }

    private void take(ConsumerRecord<byte[], byte[]> record, Reader reader) throws Exception {
        if (record.headers().lastHeader(SEGMENT + "id") == null) {
            reader.accept(record.value());
            return;
        }
        String id = header(record, "id");
        if (header(record, "index").equals("0") && partial.put(id, new ByteArrayOutputStream()) != null) {
            broken++;
        }
        ByteArrayOutputStream whole = partial.computeIfAbsent(id, unused -> new ByteArrayOutputStream());
        whole.write(record.value());
        if (whole.size() == Integer.parseInt(header(record, "length"))) {
            joined++;
            reader.accept(partial.remove(id).toByteArray());
        }
    }

    private static String header(ConsumerRecord<byte[], byte[]> record, String name) {
        return new String(record.headers().lastHeader(SEGMENT + name).value(), UTF_8);
    }

    static KafkaConsumer<byte[], byte[]> consumer(Properties kafka, String isolation) {
        Properties settings = new Properties();
        settings.putAll(kafka);
        settings.setProperty("isolation.level", isolation);
        settings.setProperty("fetch.max.wait.ms", "20");
        return new KafkaConsumer<>(settings, new ByteArrayDeserializer(), new ByteArrayDeserializer());
    }
}
