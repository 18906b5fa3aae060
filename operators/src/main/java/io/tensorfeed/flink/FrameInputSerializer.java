package io.tensorfeed.flink;

import io.tensorfeed.convert.Envelope;
import io.tensorfeed.convert.FrameInput;
import io.tensorfeed.schemas.Finding;
import io.tensorfeed.schemas.Frame;
import io.tensorfeed.schemas.FrameCodec;
import io.tensorfeed.schemas.FrameEvent;
import io.tensorfeed.schemas.FrameEventCodec;
import io.tensorfeed.schemas.UnreadableRecordException;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import org.apache.flink.api.common.typeutils.SimpleTypeSerializerSnapshot;
import org.apache.flink.api.common.typeutils.TypeSerializerSnapshot;
import org.apache.flink.core.memory.DataInputView;
import org.apache.flink.core.memory.DataOutputView;

/** Writes a frame, or for a refused record an event that holds only its error. */
final class FrameInputSerializer extends ValueSerializer<FrameInput> {
    private static final long serialVersionUID = 1L;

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
            out.writeBoolean(true);
            writeBytes(FrameCodec.encode(parsed.frame()), out);
        } else {
            out.writeBoolean(false);
            writeBytes(FrameEventCodec.encode(rejection(List.of(((FrameInput.Refused) input).error()))), out);
        }
    }

    @Override
    FrameInput readRecords(Envelope envelope, DataInputView in) throws IOException, UnreadableRecordException {
        if (!in.readBoolean()) {
            return new FrameInput.Refused(
                    FrameEventCodec.decode(readBytes(in)).findings().get(0), envelope);
        }
        try {
            return new FrameInput.Parsed(FrameCodec.decode(readBytes(in)), envelope);
        } catch (UnreadableRecordException e) {
            // A frame built in memory can be past the codec's caps. Throwing would replay it for ever.
            return new FrameInput.Refused(e.finding(), envelope);
        }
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

    /** Savepoints name this class, so it must keep its name. */
    public static final class Snapshot extends SimpleTypeSerializerSnapshot<FrameInput> {
        public Snapshot() {
            super(FrameInputSerializer::new);
        }
    }
}
