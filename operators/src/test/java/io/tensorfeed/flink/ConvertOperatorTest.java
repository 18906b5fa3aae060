package io.tensorfeed.flink;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.tensorfeed.convert.ConverterSettings;
import io.tensorfeed.convert.Envelope;
import io.tensorfeed.convert.FrameInput;
import io.tensorfeed.convert.FrameResult;
import io.tensorfeed.engine.BackendUnavailableException;
import io.tensorfeed.engine.FatalDeviceException;
import io.tensorfeed.recipe.Dtype;
import io.tensorfeed.recipe.Fit;
import io.tensorfeed.recipe.Recipe;
import io.tensorfeed.schemas.Finding;
import io.tensorfeed.schemas.Frame;
import io.tensorfeed.settings.Backend;
import io.tensorfeed.settings.Checks;
import io.tensorfeed.settings.Slot;
import java.time.Duration;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.apache.flink.api.common.externalresource.ExternalResourceInfo;
import org.apache.flink.api.common.watermark.LongWatermark;
import org.apache.flink.runtime.checkpoint.OperatorSubtaskState;
import org.apache.flink.runtime.event.WatermarkEvent;
import org.apache.flink.runtime.jobgraph.OperatorID;
import org.apache.flink.runtime.throwable.ThrowableClassifier;
import org.apache.flink.runtime.throwable.ThrowableType;
import org.apache.flink.streaming.api.watermark.Watermark;
import org.apache.flink.streaming.runtime.streamrecord.LatencyMarker;
import org.apache.flink.streaming.runtime.streamrecord.RecordAttributes;
import org.apache.flink.streaming.runtime.streamrecord.StreamRecord;
import org.apache.flink.streaming.runtime.watermarkstatus.WatermarkStatus;
import org.apache.flink.streaming.util.OneInputStreamOperatorTestHarness;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ConvertOperatorTest {
    private final LatePipeline pipeline = new LatePipeline();
    private final Set<ExternalResourceInfo> gpus = new HashSet<>();
    private final WatchedEnvironment environment = new WatchedEnvironment(name -> name.equals("gpu") ? gpus : Set.of());
    private OneInputStreamOperatorTestHarness<FrameInput, FrameResult> harness;

    @AfterEach
    void closeEverything() throws Exception {
        if (harness != null) {
            harness.getOperator().close();
        }
        environment.close();
    }

    @Test
    void aBusyInputKeepsSeveralFramesInFlightUnderOneTimer() throws Exception {
        open(pipeline::open);

        send(0, 1, 2, 3, 4);

        assertThat(output()).containsExactly(0L, 1L);
        assertThat(environment.metric("framesInFlight")).isEqualTo(LatePipeline.DEPTH);
        assertThat(environment.metric("decoderFallbacks")).isEqualTo(7);
        assertThat(harness.getProcessingTimeService().getNumActiveTimers()).isOne();
    }

    @Test
    void aLoneFrameComesOutAMillisecondAfterItIsDoneAndThenNoTimerRuns() throws Exception {
        open(pipeline::open);
        for (long sequence = 0; sequence < 2; sequence++) {
            send(sequence);
            harness.advanceTime(50);
            assertThat(output()).doesNotContain(sequence);

            pipeline.finish(1);
            harness.advanceTime(1);

            assertThat(output()).endsWith(sequence);
            assertThat(harness.getProcessingTimeService().getNumActiveTimers()).isZero();
        }
        assertThat(pipeline.drains).isZero();
    }

    @Test
    void watermarksAndTheLikeKeepTheirPlaceWithoutADrain() throws Exception {
        open(pipeline::open);
        LatencyMarker marker = new LatencyMarker(1, new OperatorID(), 0);
        RecordAttributes backlog = new RecordAttributes(true);
        WatermarkEvent event = new WatermarkEvent(new LongWatermark(1, "custom"), false);

        harness.processWatermark(5);
        send(0);
        harness.processWatermark(6);
        harness.getOperator().processLatencyMarker(marker);
        send(1);
        harness.processRecordAttributes(backlog);
        harness.getOperator().processWatermark(event);
        harness.processWatermarkStatus(WatermarkStatus.IDLE);
        assertThat(output()).containsExactly(new Watermark(5));

        pipeline.finish(1);
        harness.advanceTime(1);
        assertThat(output()).containsExactly(new Watermark(5), 0L, new Watermark(6), marker);

        pipeline.finish(1);
        harness.advanceTime(1);
        assertThat(output()).endsWith(marker, 1L, backlog, event, WatermarkStatus.IDLE);
        assertThat(pipeline.drains).isZero();
    }

    @Test
    void eachResultHasItsInputsTimestampOrNoneThoughTheRecordIsReused() throws Exception {
        open(pipeline::open);
        StreamRecord<FrameInput> reused = new StreamRecord<>(frame(0), 100);
        harness.processElement(reused);
        harness.processElement(reused.replace(frame(1), Long.MIN_VALUE));
        reused.eraseTimestamp();
        harness.processElement(reused.replace(frame(2)));

        harness.getOperator().finish();

        assertThat(harness.getRecordOutput())
                .extracting(record -> record.hasTimestamp() ? (Long) record.getTimestamp() : null)
                .containsExactly(100L, Long.MIN_VALUE, null);
    }

    @Test
    void nothingIsInFlightAtABarrierOrAtTheEnd() throws Exception {
        open(pipeline::open);
        send(0, 1);
        harness.prepareSnapshotPreBarrier(1);
        assertThat(output()).containsExactly(0L, 1L);
        assertThat(harness.snapshot(1, 1).hasState()).isFalse();

        send(2);
        harness.processWatermark(Watermark.MAX_WATERMARK);
        harness.getOperator().finish();

        assertThat(output()).containsExactly(0L, 1L, 2L, Watermark.MAX_WATERMARK);
        assertThat(environment.metric("framesInFlight")).isZero();
    }

    @Test
    void closeReleasesAndEmitsNothingEvenIfATimerFollows() throws Exception {
        open(pipeline::open);
        send(0);
        harness.processWatermark(1);
        pipeline.finish(1);

        harness.getOperator().close();
        harness.advanceTime(10);

        assertThat(output()).isEmpty();
        assertThat(pipeline.closes).isOne();
    }

    @ParameterizedTest
    @CsvSource({"0, false", "1, false", "0, true"})
    void anUnavailableBackendFailsAJobThatHasNotRunForGood(int attempt, boolean restored) throws Exception {
        OperatorSubtaskState state = restored ? checkpoint() : null;
        environment.attempt = attempt;
        pipeline.failure = new BackendUnavailableException("no driver", null);

        assertThatThrownBy(() -> open(pipeline::open, state))
                .hasCause(pipeline.failure)
                .satisfies(ConvertOperatorTest::isFinal);
        assertThat(environment.fatalErrors).isEmpty();
    }

    @Test
    void aGpuThatIsGoneOrFullWhenATaskRecoversIsLeftToFlinksRestartStrategy() throws Exception {
        OperatorSubtaskState state = checkpoint();
        environment.attempt = 1;
        pipeline.failure = new BackendUnavailableException("no room", null);

        assertThatThrownBy(() -> open(pipeline::open, state)).isSameAs(pipeline.failure);
    }

    @ParameterizedTest
    @ValueSource(strings = {"open", "submit", "poll", "barrier", "finish"})
    void outsideATaskManagersOwnProcessALostDeviceFailsTheJobForGoodWhereverItShows(String call) throws Exception {
        open(pipeline::open);
        send(0);
        pipeline.failure = new FatalDeviceException("illegal address");

        assertThatThrownBy(() -> {
                    switch (call) {
                        case "open" -> open(pipeline::open);
                        case "submit" -> send(1);
                        case "poll" -> harness.advanceTime(1);
                        case "barrier" -> harness.prepareSnapshotPreBarrier(1);
                        default -> harness.getOperator().finish();
                    }
                })
                .hasCause(pipeline.failure)
                .satisfies(ConvertOperatorTest::isFinal);
        assertThat(environment.fatalErrors).isEmpty();
    }

    @Test
    void whatFailsInCleaningUpStaysBehindTheFirstFailure() throws Exception {
        open(pipeline::open);
        pipeline.failure = new FatalDeviceException("illegal address");
        pipeline.closeFailure = new FatalDeviceException("cannot free");

        assertThatThrownBy(() -> send(0)).cause().isSameAs(pipeline.failure);
        harness.getOperator().close();

        assertThat(pipeline.failure.getSuppressed()).containsExactly(pipeline.closeFailure);
        assertThat(pipeline.closes).isOne();
    }

    @Test
    void anyOtherFailureIsLeftToFlinksRestartStrategy() throws Exception {
        open(pipeline::open);
        pipeline.failure = new IllegalStateException("out of device memory");

        assertThatThrownBy(() -> send(0)).isSameAs(pipeline.failure);
        assertThat(environment.fatalErrors).isEmpty();
    }

    @Test
    void theSlotHasFlinksGpusInOrderAndAnUnknownOneIsNeverShared() throws Exception {
        gpus.addAll(List.of(gpu("10"), gpu(" 2\n")));
        open(pipeline::open);
        Slot first = pipeline.slot;
        open(pipeline::open);

        assertThat(first.gpus()).containsExactly(2, 10);
        assertThat(pipeline.slot.id()).isNotEqualTo(first.id());
        assertThat(TaskSlots.of("a1b2", Set.of())).isEqualTo(Slot.named("a1b2"));
    }

    @Test
    void aGpuIndexThatIsNoNumberFailsTheJobForGood() {
        gpus.add(gpu("GPU-1f2e"));

        assertThatThrownBy(() -> open(pipeline::open))
                .satisfies(ConvertOperatorTest::isFinal)
                .rootCause()
                .hasMessageContainingAll("GPU-1f2e", "discovery script");
    }

    @Test
    void theRealConverterGivesTensorsThatMayBeKeptAndIsCounted() throws Exception {
        Recipe copy = Recipe.builder("copy").fit(Fit.NONE).dtype(Dtype.UINT8).build();
        open(new ConverterPipeline.Opener(ConverterSettings.of(copy).withBackend(Backend.CPU), false));
        Finding foreign = new Finding("my\ncode", Finding.ERROR, "no", null, null, null, null, null);

        send(5, 6);
        harness.processElement(
                FrameInput.of(Frame.builder("cam", 7, "h264", 1, 1).build()), 0);
        harness.processElement(new FrameInput.Refused(foreign, Envelope.NONE), 0);
        harness.getOperator().finish();

        assertThat(harness.extractOutputValues())
                .flatExtracting(FrameResult::tensors)
                .extracting(tensor -> tensor.data().toArray())
                .containsExactly(new byte[] {5, 5, 5}, new byte[] {6, 6, 6});
        assertThat(List.of(
                        "framesAccepted",
                        "tensors",
                        "framesRejected",
                        "code.UNKNOWN_FORMAT.rejections",
                        "code.OTHER.rejections",
                        "code.TOO_LARGE.rejections"))
                .extracting(environment::metric)
                .containsExactly(2L, 2L, 2L, 1L, 1L, 0L);
    }

    @Test
    void newsOfAStreamTakesNoFramesPlaceOrTimestamp() throws Exception {
        ConverterSettings settings = ConverterSettings.of()
                .withBackend(Backend.CPU)
                .withChecks(Checks.DEFAULT.withSilence(Duration.ofHours(1)));
        open(new ConverterPipeline.Opener(settings, false));

        harness.processElement(frame(0), 10);
        harness.processElement(new FrameInput.CaughtUp(null, 0, 0, 0), 11);
        harness.processElement(new FrameInput.CaughtUp(null, 0, 0, Long.MAX_VALUE), 12);
        harness.processElement(frame(1), 13);

        assertThat(harness.getRecordOutput())
                .extracting(record -> record.getValue().event().kind()
                        + (record.hasTimestamp() ? " at " + record.getTimestamp() : ""))
                .containsExactly("frame at 10", "stream", "frame at 13");
    }

    private OperatorSubtaskState checkpoint() throws Exception {
        open(new ConverterPipeline.Opener(ConverterSettings.of().withBackend(Backend.CPU), false));
        send(0);
        return harness.snapshot(1, 0);
    }

    private void open(Pipeline.Opener opener) throws Exception {
        open(opener, null);
    }

    private void open(Pipeline.Opener opener, OperatorSubtaskState state) throws Exception {
        harness = new OneInputStreamOperatorTestHarness<>(
                new ConvertOperator(opener), new FrameInputSerializer(), environment);
        harness.setup(new FrameResultSerializer());
        harness.setProcessingTime(0);
        harness.initializeState(state);
        harness.open();
    }

    private void send(long... sequences) throws Exception {
        for (long sequence : sequences) {
            harness.processElement(frame(sequence), 0);
        }
    }

    /** Everything emitted so far, with each result shown as its sequence number. */
    private List<Object> output() {
        return harness.getOutput().stream()
                .map(element -> element instanceof StreamRecord<?> record
                        ? ((FrameResult) record.getValue()).event().sequence()
                        : element)
                .toList();
    }

    private static void isFinal(Throwable failure) {
        assertThat(ThrowableClassifier.getThrowableType(failure)).isEqualTo(ThrowableType.NonRecoverableError);
    }

    private static FrameInput frame(long sequence) {
        return FrameInput.of(Frame.builder("cam", sequence, "gray8", 1, 1)
                .data(new byte[] {(byte) sequence})
                .build());
    }

    private static ExternalResourceInfo gpu(String index) {
        return new ExternalResourceInfo() {
            @Override
            public Optional<String> getProperty(String key) {
                return Optional.of(index).filter(value -> key.equals("index"));
            }

            @Override
            public Collection<String> getKeys() {
                return List.of("index");
            }
        };
    }
}
