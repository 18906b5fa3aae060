package io.tensorfeed.flink;

import io.tensorfeed.convert.Envelope;
import io.tensorfeed.schemas.Frame;
import io.tensorfeed.schemas.FrameCodec;
import io.tensorfeed.schemas.RecordType;
import io.tensorfeed.schemas.UnreadableRecordException;
import java.io.IOException;
import org.apache.flink.api.common.typeutils.TypeSerializerSnapshot;
import org.apache.flink.core.memory.DataInputView;
import org.apache.flink.core.memory.DataOutputView;

/** Writes a frame that has no envelope. */
final class FrameSerializer extends ValueSerializer<Frame> {
    private static final long serialVersionUID = 1L;

    @Override
    public Frame createInstance() {
        return Frame.builder("", 0, "", 0, 0).build();
    }

    @Override
    void writeRecords(Frame frame, DataOutputView out) throws IOException {
        writeBytes(FrameCodec.encode(frame), out);
    }

    @Override
    Frame readRecords(Envelope envelope, DataInputView in) throws IOException, UnreadableRecordException {
        return readFrame(in);
    }

    /** A frame built in memory can be past the codec's caps, and must arrive all the same to get its rejection. */
    static Frame readFrame(DataInputView in) throws IOException, UnreadableRecordException {
        return FrameCodec.decodeOwn(readBytes(in));
    }

    @Override
    public TypeSerializerSnapshot<Frame> snapshotConfiguration() {
        return new Snapshot();
    }

    public static final class Snapshot extends SchemaSnapshot<Frame> {
        public Snapshot() {
            super(new FrameSerializer(), RecordType.FRAME);
        }
    }
}
