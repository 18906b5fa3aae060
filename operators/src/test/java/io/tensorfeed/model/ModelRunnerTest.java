package io.tensorfeed.model;

import static io.tensorfeed.model.TinyModels.picture;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.tensorfeed.engine.FatalDeviceException;
import io.tensorfeed.model.onnx.Place;
import io.tensorfeed.recipe.ModelSettings;
import io.tensorfeed.recipe.Recipe;
import io.tensorfeed.schemas.Detection;
import io.tensorfeed.schemas.Finding;
import io.tensorfeed.schemas.ModelOutput;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class ModelRunnerTest {
    private static final int RED = 0xFF0000;

    private final GatedBuffer buffer = new GatedBuffer();
    private Model model;
    private ModelRunner runner;

    /** Holds the first run back, so that a test decides what is waiting for the next. */
    private static final class GatedBuffer implements BatchBuffer {
        final HostBatchBuffer host = new HostBatchBuffer();
        final CompletableFuture<Void> entered = new CompletableFuture<>();
        final CompletableFuture<Void> gate = new CompletableFuture<>();
        final List<Integer> asked = new CopyOnWriteArrayList<>();
        volatile IntPredicate hasRoom = count -> true;
        volatile boolean closed;

        @Override
        public boolean reserve(int count, long bytesEach) {
            entered.complete(null);
            gate.join();
            asked.add(count);
            return hasRoom.test(count) && host.reserve(count, bytesEach);
        }

        @Override
        public void copy(int index, ModelInput input) {
            host.copy(index, input);
        }

        @Override
        public long address() {
            return host.address();
        }

        @Override
        public void close() {
            host.close();
            closed = true;
        }
    }

    /** Leaves the runner busy with an input, whose future this returns. */
    private CompletableFuture<Inference> start(ModelSettings settings) {
        model = Model.open(Recipe.builder("things").size(64, 64).model(settings).build(), Place.CPU);
        runner = ModelRunner.start(model, buffer, Duration.ofMillis(300));
        CompletableFuture<Inference> first = runner.submit(picture(64, RED, 0));
        buffer.entered.join();
        return first;
    }

    private List<Inference> run(ModelSettings settings, Stream<ModelInput> inputs) {
        CompletableFuture<Inference> first = start(settings);
        List<CompletableFuture<Inference>> futures = inputs.map(runner::submit).toList();
        buffer.gate.complete(null);
        first.join();
        return futures.stream().map(CompletableFuture::join).toList();
    }

    private static Stream<ModelInput> moving(int count) {
        return IntStream.range(0, count).mapToObj(x -> picture(64, RED, x));
    }

    private static Inference redAt(int x) {
        return new Inference.Done(List.of(new Detection(x, 20, 10, 6, 0.9f, 0, "red")), List.of());
    }

    private static List<Inference> moved(int count) {
        return IntStream.range(0, count).mapToObj(ModelRunnerTest::redAt).toList();
    }

    @AfterEach
    void close() {
        runner.close();
        model.close();
        assertThat(buffer.closed).isTrue();
    }

    @Test
    void whatIsWaitingRunsInBatchesAndEachInputGetsItsOwnResult() {
        assertThat(run(TinyModels.COLOURS.withBatch(3), moving(7))).isEqualTo(moved(7));
        assertThat(buffer.asked).containsExactly(1, 3, 3, 1);
    }

    @Test
    void aFixedBatchIsPadded() {
        assertThat(run(TinyModels.BATCH_OF_4, moving(6))).isEqualTo(moved(6));
        assertThat(buffer.asked).containsExactly(4, 4, 4);
    }

    @Test
    void aBatchHasOneShape() {
        Stream<ModelInput> inputs = IntStream.range(0, 5).mapToObj(x -> picture(x % 2 == 0 ? 64 : 32, RED, x));

        assertThat(run(TinyModels.COLOURS, inputs)).isEqualTo(moved(5));
        assertThat(buffer.asked).containsExactly(1, 3, 2);
    }

    @Test
    void outputsLoseTheirBatchDimension() {
        List<Inference> results = run(TinyModels.EMBEDDER, Stream.of(picture(64, RED, 0), picture(64, 0x33, 0)));

        List<ModelOutput> outputs = ((Inference.Done) results.get(1)).outputs();
        assertThat(outputs)
                .map(output -> output.name() + " " + output.dtype() + " " + output.shape())
                .containsExactly("embedding float32 [3]", "peak int64 []");
        assertThat(outputs.get(0).data().asBuffer().getFloat(8)).isBetween(0.00292f, 0.00294f);
        assertThat(outputs.get(1).data().asBuffer().getLong()).isEqualTo(0x33);
    }

    @Test
    void aModelWhoseOutputHasNoBatchTakesOneInputAtATime() {
        List<Inference> results = run(TinyModels.named("unbatched"), Stream.of(picture(64, RED, 0), picture(64, 0, 0)));

        assertThat(results)
                .map(result -> ((Inference.Done) result)
                        .outputs()
                        .get(0)
                        .data()
                        .asBuffer()
                        .getFloat())
                .containsExactly(60f / (3 * 64 * 64), 0f);
    }

    @Test
    void anInputThatFailsTheRunOrGivesNaNRejectsOnlyItself() {
        List<Inference> results = run(
                TinyModels.FAULTY,
                Stream.of(picture(64, RED, 1), picture(64, 0xFF00FF, 2), picture(64, 0xFFFF, 3), picture(64, RED, 4)));

        assertThat(List.of(results.get(0), results.get(3))).containsExactly(redAt(1), redAt(4));
        Finding failed = ((Inference.Failed) results.get(1)).finding();
        assertThat(failed.code()).isEqualTo("MODEL_FAILED");
        assertThat(failed.recipe()).isEqualTo("things");
        assertThat(failed.message()).contains("cannot be reshaped").doesNotContain("reshape_helper.h");
        assertThat(((Inference.Failed) results.get(2)).finding().message()).contains("NaN");
    }

    @Test
    void tooLittleMemoryHalvesTheBatch() {
        buffer.hasRoom = count -> count <= 2;

        assertThat(run(TinyModels.COLOURS, moving(8))).isEqualTo(moved(8));
        assertThat(buffer.asked).containsExactly(1, 8, 4, 2, 2, 2, 2);
    }

    @Test
    void aBatchThatCannotShrinkWaitsForMemory() {
        AtomicInteger tries = new AtomicInteger();
        buffer.hasRoom = count -> tries.incrementAndGet() > 2;

        assertThat(run(TinyModels.BATCH_OF_4, moving(2))).isEqualTo(moved(2));
        assertThat(buffer.asked).containsExactly(4, 4, 4, 4);
    }

    @Test
    void aShortageThatLastsIsAnExceptionAndNoRejection() {
        buffer.hasRoom = count -> false;

        assertThatThrownBy(() -> run(TinyModels.COLOURS, moving(2))).hasCauseInstanceOf(ModelMemoryException.class);
    }

    @Test
    void aLostDeviceFailsThisInputAndEveryLaterOne() {
        FatalDeviceException lost = new FatalDeviceException("lost");
        buffer.hasRoom = count -> {
            throw lost;
        };

        assertThatThrownBy(() -> run(TinyModels.COLOURS, moving(2))).hasCause(lost);
        assertThatThrownBy(runner.submit(picture(64, RED, 0))::join).hasCause(lost);
    }

    @Test
    void closingWaitsForTheRunInHandAndCancelsTheRest() throws InterruptedException {
        CompletableFuture<Inference> inHand = start(TinyModels.COLOURS);
        CompletableFuture<Inference> waiting = runner.submit(picture(64, RED, 1));
        Thread closer = new Thread(runner::close);
        closer.start();
        closer.interrupt();
        while (!runner.submit(picture(64, RED, 2)).isDone()) {
            Thread.sleep(1);
        }
        assertThat(closer.isAlive()).isTrue();

        buffer.gate.complete(null);
        closer.join();

        assertThat(inHand).isCompletedWithValue(redAt(0));
        assertThat(waiting).isCancelled();
    }
}
