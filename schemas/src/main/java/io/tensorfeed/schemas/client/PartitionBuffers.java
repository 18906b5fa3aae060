package io.tensorfeed.schemas.client;

import io.tensorfeed.schemas.client.segments.Progress;
import io.tensorfeed.schemas.client.segments.Reassembler;
import java.time.Duration;
import java.time.InstantSource;
import java.util.ArrayDeque;
import java.util.Collection;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerRebalanceListener;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.TimeoutException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * What a consumer has fetched from its partitions and not yet returned. It commits the group's offsets itself, since
 * Kafka's own commits would pass the first segments of a record that is still to come.
 */
final class PartitionBuffers implements ConsumerRebalanceListener {
    private static final Logger LOG = LoggerFactory.getLogger(PartitionBuffers.class);
    private static final Duration BROKER_PATIENCE = Duration.ofSeconds(2);

    private final Consumer<byte[], byte[]> consumer;
    private final Reassembler.Bounds bounds;
    private final @Nullable Duration commitInterval;
    private final InstantSource clock;
    private final Map<TopicPartition, Reassembler> reassemblers = new HashMap<>();
    private final Deque<ConsumerRecord<byte[], byte[]>> fetched = new ArrayDeque<>();
    private long committedAt;

    /** Commits nothing if {@code commitInterval} is null. */
    PartitionBuffers(
            Consumer<byte[], byte[]> consumer,
            Reassembler.Bounds bounds,
            @Nullable Duration commitInterval,
            InstantSource clock) {
        this.consumer = consumer;
        this.bounds = bounds;
        this.commitInterval = commitInterval;
        this.clock = clock;
        committedAt = clock.millis();
    }

    boolean isDrained() {
        return fetched.isEmpty();
    }

    /** Returns whether anything came. */
    boolean fetch(Duration timeout) {
        consumer.poll(timeout).forEach(fetched::add);
        return !fetched.isEmpty();
    }

    /** Where the next record is from. */
    TopicPartition nextPartition() {
        return partitionOf(fetched.element());
    }

    /** If the listener throws, the record stays for the next call. */
    void acceptNext(Reassembler.Listener out) {
        reassemblers
                .computeIfAbsent(nextPartition(), partition -> new Reassembler(bounds, Progress.at(-1), clock))
                .accept(fetched.element(), out);
        fetched.remove();
    }

    /** Gives up the records whose segments have stopped coming. All that was fetched must have been accepted. */
    void expire(Reassembler.Listener out) {
        reassemblers.forEach((partition, reassembler) -> {
            try {
                long askedAt = clock.millis();
                if (reassembler.isOverdue() && isAtEnd(partition)) {
                    reassembler.caughtUp(0, askedAt, out);
                }
            } catch (TimeoutException e) {
                LOG.debug("The end of {} is not known, so its unfinished records wait on", partition);
            }
        });
    }

    private boolean isAtEnd(TopicPartition partition) {
        Long end = consumer.endOffsets(List.of(partition), BROKER_PATIENCE).get(partition);
        return end != null && consumer.position(partition, BROKER_PATIENCE) >= end;
    }

    /** Call it only when all that has been accepted has also been returned. */
    void commitIfDue() {
        if (commitInterval != null && clock.millis() - committedAt >= commitInterval.toMillis()) {
            committedAt = clock.millis();
            consumer.commitAsync(offsets(reassemblers.keySet()), null);
        }
    }

    @Override
    public void onPartitionsAssigned(Collection<TopicPartition> assigned) {
        Map<TopicPartition, OffsetAndMetadata> committed = consumer.committed(Set.copyOf(assigned));
        for (TopicPartition partition : assigned) {
            reassemblers.put(partition, new Reassembler(bounds, GroupOffsets.read(committed.get(partition)), clock));
        }
    }

    @Override
    public void onPartitionsRevoked(Collection<TopicPartition> revoked) {
        try {
            Map<TopicPartition, OffsetAndMetadata> offsets = offsets(revoked);
            if (commitInterval != null && !offsets.isEmpty()) {
                consumer.commitSync(offsets);
            }
        } catch (KafkaException e) {
            LOG.warn("Could not commit the offsets of {}, so some records may come again: {}", revoked, e.toString());
        } finally {
            onPartitionsLost(revoked);
        }
    }

    @Override
    public void onPartitionsLost(Collection<TopicPartition> lost) {
        lost.forEach(reassemblers::remove);
        fetched.removeIf(record -> lost.contains(partitionOf(record)));
    }

    /** Forgets every partition, so that closing Kafka's client commits nothing more. */
    void close(boolean commit) {
        Set<TopicPartition> all = Set.copyOf(reassemblers.keySet());
        if (commit) {
            onPartitionsRevoked(all);
        } else {
            onPartitionsLost(all);
        }
    }

    private Map<TopicPartition, OffsetAndMetadata> offsets(Collection<TopicPartition> partitions) {
        Map<TopicPartition, OffsetAndMetadata> offsets = new HashMap<>();
        for (TopicPartition partition : partitions) {
            Reassembler reassembler = reassemblers.get(partition);
            if (reassembler != null) {
                Progress progress = reassembler.progress();
                long next = Math.max(progress.next(), firstUnaccepted(partition));
                if (next >= 0) {
                    offsets.put(partition, GroupOffsets.write(new Progress(next, progress.open(), List.of())));
                }
            }
        }
        return offsets;
    }

    /** Past transaction markers too, which would otherwise show as lag for ever. Negative where it is not known. */
    private long firstUnaccepted(TopicPartition partition) {
        for (ConsumerRecord<byte[], byte[]> record : fetched) {
            if (partitionOf(record).equals(partition)) {
                return record.offset();
            }
        }
        try {
            return consumer.position(partition, Duration.ZERO);
        } catch (TimeoutException e) {
            return -1;
        }
    }

    private static TopicPartition partitionOf(ConsumerRecord<byte[], byte[]> record) {
        return new TopicPartition(record.topic(), record.partition());
    }
}
