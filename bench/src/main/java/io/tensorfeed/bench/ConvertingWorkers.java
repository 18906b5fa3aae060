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
import io.tensorfeed.schemas.Frame;
import io.tensorfeed.schemas.FrameCodec;
import io.tensorfeed.schemas.FrameEventCodec;
import io.tensorfeed.schemas.Framing;
import io.tensorfeed.schemas.Tensor;
import io.tensorfeed.schemas.TensorCodec;
import io.tensorfeed.schemas.UnreadableRecordException;
import io.tensorfeed.settings.Slot;
import java.util.function.Consumer;

/** The Java contenders that turn a record into an encoded tensor. */
final class ConvertingWorkers {
    private ConvertingWorkers() {}

    /** Contenders take turns, so those of one thread number share a context. */
    static Slot slot(int thread) {
        return Slot.named("bench " + thread);
    }

    /** All that the job does between its source and its sink; or, without recycling, what the public operator does. */
    static Worker.Factory tensorfeed(ConverterSettings settings, boolean recycling) {
        return (thread, done) -> {
            Converter converter = Converter.publishingTo(new Encoder(recycling, done), settings, slot(thread));
            return new Worker() {
                @Override
                public void submit(byte[] record) throws UnreadableRecordException {
                    converter.submit(FrameInput.of(FrameCodec.decode(record)));
                }

                @Override
                public void drain() {
                    converter.drain();
                }

                @Override
                public Totals totals() {
                    EngineStats stats = converter.stats();
                    return new Totals((double) stats.bytesUploaded(), (double) stats.bytesDownloaded(), (double)
                            stats.allocations());
                }

                @Override
                public void close() {
                    converter.close();
                }
            };
        };
    }

    /** It validates nothing, and downloads straight into one record whose other fields it never writes again. */
    static Worker.Factory naive(WorkloadData inputs) {
        return (thread, done) -> {
            Tensor template = inputs.expected().get(0);
            ByteSlice tensor = dataOf(new byte[TensorCodec.encodedSize(template)], template);
            NaiveBaseline naive = NaiveBaseline.open(
                    inputs.frame("camera", 0).build(), inputs.workload().recipe(), slot(thread));
            return new Worker() {
                private Totals totals = Totals.NONE;

                @Override
                public void submit(byte[] record) throws UnreadableRecordException {
                    Frame frame = FrameCodec.decode(record);
                    naive.convert(frame, tensor);
                    totals = totals.plus(new Totals(frame.data().length(), tensor.length(), 0));
                    done.accept(tensor);
                }

                @Override
                public Totals totals() {
                    return totals;
                }

                @Override
                public void close() {
                    naive.close();
                }
            };
        };
    }

    private static ByteSlice dataOf(byte[] record, Tensor tensor) {
        return ByteSlice.of(
                record, record.length - tensor.data().length(), tensor.data().length());
    }

    /** Encodes each result. With {@code inPlace} a tensor is converted straight into its record, as in the job. */
    private record Encoder(boolean inPlace, TensorBuffers buffers, Consumer<ByteSlice> done) implements Publisher {
        Encoder(boolean inPlace, Consumer<ByteSlice> done) {
            this(inPlace, inPlace ? TensorBuffers.recycled() : TensorBuffers.fresh(), done);
        }

        @Override
        public TensorBuffers.Claim claim(Tensor tensor, Plan plan, Envelope envelope) {
            return inPlace
                    ? buffers.claim(plan, TensorCodec.header(tensor, Framing.SINGLE_OBJECT, plan.tensorBytes()))
                    : buffers.claim(plan);
        }

        @Override
        public FrameResult commit(Ticket ticket, FrameResult result) {
            if (result.tensors().isEmpty()) {
                throw new IllegalStateException(
                        "a frame was rejected: " + result.event().findings());
            }
            FrameEventCodec.encode(result.event());
            Tensor tensor = result.tensors().get(0);
            done.accept(inPlace ? tensor.data() : dataOf(TensorCodec.encode(tensor), tensor));
            return result;
        }
    }
}
