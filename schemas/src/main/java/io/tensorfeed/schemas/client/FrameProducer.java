package io.tensorfeed.schemas.client;

import io.tensorfeed.schemas.Frame;
import io.tensorfeed.schemas.FrameCodec;
import java.nio.charset.StandardCharsets;
import java.util.Properties;
import java.util.concurrent.Future;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.clients.producer.RecordMetadata;
import org.apache.kafka.common.serialization.ByteArraySerializer;

/** Sends frames to one topic, keyed by stream id so that each stream keeps its order. Thread-safe. */
public final class FrameProducer implements AutoCloseable {
    private final Producer<byte[], byte[]> producer;
    private final String topic;

    /** {@code kafka} needs {@code bootstrap.servers}, and may hold any other producer setting but the serializers. */
    public FrameProducer(Properties kafka, String topic) {
        this(
                new KafkaProducer<>(
                        ClientDefaults.producer(kafka), new ByteArraySerializer(), new ByteArraySerializer()),
                topic);
    }

    FrameProducer(Producer<byte[], byte[]> producer, String topic) {
        this.producer = producer;
        this.topic = topic;
    }

    /** The frame's data may be reused once this returns. A failure shows only in the future, so check it. */
    public Future<RecordMetadata> send(Frame frame) {
        return send(frame.streamId(), FrameCodec.encode(frame));
    }

    /** Sends a record that is already encoded, as it is. */
    public Future<RecordMetadata> send(String streamId, byte[] encoded) {
        return producer.send(new ProducerRecord<>(topic, streamId.getBytes(StandardCharsets.UTF_8), encoded));
    }

    /** Blocks until every send so far has succeeded or failed. */
    public void flush() {
        producer.flush();
    }

    /** Waits for the sends so far, as {@link #flush} does. */
    @Override
    public void close() {
        producer.close();
    }
}
