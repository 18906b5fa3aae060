package io.tensorfeed.schemas.client;

import io.tensorfeed.schemas.ByteSlice;
import io.tensorfeed.schemas.Frame;
import io.tensorfeed.schemas.FrameCodec;
import io.tensorfeed.schemas.Framing;
import io.tensorfeed.schemas.client.segments.SizeLimit;
import io.tensorfeed.schemas.registry.RegistrySettings;
import io.tensorfeed.schemas.registry.SchemaRegistry;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.Properties;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerConfig;
import org.apache.kafka.clients.producer.RecordMetadata;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.errors.InterruptException;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.jspecify.annotations.Nullable;

/**
 * Sends frames to one topic, keyed by stream id so that each stream keeps its order. A frame that is too large for the
 * topic goes as segments. Thread-safe. It owns a thread and a Kafka client until it is closed.
 *
 * <p>Every {@code send} has copied the frame's data by the time it returns, so a capture callback may hand its buffer
 * back at once. The future gives the offset of the frame's first segment once the brokers have all of them. A failure
 * or a drop shows only there, so check it. Code chained to it may run on Kafka's network thread: it must not block,
 * send, flush or close.
 *
 * <p>A video frame with no {@code crc32c} is given one, since a hardware decoder does not report damage. Video is
 * dropped in runs that end before an entry point, which is then given any parameter sets that only the run had. The
 * empty frame that ends a stream is never dropped.
 *
 * <p>A call that is interrupted while it waits throws {@link InterruptException}. A {@code send} after {@code close}
 * throws {@link IllegalStateException}.
 */
public final class FrameProducer implements AutoCloseable {
    public static final long DEFAULT_QUEUE_BYTES = 64 << 20;

    private final Producer<byte[], byte[]> producer;
    private final Framing framing;
    private final FrameQueue queue;
    private final Thread sender;

    /** A producer with the defaults of {@link #builder}. */
    public FrameProducer(Properties kafka, String topic) {
        this(builder(kafka, topic), Framing.SINGLE_OBJECT);
    }

    private FrameProducer(Builder settings, Framing framing) {
        this(
                new KafkaProducer<>(settings.kafka, new ByteArraySerializer(), new ByteArraySerializer()),
                settings.topic,
                framing,
                new FrameQueue(settings.queueBytes, settings.whenFull, settings.queueAgeNanos, System::nanoTime),
                () -> TopicLimit.ask(settings.kafka, settings.topic, settings.requestSizeIsSet));
    }

    FrameProducer(
            Producer<byte[], byte[]> producer,
            String topic,
            Framing framing,
            FrameQueue queue,
            Supplier<SizeLimit> limit) {
        this.producer = producer;
        this.framing = framing;
        this.queue = queue;
        sender = new Thread(new FrameSender(producer, topic, queue, limit), "tensorfeed-producer");
        sender.setDaemon(true);
        sender.start();
    }

    /** {@code kafka} needs {@code bootstrap.servers}, and may hold any other producer setting but the serializers. */
    public static Builder builder(Properties kafka, String topic) {
        return new Builder(kafka, topic);
    }

    /** Queues the frame. If the queue is full, the {@link WhenFull} setting decides whether the call waits. */
    public CompletableFuture<RecordMetadata> send(Frame frame) {
        ByteSlice data = frame.data();
        return send(frame, ByteBuffer.wrap(data.array(), data.offset(), data.length()));
    }

    /** Sends what remains in a buffer, direct or not, in place of the frame's own data. Its position is left alone. */
    public CompletableFuture<RecordMetadata> send(Frame frame, ByteBuffer data) {
        return enqueue(OutgoingFrame.encode(frame, data, framing));
    }

    /**
     * Sends a record that is already encoded, in the framing that it has, and adds no checksum. Only in the single-object
     * framing is it known for video, and so dropped in runs.
     */
    public CompletableFuture<RecordMetadata> send(String streamId, byte[] encoded) {
        return enqueue(OutgoingFrame.of(streamId, encoded.clone()));
    }

    private CompletableFuture<RecordMetadata> enqueue(OutgoingFrame frame) {
        try {
            return queue.put(frame);
        } catch (InterruptedException e) {
            throw new InterruptException(e);
        }
    }

    /** How many frames the queue has dropped, for want of room or for their age. */
    public long dropped() {
        return queue.dropped();
    }

    /** As {@link #dropped()}, of one stream. */
    public long dropped(String streamId) {
        return queue.dropped(streamId);
    }

    /** Blocks until every send so far has succeeded or failed. */
    public void flush() {
        drain(Long.MAX_VALUE);
    }

    /** Waits for the sends so far, as {@link #flush} does. */
    @Override
    public void close() {
        close(Duration.ofNanos(Long.MAX_VALUE));
    }

    /** Waits for the sends so far, and fails those that remain after {@code timeout}. */
    public void close(Duration timeout) {
        queue.close();
        try {
            drain(TimeUnit.NANOSECONDS.convert(timeout));
        } finally {
            queue.failWaiting(new KafkaException("the producer was closed before the frame was sent"));
            sender.interrupt();
            producer.close(Duration.ZERO);
        }
    }

    private void drain(long nanos) {
        try {
            queue.drained().completeOnTimeout(null, nanos, TimeUnit.NANOSECONDS).get();
        } catch (ExecutionException e) {
            throw new IllegalStateException("a frame's failure goes to its own future", e);
        } catch (InterruptedException e) {
            throw new InterruptException(e);
        }
    }

    /** Chooses a producer's queue and registry. For one thread. It has its own copy of Kafka's properties. */
    public static final class Builder {
        private final Properties kafka;
        private final boolean requestSizeIsSet;
        private final String topic;
        private long queueBytes = DEFAULT_QUEUE_BYTES;
        private long queueAgeNanos = Long.MAX_VALUE;
        private WhenFull whenFull = WhenFull.BLOCK;
        private @Nullable RegistrySettings registry;

        private Builder(Properties kafka, String topic) {
            this.kafka = ClientDefaults.producer(kafka);
            this.requestSizeIsSet = kafka.containsKey(ProducerConfig.MAX_REQUEST_SIZE_CONFIG)
                    || kafka.getProperty(ProducerConfig.MAX_REQUEST_SIZE_CONFIG) != null;
            this.topic = topic;
        }

        /** Bounds the frames that the brokers have not acknowledged yet. One that is larger goes through alone. */
        public Builder queueBytes(long queueBytes) {
            this.queueBytes = queueBytes;
            return this;
        }

        /**
         * Drops the frames that have waited longer than this for Kafka, whatever {@link #whenFull} says. Those that Kafka's
         * client already has, which span at most this much time, still go. By default there is no limit.
         */
        public Builder queueAge(Duration queueAge) {
            this.queueAgeNanos = TimeUnit.NANOSECONDS.convert(queueAge);
            return this;
        }

        /** By default {@link WhenFull#BLOCK}. */
        public Builder whenFull(WhenFull whenFull) {
            this.whenFull = whenFull;
            return this;
        }

        /** By default none. Its {@link RegistrySettings#write} chooses the framing. */
        public Builder registry(@Nullable RegistrySettings registry) {
            this.registry = registry;
            return this;
        }

        /**
         * Asks the registry, if its framing is to be written, but does not wait for Kafka.
         *
         * @throws io.tensorfeed.schemas.registry.RegistryException if the registry gives no id
         * @throws IllegalArgumentException if the queue's size is below 1, or its age is not positive
         * @throws KafkaException if Kafka refuses the properties
         */
        public FrameProducer build() {
            if (queueBytes < 1) {
                throw new IllegalArgumentException("queueBytes must be 1 or more, not " + queueBytes);
            }
            if (queueAgeNanos < 1) {
                throw new IllegalArgumentException("queueAge must be positive, not " + Duration.ofNanos(queueAgeNanos));
            }
            return new FrameProducer(
                    this,
                    registry == null
                            ? Framing.SINGLE_OBJECT
                            : new SchemaRegistry(registry).framing(topic, FrameCodec.schema()));
        }
    }
}
