package io.tensorfeed.cli.fetch;

import io.tensorfeed.schemas.Finding;
import io.tensorfeed.schemas.Source;
import io.tensorfeed.schemas.client.segments.Origin;
import io.tensorfeed.schemas.client.segments.Progress;
import io.tensorfeed.schemas.client.segments.Reassembler;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.List;
import java.util.Objects;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;

/** Reads the record that begins at an offset, and joins its segments. */
final class RecordFinder implements Reassembler.Listener {
    static final Duration POLL = Duration.ofMillis(250);
    static final Duration PATIENCE = Duration.ofMinutes(1);

    /** Room for the largest frame that a job can be configured to take. */
    private static final long LARGEST = (1L << 30) + (16 << 20);

    static final Reassembler.Bounds BOUNDS = new Reassembler.Bounds(LARGEST, LARGEST, PATIENCE);

    private final long offset;
    private byte @Nullable [] value;
    private @Nullable String fault;

    private RecordFinder(long offset) {
        this.offset = offset;
    }

    /** Throws, with the reason, if the partition has no whole record there. */
    static byte[] find(Consumer<byte[], byte[]> consumer, Source source, InstantSource clock) throws IOException {
        TopicPartition partition = new TopicPartition(source.topic(), source.partition());
        long end = end(consumer, partition, source.offset());
        consumer.assign(List.of(partition));
        consumer.seek(partition, source.offset());
        RecordFinder finder = new RecordFinder(source.offset());
        Reassembler joiner = new Reassembler(BOUNDS, Progress.at(source.offset()), clock);
        Instant deadline = clock.instant().plus(PATIENCE);
        boolean begun = false;
        while (consumer.position(partition) < end) {
            if (clock.instant().isAfter(deadline)) {
                throw new IOException("the record was not read whole in " + PATIENCE.toSeconds() + " s");
            }
            for (ConsumerRecord<byte[], byte[]> record : consumer.poll(POLL)) {
                if (!begun && record.offset() != source.offset()) {
                    throw finder.absent();
                }
                begun = true;
                joiner.accept(record, finder);
                if (finder.value != null) {
                    return finder.value;
                } else if (finder.fault != null) {
                    throw new IOException(finder.fault);
                }
            }
        }
        throw begun
                ? new IOException("the segment at offset " + source.offset()
                        + " is not its record's first, or some of the others never came")
                : finder.absent();
    }

    /** The partition's end, once it is known to hold the offset. */
    private static long end(Consumer<?, ?> consumer, TopicPartition partition, long offset) throws IOException {
        int count = consumer.partitionsFor(partition.topic()).size();
        if (partition.partition() >= count) {
            throw new IOException("the last partition of " + partition.topic() + " is " + (count - 1));
        }
        long first = consumer.beginningOffsets(List.of(partition)).getOrDefault(partition, 0L);
        long end = consumer.endOffsets(List.of(partition)).getOrDefault(partition, 0L);
        if (offset < first) {
            throw new IOException("retention has deleted offset " + offset + "; " + partition + " begins at " + first);
        } else if (offset >= end) {
            throw new IOException(partition + " has no offset " + offset + " yet; its next is " + end);
        }
        return end;
    }

    private IOException absent() {
        return new IOException("offset " + offset + " holds no committed record");
    }

    @Override
    public void whole(Origin origin, byte @Nullable [] bytes) {
        if (origin.offset() == offset) {
            value = Objects.requireNonNullElse(bytes, new byte[0]);
        }
    }

    @Override
    public void refused(Origin origin, Finding error) {
        if (origin.offset() == offset) {
            fault = error.message();
        }
    }

    @Override
    public void incomplete(Reassembler.Incomplete record) {
        if (record.origin().offset() == offset) {
            fault = record.message();
        }
    }
}
