package io.tensorfeed.flink;

import io.tensorfeed.convert.Envelope;
import io.tensorfeed.convert.FrameResult;
import io.tensorfeed.schemas.FrameEvent;
import io.tensorfeed.schemas.FrameEventCodec;
import io.tensorfeed.schemas.Prediction;
import io.tensorfeed.schemas.PredictionCodec;
import io.tensorfeed.schemas.RecordType;
import io.tensorfeed.schemas.Tensor;
import io.tensorfeed.schemas.TensorCodec;
import io.tensorfeed.schemas.UnreadableRecordException;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.apache.flink.api.common.typeutils.TypeSerializerSnapshot;
import org.apache.flink.core.memory.DataInputView;
import org.apache.flink.core.memory.DataOutputView;

/** Writes the event, then the tensors, then  the predictions. */
final class FrameResultSerializer extends ValueSerializer<FrameResult> {
    private static final long serialVersionUID = 1L;

    @Override
    public FrameResult createInstance() {
        return new FrameResult(FrameInputSerializer.rejection(List.of()), List.of(), Envelope.NONE);
    }

    @Override
    Envelope envelope(FrameResult result) {
        return result.envelope();
    }

    @Override
    void writeRecords(FrameResult result, DataOutputView out) throws IOException {
        writeBytes(FrameEventCodec.encode(result.event()), out);
        // The first release wrote no predictions, and never a negative count.
        if (!result.predictions().isEmpty()) {
            out.writeInt(-result.predictions().size());
        }
        out.writeInt(result.tensors().size());
        for (Tensor tensor : result.tensors()) {
            writeBytes(TensorCodec.encode(tensor), out);
        }
        for (Prediction prediction : result.predictions()) {
            writeBytes(PredictionCodec.encode(prediction), out);
        }
    }

    @Override
    FrameResult readRecords(Envelope envelope, DataInputView in) throws IOException, UnreadableRecordException {
        FrameEvent event = FrameEventCodec.decode(readBytes(in));
        List<Tensor> tensors = new ArrayList<>();
        int first = in.readInt();
        for (int left = first < 0 ? in.readInt() : first; left > 0; left--) {
            tensors.add(TensorCodec.decode(readBytes(in)));
        }
        List<Prediction> predictions = new ArrayList<>();
        for (int left = -first; left > 0; left--) {
            predictions.add(PredictionCodec.decode(readBytes(in)));
        }
        return new FrameResult(event, tensors, envelope, predictions);
    }

    @Override
    public TypeSerializerSnapshot<FrameResult> snapshotConfiguration() {
        return new Snapshot();
    }

    public static final class Snapshot extends SchemaSnapshot<FrameResult> {
        public Snapshot() {
            super(new FrameResultSerializer(), RecordType.FRAME_EVENT, RecordType.TENSOR, RecordType.PREDICTION);
        }
    }
}
