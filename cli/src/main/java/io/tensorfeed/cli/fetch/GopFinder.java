package io.tensorfeed.cli.fetch;

import io.tensorfeed.schemas.Finding;
import io.tensorfeed.schemas.Frame;
import io.tensorfeed.schemas.FrameCodec;
import io.tensorfeed.schemas.Source;
import io.tensorfeed.schemas.UnreadableRecordException;
import io.tensorfeed.schemas.WriterSchemas;
import io.tensorfeed.schemas.client.segments.Origin;
import io.tensorfeed.schemas.client.segments.Progress;
import io.tensorfeed.schemas.client.segments.Reassembler;
import io.tensorfeed.video.bitstream.VideoCodec;
import java.time.Instant;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BooleanSupplier;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;

/** Searches a partition for the frames without which a video frame cannot be decoded. For one search. */
final class GopFinder {
    /** How many offsets back it looks first. Each further try looks {@link #GROWTH} times as far. */
    private static final long FIRST_REACH = 64;

    private static final int GROWTH = 8;

    private interface FrameTaker {
        void accept(Frame frame);
    }

    private final Consumer<byte[], byte[]> consumer;
    private final TopicPartition partition;
    private final long offset;
    private final Frame wanted;
    private final WriterSchemas schemas;
    private final InstantSource clock;
    private final Instant deadline;
    private boolean sawOtherGeneration;

    /** The consumer is assigned the partition in which {@code wanted} lies at {@code source}. */
    GopFinder(
            Consumer<byte[], byte[]> consumer,
            Source source,
            Frame wanted,
            WriterSchemas schemas,
            InstantSource clock) {
        this.consumer = consumer;
        this.wanted = wanted;
        this.schemas = schemas;
        this.clock = clock;
        partition = new TopicPartition(source.topic(), source.partition());
        offset = source.offset();
        deadline = clock.instant().plus(RecordFinder.PATIENCE);
    }

    /** The wanted frame among those that it needs, as far as they are found in time. Empty if no entry point is. */
    List<Frame> find(VideoCodec codec) {
        long first = consumer.beginningOffsets(List.of(partition)).getOrDefault(partition, 0L);
        DecodingChain best = new DecodingChain(codec);
        best.add(wanted);
        long from = offset;
        for (long reach = FIRST_REACH; !best.isWhole() && from > first && !sawOtherGeneration; reach *= GROWTH) {
            from = Math.max(first, offset - reach);
            DecodingChain chain = new DecodingChain(codec);
            if (!read(from, offset, chain::add, () -> false)) {
                break;
            }
            chain.add(wanted);
            best = chain;
        }
        List<Frame> frames = best.frames();
        if (best.awaitsSecondField() && !frames.isEmpty()) {
            List<Frame> next = new ArrayList<>();
            long end = consumer.endOffsets(List.of(partition)).getOrDefault(partition, 0L);
            read(offset + 1, end, next::add, () -> !next.isEmpty());
            frames.addAll(next);
        }
        return frames;
    }

    /** Passes on the stream's frames between two offsets, until {@code done}. Returns false if the time ran out. */
    private boolean read(long from, long until, FrameTaker each, BooleanSupplier done) {
        Reassembler joiner = new Reassembler(RecordFinder.BOUNDS, Progress.at(from), clock);
        Reassembler.Listener stream = new StreamFilter(each);
        consumer.seek(partition, from);
        while (consumer.position(partition) < until && !done.getAsBoolean()) {
            if (clock.instant().isAfter(deadline)) {
                return false;
            }
            for (ConsumerRecord<byte[], byte[]> record : consumer.poll(RecordFinder.POLL)) {
                if (record.offset() < until && !done.getAsBoolean()) {
                    joiner.accept(record, stream);
                }
            }
        }
        return true;
    }

    /** Lets the wanted frame's stream through. A record that cannot be read is a gap, as it was to the job. */
    private final class StreamFilter implements Reassembler.Listener {
        private final FrameTaker each;

        StreamFilter(FrameTaker each) {
            this.each = each;
        }

        @Override
        public void whole(Origin origin, byte @Nullable [] value) {
            Frame frame;
            try {
                frame = FrameCodec.decode(value, schemas);
            } catch (UnreadableRecordException e) {
                return;
            }
            if (frame.streamId().equals(wanted.streamId())) {
                sawOtherGeneration |= frame.generation() != wanted.generation();
                if (frame.generation() == wanted.generation()) {
                    each.accept(frame);
                }
            }
        }

        @Override
        public void refused(Origin origin, Finding error) {}

        @Override
        public void incomplete(Reassembler.Incomplete record) {}
    }
}
