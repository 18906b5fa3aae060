package io.tensorfeed.flink;

import io.tensorfeed.convert.Envelope;
import io.tensorfeed.convert.FrameInput;
import io.tensorfeed.schemas.Finding;
import io.tensorfeed.schemas.Frame;
import io.tensorfeed.schemas.FrameCodec;
import io.tensorfeed.schemas.FrameEvent;
import io.tensorfeed.schemas.FrameEventCodec;
import io.tensorfeed.schemas.RecordType;
import io.tensorfeed.schemas.UnreadableRecordException;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import org.apache.flink.api.common.typeutils.TypeSerializerSnapshot;
import org.apache.flink.core.memory.DataInputView;
import org.apache.flink.core.memory.DataOutputView;
import org.apache.flink.types.StringValue;

/** Writes a byte for the kind of input, then its fields. A refusal's error is written as an event that holds only it. */
final class FrameInputSerializer extends ValueSerializer<FrameInput> {
    private static final long serialVersionUID = 1L;
    private static final int REFUSED = 0;
    private static final int PARSED = 1;
    private static final int CAUGHT_UP = 2;
    private static final int REFUSED_WITH_HEAD = 3;

    @Override
    public FrameInput createInstance() {
        return FrameInput.of(Frame.builder("", 0, "", 0, 0).build());
    }

    @Override
    Envelope envelope(FrameInput input) {
        return input.envelope();
    }

    @Override
    void writeRecords(FrameInput input, DataOutputView out) throws IOException {
        if (input instanceof FrameInput.Parsed parsed) {
            out.writeByte(PARSED);
            writeBytes(FrameCodec.encode(parsed.frame()), out);
        } else if (input instanceof FrameInput.CaughtUp news) {
            out.writeByte(CAUGHT_UP);
            StringValue.writeString(news.topic(), out);
            out.writeInt(news.partition());
            out.writeLong(news.sinceMillis());
            out.writeLong(news.untilMillis());
        } else {
            FrameInput.Refused refused = (FrameInput.Refused) input;
            Frame head = refused.head();
            out.writeByte(head == null ? REFUSED : REFUSED_WITH_HEAD);
            writeBytes(FrameEventCodec.encode(rejection(List.of(refused.error()))), out);
            if (head != null) {
                writeBytes(FrameCodec.encode(head), out);
            }
        }
    }

    @Override
    FrameInput readRecords(Envelope envelope, DataInputView in) throws IOException, UnreadableRecordException {
        int kind = in.readByte();
        if (kind == CAUGHT_UP) {
            return new FrameInput.CaughtUp(StringValue.readString(in), in.readInt(), in.readLong(), in.readLong());
        }
        if (kind != PARSED) {
            Finding error = FrameEventCodec.decode(readBytes(in)).findings().get(0);
            return new FrameInput.Refused(error, envelope, kind == REFUSED ? null : FrameSerializer.readFrame(in));
        }
        return new FrameInput.Parsed(FrameSerializer.readFrame(in), envelope);
    }

    /** The event of a record that has no identity. */
    static FrameEvent rejection(List<Finding> errors) {
        return new FrameEvent(
                FrameEvent.KIND_FRAME,
                null,
                null,
                null,
                null,
                Map.of(),
                null,
                FrameEvent.REJECTED,
                errors,
                List.of(),
                null,
                null,
                null,
                Map.of());
    }

    @Override
    public TypeSerializerSnapshot<FrameInput> snapshotConfiguration() {
        return new Snapshot();
    }

    public static final class Snapshot extends SchemaSnapshot<FrameInput> {
        public Snapshot() {
            super(new FrameInputSerializer(), RecordType.FRAME, RecordType.FRAME_EVENT);
        }
    }
}
