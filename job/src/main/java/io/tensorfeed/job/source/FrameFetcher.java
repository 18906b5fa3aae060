package io.tensorfeed.job.source;

import java.io.IOException;
import java.lang.reflect.Field;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import org.apache.flink.api.connector.source.SourceReaderContext;
import org.apache.flink.connector.base.source.reader.RecordsBySplits;
import org.apache.flink.connector.base.source.reader.RecordsWithSplitIds;
import org.apache.flink.connector.kafka.source.metrics.KafkaSourceReaderMetrics;
import org.apache.flink.connector.kafka.source.reader.KafkaPartitionSplitReader;
import org.apache.flink.connector.kafka.source.split.KafkaPartitionSplit;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.WakeupException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The connector's fetcher, which here survives a poll that runs out of heap. It reads that poll's records again one at
 * a time, so a passing shortage loses nothing, and a record that can never be unpacked is named or, in quarantine,
 * passed.
 */
final class FrameFetcher extends KafkaPartitionSplitReader {
    private static final Logger LOG = LoggerFactory.getLogger(FrameFetcher.class);

    private final ReaderSettings settings;
    private final Consumer<byte[], byte[]> consumer;

    @SuppressWarnings("unchecked")
    FrameFetcher(ReaderSettings settings, SourceReaderContext context, KafkaSourceReaderMetrics metrics) {
        super(settings.consumer(), context, metrics);
        this.settings = settings;
        try {
            Field field = KafkaPartitionSplitReader.class.getDeclaredField("consumer");
            field.setAccessible(true);
            consumer = (Consumer<byte[], byte[]>) field.get(this);
        } catch (ReflectiveOperationException e) {
            throw new IllegalStateException(
                    "this is not the version of the Kafka connector that the job was built with", e);
        }
    }

    @Override
    public RecordsWithSplitIds<ConsumerRecord<byte[], byte[]>> fetch() throws IOException {
        Map<TopicPartition, Long> positions = new HashMap<>();
        try {
            consumer.assignment().forEach(partition -> positions.put(partition, consumer.position(partition)));
        } catch (WakeupException e) {
            return new RecordsBySplits<>(Map.of(), Set.of());
        }
        try {
            return super.fetch();
        } catch (OutOfMemoryError e) {
            LOG.warn("The heap ran out as records were fetched, so they are read one at a time from {}", positions);
            // This frees what the failed poll holds.
            PartitionCursor.restart(consumer, positions);
            return oneAtATime(positions);
        }
    }

    private RecordsWithSplitIds<ConsumerRecord<byte[], byte[]>> oneAtATime(Map<TopicPartition, Long> positions) {
        RecordsBySplits.Builder<ConsumerRecord<byte[], byte[]>> records = new RecordsBySplits.Builder<>();
        positions.forEach((partition, position) -> {
            try (PartitionCursor cursor = new PartitionCursor(settings, partition, position)) {
                ConsumerRecord<byte[], byte[]> record = cursor.next();
                if (record != null) {
                    records.add(KafkaPartitionSplit.toSplitId(partition), record);
                }
                consumer.seek(partition, cursor.position());
            }
        });
        return records.build();
    }
}
