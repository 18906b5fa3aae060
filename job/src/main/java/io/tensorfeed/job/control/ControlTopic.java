package io.tensorfeed.job.control;

import io.tensorfeed.job.config.ConfigException;
import io.tensorfeed.job.config.JobConfig;
import io.tensorfeed.job.config.KafkaSettings;
import io.tensorfeed.job.kafka.ClientErrors;
import io.tensorfeed.job.kafka.ClientProperties;
import io.tensorfeed.job.kafka.Clients;
import io.tensorfeed.schemas.Text;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.Properties;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import org.apache.kafka.clients.consumer.CloseOptions;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.InterruptException;
import org.apache.kafka.common.errors.TimeoutException;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.jspecify.annotations.Nullable;

/** One job's versions, in partition 0 of a topic on the cluster that holds the frames. For one thread. */
public final class ControlTopic implements AutoCloseable {
    private static final Duration PATIENCE = Duration.ofSeconds(10);
    private static final Duration POLL = Duration.ofMillis(100);

    private final TopicPartition partition;
    private final Properties producer;
    private final Consumer<byte[], byte[]> consumer;
    private final RecipeHistory history;

    /** Asks the brokers nothing yet. {@code bootstrap}, if not null, replaces the configuration's. */
    public ControlTopic(JobConfig config, @Nullable String bootstrap) throws ConfigException {
        String topic = config.topics().control();
        if (topic == null) {
            throw new ConfigException("topics.control is not set; name a topic there, create it, and restart the job");
        }
        partition = new TopicPartition(topic, 0);
        history = new RecipeHistory(config.name());
        producer = new Clients(config, bootstrap).frameProperties();
        producer.remove("client.id");
        producer.setProperty("max.block.ms", String.valueOf(PATIENCE.toMillis()));
        String brokers = producer.getProperty("bootstrap.servers");
        KafkaSettings kafka = config.kafka();
        Properties reader = ClientProperties.consumer(
                config.withKafka(new KafkaSettings(brokers, kafka.properties(), kafka.consumer(), kafka.producer())));
        List.of("group.id", "group.instance.id", "group.protocol", "client.id", "max.poll.records")
                .forEach(reader::remove);
        reader.setProperty("bootstrap.servers", brokers);
        reader.setProperty("auto.offset.reset", "earliest");
        try {
            consumer = new KafkaConsumer<>(reader);
        } catch (KafkaException e) {
            throw ClientErrors.refused("kafka.consumer", e);
        }
        consumer.assign(List.of(partition));
    }

    /** What has been read so far. */
    public RecipeHistory history() {
        return history;
    }

    /** Reads on to the topic's end. */
    public void catchUp() throws ConfigException, IOException {
        try {
            if (consumer.partitionsFor(partition.topic(), PATIENCE).isEmpty()) {
                throw new ConfigException("the topic " + Text.quote(partition.topic())
                        + " does not exist; create it, or change topics.control");
            }
            long end = Objects.requireNonNull(
                    consumer.endOffsets(List.of(partition), PATIENCE).get(partition));
            long deadline = System.nanoTime() + PATIENCE.toNanos();
            while (consumer.position(partition, PATIENCE) < end) {
                if (System.nanoTime() - deadline > 0) {
                    throw new TimeoutException("its records did not come in " + PATIENCE.toSeconds() + " s");
                }
                poll(POLL);
            }
        } catch (KafkaException e) {
            throw failure("read", e);
        }
    }

    /** Waits for further records, and returns whether any was for this job. */
    boolean poll(Duration wait) throws IOException {
        boolean news = false;
        try {
            for (ConsumerRecord<byte[], byte[]> record : consumer.poll(wait)) {
                news |= record.value() != null && history.add(record.offset(), record.value());
            }
        } catch (KafkaException e) {
            throw failure("read", e);
        }
        return news;
    }

    /** The key has the version's number in it, so that compaction keeps what a rollback needs. */
    public void publish(RecipeVersion version) throws IOException {
        byte[] key = (version.job() + "/" + version.number()).getBytes(StandardCharsets.UTF_8);
        try {
            KafkaProducer<byte[], byte[]> writer =
                    new KafkaProducer<>(producer, new ByteArraySerializer(), new ByteArraySerializer());
            try {
                writer.send(new ProducerRecord<>(partition.topic(), partition.partition(), key, version.encode()))
                        .get(PATIENCE.toSeconds(), TimeUnit.SECONDS);
            } finally {
                writer.close(Duration.ZERO);
            }
        } catch (InterruptedException e) {
            throw new InterruptException(e);
        } catch (KafkaException | ExecutionException | java.util.concurrent.TimeoutException e) {
            throw failure("write", e);
        }
    }

    @Override
    public void close() {
        consumer.close(CloseOptions.timeout(Duration.ZERO));
    }

    private IOException failure(String verb, Exception cause) {
        if (cause instanceof InterruptException interrupt) {
            throw interrupt;
        }
        return new IOException(ClientErrors.refused(
                        "cannot " + verb + " the control topic " + Text.quote(partition.topic()) + " at "
                                + Text.quote(producer.getProperty("bootstrap.servers")),
                        cause)
                .getMessage());
    }
}
