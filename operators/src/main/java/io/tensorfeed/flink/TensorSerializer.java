package io.tensorfeed.flink;

import io.tensorfeed.convert.Envelope;
import io.tensorfeed.schemas.RecordType;
import io.tensorfeed.schemas.Tensor;
import io.tensorfeed.schemas.TensorCodec;
import io.tensorfeed.schemas.UnreadableRecordException;
import java.io.IOException;
import org.apache.flink.api.common.typeutils.TypeSerializerSnapshot;
import org.apache.flink.core.memory.DataInputView;
import org.apache.flink.core.memory.DataOutputView;
import org.jspecify.annotations.Nullable;

/** Writes a tensor that has no envelope. */
final class TensorSerializer extends ValueSerializer<Tensor> {
    private static final long serialVersionUID = 1L;

    @Override
    public @Nullable Tensor createInstance() {
        return null;
    }

    @Override
    void writeRecords(Tensor tensor, DataOutputView out) throws IOException {
        writeBytes(TensorCodec.encode(tensor), out);
    }

    @Override
    Tensor readRecords(Envelope envelope, DataInputView in) throws IOException, UnreadableRecordException {
        return TensorCodec.decode(readBytes(in));
    }

    @Override
    public TypeSerializerSnapshot<Tensor> snapshotConfiguration() {
        return new Snapshot();
    }

    public static final class Snapshot extends SchemaSnapshot<Tensor> {
        public Snapshot() {
            super(new TensorSerializer(), RecordType.TENSOR);
        }
    }
}
