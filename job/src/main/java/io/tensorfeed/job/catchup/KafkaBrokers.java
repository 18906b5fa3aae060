package io.tensorfeed.job.catchup;

import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.Set;
import java.util.concurrent.ExecutionException;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.ListOffsetsOptions;
import org.apache.kafka.clients.admin.ListOffsetsResult;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.consumer.CloseOptions;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * What {@link PartitionEnds} asks of Kafka. An answer leaves out the partitions for which none came in time. It uses
 * the source's own login, so it needs no further rights. Each client is made on first use.
 */
class KafkaBrokers implements AutoCloseable {
    /** The next readable record's offset if {@code isRecord}; otherwise how far the search came without one. */
    record Next(long offset, boolean isRecord) {}

    private static final Logger LOG = LoggerFactory.getLogger(KafkaBrokers.class);

    /** An admin client whose own thread has died looks like an outage, so it is replaced after this many. */
    private static final int UNANSWERED_ROUNDS = 30;

    private final Properties properties = new Properties();
    private @Nullable Admin admin;
    private @Nullable Consumer<byte[], byte[]> consumer;
    private int unanswered;

    KafkaBrokers(Properties source) {
        properties.putAll(source);
        List.of(
                        "group.id",
                        "group.instance.id",
                        "group.protocol",
                        "group.remote.assignor",
                        "client.id",
                        "interceptor.classes")
                .forEach(properties::remove);
        properties.setProperty("auto.offset.reset", "earliest");
        // A search ends at its first record, so it fetches few.
        properties.setProperty("max.partition.fetch.bytes", String.valueOf(64 << 10));
        properties.setProperty("fetch.min.bytes", "1");
        properties.setProperty("max.poll.records", "1");
    }

    /** Each partition's end, beyond any open transaction. */
    Map<TopicPartition, Long> ends(Set<TopicPartition> partitions, Duration patience) throws InterruptedException {
        if (admin == null) {
            admin = Admin.create(properties);
        }
        Map<TopicPartition, OffsetSpec> asked = new HashMap<>();
        partitions.forEach(partition -> asked.put(partition, OffsetSpec.latest()));
        ListOffsetsResult answer =
                admin.listOffsets(asked, new ListOffsetsOptions().timeoutMs((int) patience.toMillis()));
        Map<TopicPartition, Long> ends = new HashMap<>();
        for (TopicPartition partition : partitions) {
            try {
                ends.put(partition, answer.partitionResult(partition).get().offset());
            } catch (ExecutionException e) {
                LOG.debug("No end offset came for {}.", partition, e);
            }
        }
        if (unanswered == 0 && ends.size() < partitions.size()) {
            LOG.info("The brokers do not say where some partitions end, so nothing there times out meanwhile.");
        }
        unanswered = ends.size() == partitions.size() ? 0 : unanswered + 1;
        if (ends.isEmpty() && unanswered % UNANSWERED_ROUNDS == 0) {
            close();
        }
        return ends;
    }

    /** Looks past the offsets that a reader never gets: transaction markers, and aborted or deleted records. */
    Map<TopicPartition, Next> search(Map<TopicPartition, Long> from, Duration patience) {
        if (consumer == null) {
            consumer = new KafkaConsumer<>(properties, new ByteArrayDeserializer(), new ByteArrayDeserializer());
        }
        consumer.assign(from.keySet());
        from.forEach(consumer::seek);
        ConsumerRecords<byte[], byte[]> records = consumer.poll(patience);
        Map<TopicPartition, Next> found = new HashMap<>();
        for (TopicPartition partition : from.keySet()) {
            found.put(
                    partition,
                    records.partitions().contains(partition)
                            ? new Next(records.records(partition).get(0).offset(), true)
                            : new Next(consumer.position(partition, patience), false));
        }
        return found;
    }

    /** Closes the clients. A later question opens new ones. */
    @Override
    public void close() {
        try {
            if (consumer != null) {
                consumer.close(CloseOptions.timeout(Duration.ZERO));
            }
        } finally {
            if (admin != null) {
                admin.close(Duration.ZERO);
            }
            consumer = null;
            admin = null;
        }
    }
}
