package io.tensorfeed.job.source;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Properties;
import org.apache.kafka.clients.consumer.CloseOptions;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.TimeoutException;
import org.jspecify.annotations.Nullable;

/**
 * Reads a partition one record at a time, with a consumer of its own that commits nothing. Kafka unpacks a compressed
 * record whole before anyone sees it, and only so can one that outgrows the heap be named or passed.
 */
final class PartitionCursor implements AutoCloseable {
    private static final Duration POLL = Duration.ofSeconds(1);
    private static final Duration PATIENCE = Duration.ofMinutes(1);

    /** How far to look for the end of a run of offsets that cannot be read. */
    private static final int LONGEST_RUN = 100;

    private final Consumer<byte[], byte[]> consumer;
    private final TopicPartition partition;
    private final Quarantine quarantine;
    private long position;
    private long end = -1;

    PartitionCursor(ReaderSettings settings, TopicPartition partition, long from) {
        Properties properties = new Properties();
        properties.putAll(settings.consumer());
        List.of("group.id", "group.instance.id", "group.protocol", "group.remote.assignor", "client.id")
                .forEach(properties::remove);
        properties.setProperty("max.poll.records", "1");
        this.consumer = new KafkaConsumer<>(properties);
        this.partition = partition;
        this.quarantine = settings.quarantine();
        moveTo(from);
    }

    /**
     * The next record, or null at the end that the partition had at the first call. One that does not fit the heap
     * comes with no key and no value if it is in quarantine. Otherwise it fails the call, which names it.
     */
    @Nullable
    ConsumerRecord<byte[], byte[]> next() {
        if (end < 0) {
            end = Objects.requireNonNull(consumer.endOffsets(List.of(partition)).get(partition));
        }
        try {
            return read();
        } catch (OutOfMemoryError e) {
            long first = position;
            moveTo(first + 1);
            if (quarantine.holds(partition, first)) {
                return new ConsumerRecord<>(partition.topic(), partition.partition(), first, null, null);
            }
            // The blame may lie further on: past a transaction's marker, or on every later record of the same batch.
            long last = first;
            while (last - first < LONGEST_RUN && !fitsHeap(last + 1)) {
                last++;
            }
            throw new IllegalStateException("the heap has no room to unpack the record at offset " + first + " of "
                    + partition + " (" + e.getMessage() + "); add heap, or skip it with "
                    + Quarantine.lineFor(partition, first, last));
        }
    }

    long position() {
        return position;
    }

    private boolean fitsHeap(long offset) {
        moveTo(offset);
        try {
            read();
            return true;
        } catch (OutOfMemoryError e) {
            return position > offset;
        }
    }

    private @Nullable ConsumerRecord<byte[], byte[]> read() {
        long movedAt = System.nanoTime();
        while (position < end) {
            List<ConsumerRecord<byte[], byte[]>> records = consumer.poll(POLL).records(partition);
            long before = position;
            position = consumer.position(partition);
            if (!records.isEmpty()) {
                return records.get(0);
            } else if (position != before) {
                movedAt = System.nanoTime();
            } else if (System.nanoTime() - movedAt > PATIENCE.toNanos()) {
                throw new TimeoutException(
                        "the brokers gave nothing of " + partition + " for " + PATIENCE.toSeconds() + " s");
            }
        }
        return null;
    }

    private void moveTo(long offset) {
        position = offset;
        restart(consumer, Map.of(partition, offset));
    }

    /** Seeks, and drops all that was fetched: a batch that failed half way would go on from its middle. */
    static void restart(Consumer<byte[], byte[]> consumer, Map<TopicPartition, Long> positions) {
        consumer.unsubscribe();
        consumer.assign(positions.keySet());
        positions.forEach(consumer::seek);
    }

    @Override
    public void close() {
        consumer.close(CloseOptions.timeout(Duration.ZERO));
    }
}
