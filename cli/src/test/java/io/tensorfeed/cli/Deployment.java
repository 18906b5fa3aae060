package io.tensorfeed.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.tensorfeed.cli.embedded.RunningJob;
import io.tensorfeed.job.config.ConfigException;
import io.tensorfeed.job.config.ConfigLoader;
import io.tensorfeed.job.config.JobConfig;
import io.tensorfeed.schemas.Frame;
import io.tensorfeed.schemas.FrameCodec;
import io.tensorfeed.schemas.FrameEvent;
import io.tensorfeed.schemas.FrameEventCodec;
import io.tensorfeed.schemas.Source;
import io.tensorfeed.schemas.Tensor;
import io.tensorfeed.schemas.TensorCodec;
import io.tensorfeed.schemas.client.RecordConsumer;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.Random;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.clients.producer.RecordMetadata;
import org.apache.kafka.common.IsolationLevel;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.apache.kafka.common.serialization.ByteArraySerializer;

/** One test's own name and topics on the shared broker, with plain Kafka clients to write and read them. */
final class Deployment implements AutoCloseable {
    /** A tensor of this recipe is a gray frame's own bytes. */
    static final String AS_IS = "recipes: {same: {fit: none, channels: gray, dtype: uint8}}\n";

    private static final Duration PATIENCE = Duration.ofSeconds(60);
    private static final AtomicInteger COUNT = new AtomicInteger();

    final String name = "test" + COUNT.incrementAndGet();
    final String frames = name + "-frames";
    final String tensors = name + "-tensors";
    final String events = name + "-events";
    final String status = name + "-status";
    private final Servers servers;
    private final KafkaProducer<byte[], byte[]> producer;

    Deployment(Servers servers) {
        this.servers = servers;
        producer = producer(Map.of());
    }

    void createTopics(int partitions) throws Exception {
        servers.broker.createTopics(List.of(frames, tensors, events), partitions, Map.of());
    }

    void createTopic(String topic, Map<String, String> settings) throws Exception {
        servers.broker.createTopics(List.of(topic), 1, settings);
    }

    /** A whole configuration: {@code settings}, and this deployment's for what they leave out. */
    String yaml(String settings) {
        return """
                name: %s
                backend: %s
                topics: {frames: %s, tensors: %s, events: %s, status: %s}
                """.formatted(name, Servers.BACKEND, frames, tensors, events, status)
                + (settings.contains("kafka:") ? "" : "kafka: {bootstrap: '" + servers.broker.bootstrap() + "'}\n")
                + (settings.contains("parallelism:") ? "" : "parallelism: 1\n")
                + settings;
    }

    JobConfig config(String settings) throws ConfigException {
        return ConfigLoader.parse(yaml(settings), Path.of("."), Map.of());
    }

    /** Starts a job that does not restart, so that a failure cannot pass unseen. */
    RunningJob start(String settings) throws Exception {
        return servers.flink.submit(config(settings));
    }

    /** A frame whose every byte is its sequence number. */
    static Frame.Builder gray(String streamId, long sequence, int width, int height) {
        byte[] data = new byte[width * height];
        Arrays.fill(data, (byte) sequence);
        return Frame.builder(streamId, sequence, "gray8", width, height).data(data);
    }

    /** A gray frame that no other equals, and that does not compress. */
    static Frame.Builder noise(String streamId, long sequence, int width, int height) {
        byte[] data = new byte[width * height];
        new Random(31L * streamId.hashCode() + sequence).nextBytes(data);
        return Frame.builder(streamId, sequence, "gray8", width, height).data(data);
    }

    /** What the consumer gives until it has given {@code least}. */
    static <T> List<T> take(RecordConsumer<T> consumer, int least) {
        List<T> values = new ArrayList<>();
        long deadline = System.nanoTime() + PATIENCE.toNanos();
        while (values.size() < least && System.nanoTime() - deadline < 0) {
            values.addAll(consumer.poll(Duration.ofMillis(50)));
        }
        assertThat(values).hasSizeGreaterThanOrEqualTo(least);
        return values;
    }

    static byte[] utf8(String text) {
        return text.getBytes(StandardCharsets.UTF_8);
    }

    ProducerRecord<byte[], byte[]> record(Frame.Builder builder) {
        Frame frame = builder.build();
        return new ProducerRecord<>(frames, utf8(frame.streamId()), FrameCodec.encode(frame));
    }

    Source send(Frame.Builder frame) throws Exception {
        return send(record(frame));
    }

    Source send(ProducerRecord<byte[], byte[]> record) throws Exception {
        RecordMetadata at = producer.send(record).get();
        return new Source(at.topic(), at.partition(), at.offset());
    }

    KafkaProducer<byte[], byte[]> producer(Map<String, String> settings) {
        Properties properties = servers.broker.clientProperties();
        properties.setProperty("max.request.size", String.valueOf(32 << 20));
        properties.setProperty("linger.ms", "0");
        properties.putAll(settings);
        return new KafkaProducer<>(properties, new ByteArraySerializer(), new ByteArraySerializer());
    }

    /** Every committed event, once there are {@code least}. */
    List<FrameEvent> events(int least) throws Exception {
        List<FrameEvent> all = new ArrayList<>();
        for (ConsumerRecord<byte[], byte[]> record : read(events, least)) {
            all.add(FrameEventCodec.decode(record.value()));
        }
        assertThat(all).allSatisfy(event -> assertThat(event.backend()).isEqualTo(Servers.BACKEND));
        return all;
    }

    List<Tensor> tensors(int least) throws Exception {
        List<Tensor> all = new ArrayList<>();
        for (ConsumerRecord<byte[], byte[]> record : read(tensors, least)) {
            all.add(TensorCodec.decode(record.value()));
        }
        return all;
    }

    List<ConsumerRecord<byte[], byte[]>> read(String topic, int least) {
        return read(topic, least, IsolationLevel.READ_COMMITTED);
    }

    /** Waits for {@code least} records, and then reads on to the topic's end so that any extra ones show. */
    List<ConsumerRecord<byte[], byte[]>> read(String topic, int least, IsolationLevel isolation) {
        Properties properties = servers.broker.clientProperties();
        properties.setProperty("isolation.level", isolation.toString());
        properties.setProperty("auto.offset.reset", "earliest");
        properties.setProperty("fetch.max.wait.ms", "20");
        List<ConsumerRecord<byte[], byte[]>> records = new ArrayList<>();
        try (KafkaConsumer<byte[], byte[]> consumer =
                new KafkaConsumer<>(properties, new ByteArrayDeserializer(), new ByteArrayDeserializer())) {
            List<TopicPartition> partitions = consumer.partitionsFor(topic).stream()
                    .map(partition -> new TopicPartition(topic, partition.partition()))
                    .toList();
            consumer.assign(partitions);
            long deadline = System.nanoTime() + PATIENCE.toNanos();
            while (records.size() < least
                    || consumer.endOffsets(partitions).entrySet().stream()
                            .anyMatch(end -> consumer.position(end.getKey()) < end.getValue())) {
                assertThat(System.nanoTime() - deadline)
                        .withFailMessage("%s has %d records, and %d were awaited", topic, records.size(), least)
                        .isNegative();
                consumer.poll(Duration.ofMillis(50)).forEach(records::add);
            }
        }
        return records;
    }

    @Override
    public void close() {
        producer.close();
    }
}
