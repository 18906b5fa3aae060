package io.tensorfeed.schemas.client;

import io.tensorfeed.schemas.FrameEvent;
import io.tensorfeed.schemas.FrameEventCodec;
import io.tensorfeed.schemas.Tensor;
import io.tensorfeed.schemas.TensorCodec;
import io.tensorfeed.schemas.UnreadableRecordException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Properties;
import java.util.Set;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.PartitionInfo;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.SerializationException;
import org.apache.kafka.common.errors.UnknownTopicOrPartitionException;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;

/**
 * Reads committed tensors or events, on one thread. With a {@code group.id} it shares the topics with its group and
 * goes on where the group stopped; without one it reads every partition from the beginning and commits nothing.
 */
public final class RecordConsumer<T> implements AutoCloseable {
    interface Decoder<T> {
        T decode(byte[] bytes) throws UnreadableRecordException;
    }

    private final Consumer<byte[], byte[]> consumer;
    private final List<String> topics;
    private final boolean inGroup;
    private final Decoder<T> decoder;

    RecordConsumer(Consumer<byte[], byte[]> consumer, List<String> topics, boolean inGroup, Decoder<T> decoder) {
        this.consumer = consumer;
        this.topics = topics;
        this.inGroup = inGroup;
        this.decoder = decoder;
        if (inGroup) {
            consumer.subscribe(topics);
        }
    }

    /** {@code kafka} needs {@code bootstrap.servers}, and may hold any other consumer setting but the deserializers. */
    public static RecordConsumer<Tensor> tensors(Properties kafka, Collection<String> topics) {
        return open(kafka, topics, TensorCodec::decode);
    }

    /** As {@link #tensors}, for events. */
    public static RecordConsumer<FrameEvent> events(Properties kafka, Collection<String> topics) {
        return open(kafka, topics, FrameEventCodec::decode);
    }

    private static <T> RecordConsumer<T> open(Properties kafka, Collection<String> topics, Decoder<T> decoder) {
        if (topics.isEmpty() || topics.stream().anyMatch(String::isBlank)) {
            throw new IllegalArgumentException("give at least one topic, and no blank name");
        }
        Properties settings = ClientDefaults.consumer(kafka);
        return new RecordConsumer<>(
                new KafkaConsumer<>(settings, new ByteArrayDeserializer(), new ByteArrayDeserializer()),
                List.copyOf(topics),
                settings.containsKey(ConsumerConfig.GROUP_ID_CONFIG),
                decoder);
    }

    /**
     * Returns the records that have come, in each partition's order, or none once {@code timeout} has passed.
     *
     * @throws SerializationException once for each unreadable record, after the records before it have been returned;
     *     the next call goes on after it
     * @throws UnknownTopicOrPartitionException if there is no group, and a topic does not exist
     */
    public List<T> poll(Duration timeout) {
        if (!inGroup) {
            assignEveryPartition();
        }
        ConsumerRecords<byte[], byte[]> batch = consumer.poll(timeout);
        List<T> values = new ArrayList<>(batch.count());
        for (ConsumerRecord<byte[], byte[]> record : batch) {
            try {
                values.add(decoder.decode(record.value()));
            } catch (UnreadableRecordException e) {
                if (!values.isEmpty()) {
                    rewind(batch, values.size());
                    break;
                }
                rewind(batch, 1);
                throw new SerializationException(
                        record.topic() + "-" + record.partition() + " at offset " + record.offset() + ": "
                                + e.getMessage(),
                        e);
            }
        }
        return values;
    }

    @Override
    public void close() {
        consumer.close();
    }

    /** Hands back all but the batch's first records, so that they are neither lost nor committed unseen. */
    private void rewind(ConsumerRecords<byte[], byte[]> batch, int kept) {
        Set<TopicPartition> rewound = new HashSet<>();
        int index = 0;
        for (ConsumerRecord<byte[], byte[]> record : batch) {
            TopicPartition partition = new TopicPartition(record.topic(), record.partition());
            if (index++ >= kept && rewound.add(partition)) {
                consumer.seek(partition, record.offset());
            }
        }
    }

    /** Runs at each poll, from the client's cached metadata, so that added partitions are found. */
    private void assignEveryPartition() {
        Set<TopicPartition> all = new HashSet<>();
        for (String topic : topics) {
            List<PartitionInfo> partitions = consumer.partitionsFor(topic);
            if (partitions.isEmpty()) {
                throw new UnknownTopicOrPartitionException("the topic " + topic + " does not exist");
            }
            partitions.forEach(partition -> all.add(new TopicPartition(topic, partition.partition())));
        }
        if (!all.equals(consumer.assignment())) {
            consumer.assign(all);
        }
    }
}
