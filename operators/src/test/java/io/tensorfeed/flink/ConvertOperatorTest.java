package io.tensorfeed.flink;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.tensorfeed.convert.ConverterSettings;
import io.tensorfeed.convert.Envelope;
import io.tensorfeed.convert.FrameInput;
import io.tensorfeed.convert.FrameResult;
import io.tensorfeed.convert.OpenEngine;
import io.tensorfeed.cuda.driver.OutOfGpuMemoryException;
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
import io.tensorfeed.testing.PlantedEngine;
import io.tensorfeed.testing.TestClip;
import io.tensorfeed.testing.Works;
import java.time.Duration;
import java.util.ArrayList;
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
import org.apache.flink.streaming.runtime.tasks.mailbox.Mail;
import org.apache.flink.streaming.runtime.watermarkstatus.WatermarkStatus;
import org.apache.flink.streaming.util.OneInputStreamOperatorTestHarness;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ConvertOperatorTest {
    private static final int DEPTH = 3;

    private final PlantedEngine engine = new PlantedEngine();
    private Slot slot;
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
    void aBusyInputKeepsSeveralFramesInFlight() throws Exception {
        open(late());

        send(0, 1, 2, 3, 4);

        assertThat(output()).containsExactly(0L, 1L);
        assertThat(environment.metric("framesInFlight")).isEqualTo(DEPTH);
        assertThat(environment.metric("decoderFallbacks")).isEqualTo(7);
    }

    @Test
    void aLoneFrameComesOutThroughTheMailboxWhenItIsDone() throws Exception {
        open(late());
        for (long sequence = 0; sequence < 2; sequence++) {
            send(sequence);
            assertThat(readMail()).isZero();
            assertThat(output()).doesNotContain(sequence);

            engine.complete();
            assertThat(readMail()).isOne();
            assertThat(output()).endsWith(sequence);
            assertThat(harness.getProcessingTimeService().getNumActiveTimers()).isZero();
        }
        assertThat(engine.waits).isZero();
    }

    @Test
    void watermarksAndTheLikeKeepTheirPlaceWithoutADrain() throws Exception {
        open(late());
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

        engine.complete();
        readMail();
        assertThat(output()).containsExactly(new Watermark(5), 0L, new Watermark(6), marker);

        engine.complete();
        readMail();
        assertThat(output()).endsWith(marker, 1L, backlog, event, WatermarkStatus.IDLE);
        assertThat(engine.waits).isZero();
    }

    @Test
    void eachResultHasItsInputsTimestampOrNoneThoughTheRecordIsReused() throws Exception {
        open(late());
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
        open(late());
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
    void closeReleasesAndEmitsNothingEvenIfMailFollows() throws Exception {
        open(late());
        send(0);
        harness.processWatermark(1);
        engine.complete();

        harness.getOperator().close();
        readMail();

        assertThat(output()).isEmpty();
        assertThat(engine.closes).isOne();
    }

    @ParameterizedTest
    @CsvSource({"0, false", "1, false", "0, true"})
    void anUnavailableBackendFailsAJobThatHasNotRunForGood(int attempt, boolean restored) throws Exception {
        OperatorSubtaskState state = restored ? checkpoint() : null;
        environment.attempt = attempt;
        engine.failure = new BackendUnavailableException("no driver", null);

        assertThatThrownBy(() -> open(late(), state)).hasCause(engine.failure).satisfies(ConvertOperatorTest::isFinal);
        assertThat(environment.fatalErrors).isEmpty();
    }

    @Test
    void aGpuThatIsStillFullAtARestartIsLeftToFlinkAlsoBeforeTheFirstCheckpoint() {
        environment.attempt = 1;
        engine.failure = new BackendUnavailableException("no room", new OutOfGpuMemoryException("full"));

        assertThatThrownBy(() -> open(late(), null)).isSameAs(engine.failure);
    }

    @Test
    void aGpuThatIsGoneOrFullWhenATaskRecoversIsLeftToFlinksRestartStrategy() throws Exception {
        OperatorSubtaskState state = checkpoint();
        environment.attempt = 1;
        engine.failure = new BackendUnavailableException("no room", null);

        assertThatThrownBy(() -> open(late(), state)).isSameAs(engine.failure);
    }

    @ParameterizedTest
    @ValueSource(strings = {"open", "submit", "poll", "barrier", "finish"})
    void outsideATaskManagersOwnProcessALostDeviceFailsTheJobForGoodWhereverItShows(String call) throws Exception {
        open(late());
        send(0);
        engine.failure = new FatalDeviceException("illegal address");

        assertThatThrownBy(() -> {
                    switch (call) {
                        case "open" -> open(late());
                        case "submit" -> send(1);
                        case "poll" -> {
                            engine.complete();
                            readMail();
                        }
                        case "barrier" -> harness.prepareSnapshotPreBarrier(1);
                        default -> harness.getOperator().finish();
                    }
                })
                .hasCause(engine.failure)
                .satisfies(ConvertOperatorTest::isFinal);
        assertThat(environment.fatalErrors).isEmpty();
    }

    @Test
    void whatFailsInCleaningUpStaysBehindTheFirstFailure() throws Exception {
        open(late());
        engine.failure = new FatalDeviceException("illegal address");
        engine.closeFailure = new FatalDeviceException("cannot free");

        assertThatThrownBy(() -> send(0)).cause().isSameAs(engine.failure);
        harness.getOperator().close();

        assertThat(engine.failure.getSuppressed()).containsExactly(engine.closeFailure);
        assertThat(engine.closes).isOne();
    }

    @Test
    void anyOtherFailureIsLeftToFlinksRestartStrategy() throws Exception {
        open(late());
        engine.failure = new IllegalStateException("out of device memory");

        assertThatThrownBy(() -> send(0)).isSameAs(engine.failure);
        assertThat(environment.fatalErrors).isEmpty();
    }

    @Test
    void theSlotHasFlinksGpusInOrderAndAnUnknownOneIsNeverShared() throws Exception {
        gpus.addAll(List.of(gpu("10"), gpu(" 2\n")));
        open(late());
        Slot first = slot;
        open(late());

        assertThat(first.gpus()).containsExactly(2, 10);
        assertThat(slot.id()).isNotEqualTo(first.id());
        assertThat(TaskSlots.of("a1b2", Set.of())).isEqualTo(Slot.named("a1b2"));
    }

    @Test
    void aGpuIndexThatIsNoNumberFailsTheJobForGood() {
        gpus.add(gpu("GPU-1f2e"));

        assertThatThrownBy(() -> open(late()))
                .satisfies(ConvertOperatorTest::isFinal)
                .rootCause()
                .hasMessageContainingAll("GPU-1f2e", "discovery script");
    }

    @Test
    void theRealConverterGivesTensorsThatMayBeKeptAndIsCounted() throws Exception {
        Recipe copy = Recipe.builder("copy").fit(Fit.NONE).dtype(Dtype.UINT8).build();
        open(new ConvertOperator<>(ConverterSettings.of(copy).withBackend(Backend.CPU), Tensorfeed.RESULTS, null));
        Finding foreign = new Finding("my\ncode", Finding.ERROR, "no", null, null, null, null, null);

        send(5, 6);
        harness.processElement(
                FrameInput.of(Frame.builder("cam", 7, "av1", 1, 1).build()), 0);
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
        open(new ConvertOperator<>(settings, Tensorfeed.RESULTS, null));

        harness.processElement(frame(0), 10);
        harness.processElement(new FrameInput.CaughtUp(null, 0, 0, 0), 11);
        harness.processElement(new FrameInput.CaughtUp(null, 0, 0, Long.MAX_VALUE), 12);
        harness.processElement(frame(1), 13);

        assertThat(harness.getRecordOutput())
                .extracting(record -> record.getValue().event().kind()
                        + (record.hasTimestamp() ? " at " + record.getTimestamp() : ""))
                .containsExactly("frame at 10", "stream", "stream", "frame at 13");
    }

    private OperatorSubtaskState checkpoint() throws Exception {
        open(new ConvertOperator<>(ConverterSettings.of().withBackend(Backend.CPU), Tensorfeed.RESULTS, null));
        send(0);
        return harness.snapshot(1, 0);
    }

    /** An operator whose frames are done only when the test says so, or when they are waited for. */
    private ConvertOperator<FrameResult> late() {
        engine.late = true;
        engine.depth = DEPTH;
        return new ConvertOperator<>(
                ConverterSettings.of(Works.AS_IS),
                (settings, slot) -> {
                    engine.failIfBroken();
                    this.slot = slot;
                    return new OpenEngine(engine, null);
                },
                Tensorfeed.RESULTS,
                null);
    }

    private int readMail() throws Exception {
        List<Mail> mails = harness.getTaskMailbox().drain();
        for (Mail mail : mails) {
            mail.run();
        }
        return mails.size();
    }

    private void open(ConvertOperator<FrameResult> operator) throws Exception {
        open(operator, null);
    }

    private void open(ConvertOperator<FrameResult> operator, OperatorSubtaskState state) throws Exception {
        harness = new OneInputStreamOperatorTestHarness<>(operator, new FrameInputSerializer(), environment);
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

    @Test
    void aHeldPictureKeepsItsTimestampAndItsWatermarkWaitingButNoBarrier() throws Exception {
        ConverterSettings settings = ConverterSettings.of(Works.AS_IS).withBackend(Backend.CPU);
        TestClip clip = TestClip.named("b-frames.h264");
        open(new ConvertOperator<>(settings, Tensorfeed.RESULTS, null));
        for (long sequence = 0; sequence < 8; sequence++) {
            harness.processElement(FrameInput.of(clip.frame("cam", sequence).build()), 100 + sequence);
        }
        harness.processWatermark(200);
        harness.prepareSnapshotPreBarrier(1);
        OperatorSubtaskState state = harness.snapshot(1, 0);
        List<StreamRecord<FrameResult>> records = new ArrayList<>(harness.getRecordOutput());
        assertThat(output()).hasSizeBetween(1, 7).doesNotContain(new Watermark(200));
        harness.getOperator().close();

        open(new ConvertOperator<>(settings, Tensorfeed.RESULTS, null), state);
        for (int second = 0; second < 60; second++) {
            harness.advanceTime(1000);
        }
        harness.prepareSnapshotPreBarrier(2);
        records.addAll(harness.getRecordOutput());

        assertThat(records)
                .hasSize(8)
                .allMatch(record ->
                        record.getTimestamp() == 100 + record.getValue().event().sequence()
                                && record.getValue().tensors().size() == 1);
    }
}
