package io.tensorfeed.bench;

import io.tensorfeed.convert.Converter;
import io.tensorfeed.convert.ConverterSettings;
import io.tensorfeed.convert.Envelope;
import io.tensorfeed.convert.FrameInput;
import io.tensorfeed.convert.FrameResult;
import io.tensorfeed.convert.Publisher;
import io.tensorfeed.convert.Ticket;
import io.tensorfeed.engine.EngineStats;
import io.tensorfeed.output.TensorBuffers;
import io.tensorfeed.plan.Plan;
import io.tensorfeed.schemas.ByteSlice;
import io.tensorfeed.schemas.FrameCodec;
import io.tensorfeed.schemas.FrameEventCodec;
import io.tensorfeed.schemas.Framing;
import io.tensorfeed.schemas.Prediction;
import io.tensorfeed.schemas.PredictionCodec;
import io.tensorfeed.schemas.Tensor;
import io.tensorfeed.schemas.TensorCodec;
import io.tensorfeed.schemas.UnreadableRecordException;
import io.tensorfeed.settings.Slot;
import java.util.function.Consumer;

/** Tensorfeed's own contender, which turns a record into an encoded tensor or prediction. */
final class ConvertingWorkers {
    private ConvertingWorkers() {}

    /** Contenders take turns, so those of one thread number share a context. */
    static Slot slot(int thread) {
        return Slot.named("bench " + thread);
    }

    /** Where a tensor ends up. */
    enum Output {
        /** Converted straight into a record whose array is used again, as in the job. */
        RECORD,
        /** In a new array, as the public operator emits it. */
        ARRAY,
        /** In a new array, and then encoded, as for a sink after the public operator. */
        ARRAY_THEN_RECORD
    }

    /** All that the job does between its source and its sink. */
    static Worker.Factory tensorfeed(ConverterSettings settings) {
        return tensorfeed(settings, Output.RECORD);
    }

    static Worker.Factory tensorfeed(ConverterSettings settings, Output output) {
        return (thread, done, owner) -> {
            TensorBuffers buffers = output == Output.RECORD ? TensorBuffers.recycled() : TensorBuffers.fresh();
            Converter converter = Converter.publishingTo(new Encoder(output, buffers, done), settings, slot(thread));
            owner.add(converter::close);
            return new Worker() {
                @Override
                public void submit(byte[] record) throws UnreadableRecordException {
                    converter.submit(FrameInput.of(FrameCodec.decode(record)));
                }

                @Override
                public void drain() {
                    // Unlike drain, it leaves the video decoders as they are, for the next round.
                    converter.settle();
                }

                @Override
                public Totals totals() {
                    EngineStats stats = converter.stats();
                    return new Totals((double) stats.bytesUploaded(), (double) stats.bytesDownloaded(), (double)
                            stats.allocations());
                }
            };
        };
    }

    /** The place of the data in an encoded tensor. */
    static ByteSlice dataOf(byte[] record, Tensor tensor) {
        return ByteSlice.of(
                record, record.length - tensor.data().length(), tensor.data().length());
    }

    /** Encodes each result. */
    private record Encoder(Output output, TensorBuffers buffers, Consumer<ByteSlice> done) implements Publisher {
        @Override
        public TensorBuffers.Claim claim(Tensor tensor, Plan plan, Envelope envelope) {
            return output == Output.RECORD
                    ? buffers.claim(plan, TensorCodec.header(tensor, Framing.SINGLE_OBJECT, plan.tensorBytes()))
                    : buffers.claim(plan);
        }

        @Override
        public FrameResult commit(Ticket ticket, FrameResult result) {
            if (result.event().tensors().isEmpty()) {
                throw new IllegalStateException(
                        "a frame was rejected: " + result.event().findings());
            }
            FrameEventCodec.encode(result.event());
            for (Tensor tensor : result.tensors()) {
                done.accept(
                        output == Output.ARRAY_THEN_RECORD
                                ? dataOf(TensorCodec.encode(tensor), tensor)
                                : tensor.data());
            }
            for (Prediction prediction : result.predictions()) {
                PredictionCodec.encode(prediction);
                done.accept(prediction.outputs().get(0).data());
            }
            return result;
        }
    }
}
