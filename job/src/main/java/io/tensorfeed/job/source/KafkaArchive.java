package io.tensorfeed.job.source;

import io.tensorfeed.convert.RecordArchive;
import io.tensorfeed.job.kafka.Backoff;
import io.tensorfeed.schemas.Finding;
import io.tensorfeed.schemas.Frame;
import io.tensorfeed.schemas.FrameCodec;
import io.tensorfeed.schemas.UnreadableRecordException;
import io.tensorfeed.schemas.WriterSchemas;
import io.tensorfeed.schemas.client.segments.Origin;
import io.tensorfeed.schemas.client.segments.Progress;
import io.tensorfeed.schemas.client.segments.Reassembler;
import io.tensorfeed.schemas.registry.RegistryException;
import java.time.InstantSource;
import java.util.NavigableSet;
import java.util.function.BiConsumer;
import java.util.function.LongPredicate;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Reads frames again from their topic. */
record KafkaArchive(ReaderSettings settings) implements RecordArchive {

    @Override
    public void reread(String topic, int partition, NavigableSet<Long> offsets, BiConsumer<Long, Frame> out) {
        TopicPartition source = new TopicPartition(topic, partition);
        Reassembler segments = new Reassembler(settings.bounds(), Progress.at(offsets.first()), InstantSource.system());
        Reassembler.Listener wanted = new Wanted(
                offset -> offsets.contains(offset) && !settings.quarantine().holds(source, offset),
                settings.openSchemas().apply(topic),
                out);
        try (PartitionCursor cursor = new PartitionCursor(settings, source, offsets.first())) {
            // A frame has the offset of its first segment, so the last one may end further on.
            while (cursor.position() <= offsets.last()
                    || segments.progress().open().stream().anyMatch(open -> offsets.contains(open.offset()))) {
                ConsumerRecord<byte[], byte[]> record = cursor.next();
                if (record == null) {
                    return;
                }
                segments.accept(record, wanted);
            }
        }
    }

    /** Decodes only the records that are asked for. Any that are in quarantine or cannot be read count as missing. */
    private record Wanted(LongPredicate offsets, WriterSchemas schemas, BiConsumer<Long, Frame> out)
            implements Reassembler.Listener {
        private static final Logger LOG = LoggerFactory.getLogger(KafkaArchive.class);

        @Override
        public void whole(Origin origin, byte @Nullable [] value) {
            Backoff backoff = new Backoff();
            while (offsets.test(origin.offset())) {
                try {
                    out.accept(origin.offset(), FrameCodec.decode(value, schemas));
                    return;
                } catch (UnreadableRecordException e) {
                    LOG.warn("The record at offset {} can no longer be read: {}", origin.offset(), e.getMessage());
                    return;
                } catch (RegistryException e) {
                    backoff.sleepAfter(e);
                }
            }
        }

        @Override
        public void refused(Origin origin, Finding error) {}

        @Override
        public void incomplete(Reassembler.Incomplete record) {}
    }
}
