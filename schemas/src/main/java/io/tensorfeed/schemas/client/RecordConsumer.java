package io.tensorfeed.schemas.client;

import io.tensorfeed.schemas.Finding;
import io.tensorfeed.schemas.FrameEvent;
import io.tensorfeed.schemas.FrameEventCodec;
import io.tensorfeed.schemas.Internal;
import io.tensorfeed.schemas.Prediction;
import io.tensorfeed.schemas.PredictionCodec;
import io.tensorfeed.schemas.Tensor;
import io.tensorfeed.schemas.TensorCodec;
import io.tensorfeed.schemas.UnreadableRecordException;
import io.tensorfeed.schemas.WriterSchemas;
import io.tensorfeed.schemas.client.segments.Origin;
import io.tensorfeed.schemas.client.segments.Reassembler;
import io.tensorfeed.schemas.registry.RegistryException;
import io.tensorfeed.schemas.registry.RegistrySettings;
import io.tensorfeed.schemas.registry.SchemaRegistry;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.PartitionInfo;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.SerializationException;
import org.apache.kafka.common.errors.UnknownTopicOrPartitionException;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Reads committed tensors, predictions or events, on one thread, and joins their segments. With a {@code group.id} it shares the
 * topics with its group and goes on where the group stopped; without one it reads every partition from the beginning
 * and commits nothing.
 *
 * <p>The factories copy their arguments. They throw {@link IllegalArgumentException} for no topic or a blank one, and
 * Kafka's own exceptions for properties that it refuses. The caller owns the records that {@link #poll} returns.
 */
public final class RecordConsumer<T> implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(RecordConsumer.class);

    /** Room for the largest tensor that a job can be configured to make. */
    private static final long LARGEST_RECORD = (1L << 30) + (16 << 20);

    static final Reassembler.Bounds BOUNDS =
            new Reassembler.Bounds(LARGEST_RECORD, LARGEST_RECORD + (16 << 20), Duration.ofMinutes(1));

    /** A caller's work on the records of one {@link #process}. */
    @FunctionalInterface
    public interface BatchHandler<T, E extends Exception> {
        void handle(List<T> batch) throws E;
    }

    interface Decoder<T> {
        T decode(byte @Nullable [] bytes, WriterSchemas schemas) throws UnreadableRecordException;
    }

    private final Consumer<byte[], byte[]> consumer;
    private final PartitionBuffers partitions;
    private final List<String> topics;
    private final boolean inGroup;
    private final @Nullable SchemaRegistry registry;
    private final Decoder<T> decoder;
    private long incomplete;

    /** The batch whose handler has not returned. While there is one, nothing is fetched or committed. */
    private List<T> unfinished = List.of();

    RecordConsumer(
            Consumer<byte[], byte[]> consumer,
            PartitionBuffers partitions,
            List<String> topics,
            boolean inGroup,
            @Nullable RegistrySettings registry,
            Decoder<T> decoder) {
        this.consumer = consumer;
        this.partitions = partitions;
        this.topics = topics;
        this.inGroup = inGroup;
        this.registry = registry == null ? null : new SchemaRegistry(registry);
        this.decoder = decoder;
        if (inGroup) {
            consumer.subscribe(topics, partitions);
        }
    }

    /** {@code kafka} needs {@code bootstrap.servers}, and may hold any other consumer setting but the deserializers. */
    public static RecordConsumer<Tensor> tensors(Properties kafka, Collection<String> topics) {
        return tensors(kafka, topics, null);
    }

    /** With a registry, it reads Confluent's framing too. */
    public static RecordConsumer<Tensor> tensors(
            Properties kafka, Collection<String> topics, @Nullable RegistrySettings registry) {
        return open(kafka, topics, registry, TensorCodec::decode);
    }

    /** As {@link #tensors(Properties, Collection)}, for predictions. */
    public static RecordConsumer<Prediction> predictions(Properties kafka, Collection<String> topics) {
        return predictions(kafka, topics, null);
    }

    /** With a registry, it reads Confluent's framing too. */
    public static RecordConsumer<Prediction> predictions(
            Properties kafka, Collection<String> topics, @Nullable RegistrySettings registry) {
        return open(kafka, topics, registry, PredictionCodec::decode);
    }

    /** As {@link #tensors(Properties, Collection)}, for events. */
    public static RecordConsumer<FrameEvent> events(Properties kafka, Collection<String> topics) {
        return events(kafka, topics, null);
    }

    /** With a registry, it reads Confluent's framing too. */
    public static RecordConsumer<FrameEvent> events(
            Properties kafka, Collection<String> topics, @Nullable RegistrySettings registry) {
        return open(kafka, topics, registry, FrameEventCodec::decode);
    }

    private static <T> RecordConsumer<T> open(
            Properties kafka, Collection<String> topics, @Nullable RegistrySettings registry, Decoder<T> decoder) {
        if (topics.isEmpty() || topics.stream().anyMatch(String::isBlank)) {
            throw new IllegalArgumentException("give at least one topic, and no blank name");
        }
        Properties settings = ClientDefaults.consumer(kafka);
        ConsumerConfig asked = new ConsumerConfig(settings);
        Duration commitInterval = asked.getBoolean(ConsumerConfig.ENABLE_AUTO_COMMIT_CONFIG)
                ? Duration.ofMillis(asked.getInt(ConsumerConfig.AUTO_COMMIT_INTERVAL_MS_CONFIG))
                : null;
        settings.put(ConsumerConfig.ENABLE_AUTO_COMMIT_CONFIG, "false");
        Consumer<byte[], byte[]> consumer =
                new KafkaConsumer<>(settings, new ByteArrayDeserializer(), new ByteArrayDeserializer());
        return new RecordConsumer<>(
                consumer,
                new PartitionBuffers(consumer, BOUNDS, commitInterval, InstantSource.system()),
                List.copyOf(topics),
                settings.containsKey(ConsumerConfig.GROUP_ID_CONFIG),
                registry,
                decoder);
    }

    /**
     * Starts each partition at its first record whose Kafka timestamp is this or later, or else at its end. Call it
     * before the first poll, and only without a group.
     */
    @Internal
    public void startAt(Instant time) {
        assignEveryPartition();
        Map<TopicPartition, Long> times = new HashMap<>();
        consumer.endOffsets(consumer.assignment()).forEach((partition, end) -> {
            consumer.seek(partition, end);
            times.put(partition, Math.max(0, time.toEpochMilli()));
        });
        consumer.offsetsForTimes(times).forEach((partition, first) -> {
            if (first != null) {
                consumer.seek(partition, first.offset());
            }
        });
    }

    /**
     * Gives the handler what {@link #poll} would return, unless that is nothing. The group moves past those records only
     * if the handler returns. If it throws, they come again: from the next call, or after a restart. The handler must
     * not poll.
     *
     * @return whether there were any
     */
    public <E extends Exception> boolean process(Duration timeout, BatchHandler<T, E> handler) throws E {
        List<T> batch = poll(timeout);
        if (batch.isEmpty()) {
            return false;
        }
        unfinished = new ArrayList<>(batch);
        handler.handle(batch);
        unfinished = List.of();
        return true;
    }

    /**
     * Returns the records that have come whole, in each partition's order, or none once {@code timeout} has passed. The
     * next call or {@link #close} may commit them even if the caller failed on them; {@link #process} does not.
     *
     * @throws SerializationException once for each unreadable record, after the records before it have been returned;
     *     the next call goes on after it
     * @throws RegistryException if the registry does not answer; the next call tries the same record again
     * @throws UnknownTopicOrPartitionException if there is no group, and a topic does not exist
     */
    public List<T> poll(Duration timeout) {
        if (!unfinished.isEmpty()) {
            List<T> again = unfinished;
            unfinished = List.of();
            return again;
        }
        long start = System.nanoTime();
        long allowed = TimeUnit.NANOSECONDS.convert(timeout);
        Batch batch = new Batch();
        partitions.commitIfDue();
        do {
            if (partitions.isDrained()) {
                if (!inGroup) {
                    assignEveryPartition();
                }
                partitions.expire(batch);
                if (!partitions.fetch(Duration.ofNanos(Math.max(0, allowed - (System.nanoTime() - start))))) {
                    break;
                }
            }
            batch.fill();
        } while (batch.values.isEmpty() && System.nanoTime() - start < allowed);
        return batch.values;
    }

    /**
     * How many records were skipped because some of their segments never came. An at-least-once job leaves such a
     * tensor when it fails, and writes it again whole. A consumer that starts in the middle of one counts it too.
     */
    public long incomplete() {
        return incomplete;
    }

    /** Commits what {@link #poll} has returned, if this consumer commits at all, and closes the Kafka client. */
    @Override
    public void close() {
        try (consumer) {
            partitions.close(unfinished.isEmpty());
        }
    }

    /** The records of one poll. */
    private final class Batch implements Reassembler.Listener {
        private final List<T> values = new ArrayList<>();
        private @Nullable SerializationException unreadable;

        void fill() {
            while (!partitions.isDrained()) {
                try {
                    partitions.acceptNext(this);
                } catch (SerializationException | RegistryException e) {
                    if (values.isEmpty()) {
                        throw e;
                    }
                    // The record stays, to fail again once the values before it have been returned.
                    return;
                }
                if (unreadable != null) {
                    throw unreadable;
                }
            }
        }

        @Override
        public void whole(Origin origin, byte @Nullable [] value) {
            try {
                String topic = partitions.nextPartition().topic();
                values.add(decoder.decode(value, registry == null ? WriterSchemas.NONE : registry.forTopic(topic)));
            } catch (UnreadableRecordException e) {
                fail(origin, e);
            }
        }

        @Override
        public void refused(Origin origin, Finding error) {
            fail(origin, new UnreadableRecordException(error.message()));
        }

        private void fail(Origin origin, UnreadableRecordException why) {
            unreadable = new SerializationException(
                    partitions.nextPartition() + " at offset " + origin.offset() + ": " + why.getMessage(), why);
            if (!values.isEmpty()) {
                throw unreadable;
            }
        }

        @Override
        public void incomplete(Reassembler.Incomplete record) {
            incomplete++;
            LOG.warn("Skipped the record at offset {}: {}", record.origin().offset(), record.message());
        }
    }

    /** Runs at each poll, from the client's cached metadata, so that added partitions are found. */
    private void assignEveryPartition() {
        Set<TopicPartition> all = new HashSet<>();
        for (String topic : topics) {
            List<PartitionInfo> found = consumer.partitionsFor(topic);
            if (found.isEmpty()) {
                throw new UnknownTopicOrPartitionException("the topic " + topic + " does not exist");
            }
            found.forEach(partition -> all.add(new TopicPartition(topic, partition.partition())));
        }
        if (!all.equals(consumer.assignment())) {
            Set<TopicPartition> gone = new HashSet<>(consumer.assignment());
            gone.removeAll(all);
            partitions.onPartitionsLost(gone);
            consumer.assign(all);
        }
    }
}
