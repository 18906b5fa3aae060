package io.tensorfeed.bench;

import io.tensorfeed.cuda.SlotContexts;
import io.tensorfeed.cuda.driver.Context;
import io.tensorfeed.cuda.driver.Resources;
import io.tensorfeed.model.BatchBuffer;
import io.tensorfeed.model.HostBatchBuffer;
import io.tensorfeed.model.Inference;
import io.tensorfeed.model.Model;
import io.tensorfeed.model.ModelInput;
import io.tensorfeed.model.ModelRunner;
import io.tensorfeed.model.onnx.Place;
import io.tensorfeed.recipe.ModelSettings;
import io.tensorfeed.schemas.ByteSlice;
import io.tensorfeed.schemas.Tensor;
import io.tensorfeed.schemas.TensorCodec;
import io.tensorfeed.schemas.UnreadableRecordException;
import io.tensorfeed.settings.Slot;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;

/** Runs a model outside the job, on encoded tensors. It batches them, and shares a session, as the job's slots do. */
final class ModelWorker implements Worker {
    private static final int BATCH = ModelSettings.DEFAULT_BATCH;

    private final ModelRunner runner;
    private final Consumer<ByteSlice> done;
    private final Deque<CompletableFuture<Inference>> pending = new ArrayDeque<>();

    private ModelWorker(ModelRunner runner, Consumer<ByteSlice> done) {
        this.runner = runner;
        this.done = done;
    }

    /** What a consumer of the tensors does: it copies each to where the model runs. */
    static Worker.Factory consuming(ModelData model, boolean onGpu) {
        return factory(model, onGpu, UnaryOperator.identity());
    }

    /** The model alone, on inputs that are already where it runs. */
    static Worker.Factory alone(ModelData model, boolean onGpu) {
        return factory(model, onGpu, FilledOnce::new);
    }

    private static Worker.Factory factory(ModelData data, boolean onGpu, UnaryOperator<BatchBuffer> filling) {
        return (thread, done, owner) -> {
            Slot slot = ConvertingWorkers.slot(thread);
            BatchBuffer buffer = onGpu ? uploadingTo(slot, owner) : new HostBatchBuffer();
            Place place = onGpu ? Place.gpu(SlotContexts.ofThisMachine().ordinalOf(slot)) : Place.CPU;
            Model model = Model.open(data.recipe(), place);
            owner.add(model::close);
            ModelRunner runner = ModelRunner.start(model, filling.apply(buffer));
            owner.add(runner::close);
            return new ModelWorker(runner, done);
        };
    }

    private static BatchBuffer uploadingTo(Slot slot, Resources owner) {
        Context context = NaiveBaseline.contextOf(slot, owner);
        owner.add(context::makeCurrent);
        return new UploadBuffer(context.shared());
    }

    @Override
    public void submit(byte[] record) throws UnreadableRecordException {
        Tensor tensor = TensorCodec.decode(record);
        pending.add(runner.submit(new ModelInput.OnHost(tensor.shape(), tensor.data())));
        // A whole batch waits while another runs.
        while (!pending.isEmpty()
                && (pending.size() > 2 * BATCH || pending.element().isDone())) {
            finishOldest();
        }
    }

    @Override
    public void drain() {
        while (!pending.isEmpty()) {
            finishOldest();
        }
    }

    private void finishOldest() {
        Inference inference = pending.remove().join();
        if (!(inference instanceof Inference.Done result)) {
            throw new IllegalStateException("the model failed: " + inference);
        }
        done.accept(result.outputs().get(0).data());
    }

    /** Copies the inputs of the first batches, whose outputs are checked. Later, a place keeps the input that it has. */
    private static final class FilledOnce implements BatchBuffer {
        private final BatchBuffer buffer;
        private long batches;
        private int room;
        private int filled;

        FilledOnce(BatchBuffer buffer) {
            this.buffer = buffer;
        }

        @Override
        public boolean reserve(int count, long bytesEach) {
            if (++batches <= WorkloadData.DISTINCT || count > room) {
                filled = 0;
            }
            room = Math.max(room, count);
            return buffer.reserve(room, bytesEach);
        }

        @Override
        public void copy(int index, ModelInput input) {
            if (index >= filled) {
                buffer.copy(index, input);
                filled = index + 1;
            }
        }

        @Override
        public long address() {
            return buffer.address();
        }

        @Override
        public void close() {
            buffer.close();
        }
    }
}
