package io.tensorfeed.job.catchup;

import java.time.Duration;
import java.util.Map;
import java.util.Set;
import org.apache.kafka.common.TopicPartition;

/** What {@link PartitionEnds} asks of Kafka. An answer leaves out the partitions for which none came in time. */
interface Brokers extends AutoCloseable {
    /** The next readable record's offset if {@code isRecord}; otherwise how far the search came without one. */
    record Next(long offset, boolean isRecord) {}

    /** Each partition's end, beyond any open transaction. */
    Map<TopicPartition, Long> ends(Set<TopicPartition> partitions, Duration patience) throws InterruptedException;

    /** Looks past the offsets that a reader never gets: transaction markers, and aborted or deleted records. */
    Map<TopicPartition, Next> search(Map<TopicPartition, Long> from, Duration patience);

    @Override
    void close();
}
