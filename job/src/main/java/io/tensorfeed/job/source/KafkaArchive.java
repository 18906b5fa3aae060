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
import io.tensorfeed.schemas.registry.SchemaRegistry;
import java.time.Duration;
import java.time.InstantSource;
import java.util.List;
import java.util.NavigableSet;
import java.util.Objects;
import java.util.Properties;
import java.util.Set;
import java.util.function.BiConsumer;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.TimeoutException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Reads frames again from their topic, with a consumer of its own that commits nothing. */
record KafkaArchive(ReaderSettings settings) implements RecordArchive {
    private static final Duration POLL = Duration.ofSeconds(1);
    private static final Duration PATIENCE = Duration.ofMinutes(1);

    @Override
    public void reread(String topic, int partition, NavigableSet<Long> offsets, BiConsumer<Long, Frame> out) {
        TopicPartition source = new TopicPartition(topic, partition);
        WriterSchemas schemas =
                settings.registry() == null ? WriterSchemas.NONE : new SchemaRegistry(settings.registry());
        Reassembler segments = new Reassembler(settings.bounds(), Progress.at(offsets.first()), InstantSource.system());
        Reassembler.Listener wanted = new Wanted(offsets, schemas, out);
        try (KafkaConsumer<byte[], byte[]> consumer = new KafkaConsumer<>(properties())) {
            consumer.assign(List.of(source));
            long end =
                    Objects.requireNonNull(consumer.endOffsets(List.of(source)).get(source));
            if (offsets.first() >= end) {
                return;
            }
            consumer.seek(source, offsets.first());
            long position = offsets.first();
            long movedAt = System.nanoTime();
            // A frame has the offset of its first segment, so the last one may end further on.
            while (position < end
                    && (position <= offsets.last()
                            || segments.progress().open().stream().anyMatch(open -> offsets.contains(open.offset())))) {
                consumer.poll(POLL).forEach(record -> segments.accept(record, wanted));
                if (consumer.position(source) != position) {
                    position = consumer.position(source);
                    movedAt = System.nanoTime();
                } else if (System.nanoTime() - movedAt > PATIENCE.toNanos()) {
                    throw new TimeoutException("the brokers gave nothing of " + source + " for " + PATIENCE.toSeconds()
                            + " s, and its video streams need it to resume");
                }
            }
        }
    }

    private Properties properties() {
        Properties properties = new Properties();
        properties.putAll(settings.consumer());
        List.of("group.id", "group.instance.id", "client.id").forEach(properties::remove);
        return properties;
    }

    /** Decodes only the records that are asked for. Any that cannot be read count as missing. */
    private record Wanted(Set<Long> offsets, WriterSchemas schemas, BiConsumer<Long, Frame> out)
            implements Reassembler.Listener {
        private static final Logger LOG = LoggerFactory.getLogger(KafkaArchive.class);

        @Override
        public void whole(Origin origin, byte @Nullable [] value) {
            Backoff backoff = new Backoff();
            while (offsets.contains(origin.offset())) {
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
