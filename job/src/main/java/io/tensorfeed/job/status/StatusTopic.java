package io.tensorfeed.job.status;

import io.tensorfeed.job.config.ConfigException;
import io.tensorfeed.job.kafka.BrokerProbe;
import io.tensorfeed.schemas.status.Status;
import io.tensorfeed.schemas.status.StatusCodec;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.Map;
import java.util.Properties;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.errors.RecordTooLargeException;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The status topic, which may be missing, forbidden or out of reach. Trouble with it costs one log line, and it is then
 * tried again twice a minute. One thread uses it, and any may close it.
 */
final class StatusTopic implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(StatusTopic.class);
    private static final Duration RETRY = Duration.ofSeconds(30);

    private final String name;
    private final Properties properties = new Properties();
    private volatile @Nullable Producer<byte[], byte[]> producer;
    private volatile @Nullable Exception failure;
    private volatile boolean troubled;
    private volatile boolean closed;
    private long nextTryNanos = System.nanoTime();

    /** {@code job} holds the properties of the job's own producer. */
    StatusTopic(String name, Properties job) {
        this.name = name;
        properties.putAll(job);
        properties.remove("client.id");
        properties.putAll(Map.of(
                "acks", "1",
                "enable.idempotence", "false",
                "buffer.memory", String.valueOf(8 << 20),
                "batch.size", String.valueOf(128 << 10),
                "linger.ms", "20",
                "max.block.ms", "5000",
                "request.timeout.ms", "10000",
                "delivery.timeout.ms", "15000"));
    }

    boolean isConnected() {
        return producer != null;
    }

    /** Asks for the topic first, since a producer would have it made with the brokers' own retention. */
    void connect() {
        Exception failed = failure;
        if (failed != null) {
            disconnect();
            failure = null;
            giveUp(failed);
        }
        if (isConnected() || closed || System.nanoTime() - nextTryNanos < 0) {
            return;
        }
        try (BrokerProbe probe = BrokerProbe.open(properties)) {
            probe.topic(name, "topics.status");
            producer = new KafkaProducer<>(properties, new ByteArraySerializer(), new ByteArraySerializer());
        } catch (ConfigException | IOException | KafkaException e) {
            giveUp(e);
        }
        if (closed) {
            disconnect();
        }
    }

    /** After a failure, nothing more is sent until the next {@link #connect}. */
    @SuppressWarnings("FutureReturnValueIgnored") // The callback hears of failures.
    void send(@Nullable String key, Status status) {
        Producer<byte[], byte[]> open = producer;
        if (open == null || failure != null) {
            return;
        }
        byte[] keyBytes = key == null ? null : key.getBytes(StandardCharsets.UTF_8);
        try {
            open.send(
                    new ProducerRecord<>(name, keyBytes, StatusCodec.encode(status)),
                    (written, error) -> noteAnswer(error));
        } catch (KafkaException | IllegalStateException e) {
            failure = e;
        }
    }

    @Override
    public void close() {
        closed = true;
        disconnect();
    }

    private void noteAnswer(@Nullable Exception error) {
        if (error instanceof RecordTooLargeException) {
            LOG.debug("A status is too large for the topic {}.", name, error);
        } else if (error != null) {
            failure = error;
        } else if (troubled) {
            troubled = false;
            LOG.info("The topic {} now takes statuses.", name);
        }
    }

    private void giveUp(Exception cause) {
        nextTryNanos = System.nanoTime() + RETRY.toNanos();
        if (!troubled && !closed) {
            LOG.warn(
                    "The job goes on without its status topic {}, which the console reads: {}",
                    name,
                    cause.getMessage());
        }
        troubled = true;
    }

    private void disconnect() {
        Producer<byte[], byte[]> open = producer;
        producer = null;
        if (open != null) {
            try {
                open.close(Duration.ZERO);
            } catch (KafkaException e) {
                LOG.debug("The status producer did not close cleanly.", e);
            }
        }
    }
}
