package io.tensorfeed.job.source;

import io.tensorfeed.convert.Envelope;
import io.tensorfeed.convert.FrameInput;
import io.tensorfeed.schemas.ByteSlice;
import io.tensorfeed.schemas.Finding;
import io.tensorfeed.schemas.FindingCode;
import io.tensorfeed.schemas.Frame;
import io.tensorfeed.schemas.FrameCodec;
import io.tensorfeed.schemas.Source;
import io.tensorfeed.schemas.UnreadableRecordException;
import io.tensorfeed.schemas.WriterSchemas;
import io.tensorfeed.schemas.client.segments.Origin;
import io.tensorfeed.schemas.client.segments.Reassembler;
import io.tensorfeed.schemas.registry.RegistryException;
import java.util.function.Consumer;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;

/**
 * Turns each of a partition's records into one input. It never throws for a record, which would be replayed for ever,
 * but only for a registry that gives no answer.
 */
record InputDecoder(TopicPartition partition, WriterSchemas schemas, Consumer<FrameInput> out)
        implements Reassembler.Listener {

    @Override
    public void whole(Origin origin, byte @Nullable [] value) {
        FrameInput input;
        try {
            input = new FrameInput.Parsed(FrameCodec.decode(value, schemas), envelope(origin));
        } catch (UnreadableRecordException e) {
            input = new FrameInput.Refused(e.finding(), envelope(origin));
        }
        out.accept(input);
    }

    @Override
    public void refused(Origin origin, Finding error) {
        out.accept(new FrameInput.Refused(error, envelope(origin)));
    }

    @Override
    public void incomplete(Reassembler.Incomplete record) {
        Finding error = Finding.of(
                        FindingCode.INCOMPLETE_FRAME,
                        record.message() + "; check that the producer sends every segment under one key, or raise"
                                + " segments.timeout or segments.maxPendingBytes")
                .withNumbers(record.length(), record.received());
        out.accept(new FrameInput.Refused(error, envelope(record.origin()), headOf(record.head())));
    }

    /** The frame's identity is a courtesy, and not worth waiting for the registry. */
    private @Nullable Frame headOf(byte @Nullable [] firstSegment) {
        try {
            return firstSegment == null ? null : FrameCodec.decodeHead(firstSegment, schemas);
        } catch (UnreadableRecordException | RegistryException e) {
            return null;
        }
    }

    private Envelope envelope(Origin origin) {
        long millis = origin.timestamp();
        return new Envelope(
                new Source(partition.topic(), partition.partition(), origin.offset()),
                slice(origin.key()),
                millis < 0 || millis > Long.MAX_VALUE / 1000 ? null : millis * 1000,
                slice(origin.traceparent()));
    }

    private static @Nullable ByteSlice slice(byte @Nullable [] bytes) {
        return bytes == null ? null : ByteSlice.of(bytes);
    }
}
