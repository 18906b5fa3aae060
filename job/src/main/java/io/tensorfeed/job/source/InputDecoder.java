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
import java.util.Optional;
import java.util.function.Consumer;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;

/**
 * Turns each of a partition's records into one input. It never throws for a record, which would be replayed for ever,
 * but only for a registry that gives no answer.
 */
record InputDecoder(TopicPartition partition, Quarantine quarantine, WriterSchemas schemas, Consumer<FrameInput> out)
        implements Reassembler.Listener {
    private static final Finding SCHEMA_IN_HEADER = Finding.of(
            FindingCode.UNREADABLE_RECORD,
            "the record names its schema by a GUID in the header " + Origin.SCHEMA_HEADER
                    + ", which is not read; have the serializer put the schema's id before the value, as is its default");

    @Override
    public void whole(Origin origin, byte @Nullable [] value) {
        if (rejectIfQuarantined(origin)) {
            return;
        }
        FrameInput input;
        try {
            input = new FrameInput.Parsed(FrameCodec.decode(value, schemas), envelope(origin));
        } catch (UnreadableRecordException e) {
            input = new FrameInput.Refused(origin.schemaInHeader() ? SCHEMA_IN_HEADER : e.finding(), envelope(origin));
        }
        out.accept(input);
    }

    @Override
    public void refused(Origin origin, Finding error) {
        if (!rejectIfQuarantined(origin)) {
            out.accept(new FrameInput.Refused(error, envelope(origin)));
        }
    }

    @Override
    public void incomplete(Reassembler.Incomplete record) {
        if (rejectIfQuarantined(record.origin())) {
            return;
        }
        Finding error = Finding.of(FindingCode.INCOMPLETE_FRAME, record.message() + "; " + record.cure())
                .withNumbers(record.length(), record.received());
        out.accept(new FrameInput.Refused(error, envelope(record.origin()), headOf(record.head())));
    }

    /** Rejects the record if it is in quarantine, and returns whether it is. */
    private boolean rejectIfQuarantined(Origin origin) {
        Optional<Finding> error = quarantine.errorOf(partition, origin.offset());
        error.ifPresent(found -> out.accept(new FrameInput.Refused(found, envelope(origin))));
        return error.isPresent();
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
