package io.tensorfeed.flink;

import io.tensorfeed.convert.Converter;
import io.tensorfeed.convert.ConverterHost;
import io.tensorfeed.convert.ConverterSettings;
import io.tensorfeed.convert.Envelope;
import io.tensorfeed.convert.FrameInput;
import io.tensorfeed.convert.FrameResult;
import io.tensorfeed.convert.OpenEngine;
import io.tensorfeed.convert.Publisher;
import io.tensorfeed.convert.RecordArchive;
import io.tensorfeed.convert.Ticket;
import io.tensorfeed.cuda.driver.OutOfGpuMemoryException;
import io.tensorfeed.engine.BackendUnavailableException;
import io.tensorfeed.engine.FatalDeviceException;
import io.tensorfeed.health.StatusSink;
import io.tensorfeed.layout.RejectedFrameException;
import io.tensorfeed.output.TensorBuffers;
import io.tensorfeed.plan.Plan;
import io.tensorfeed.schemas.Internal;
import io.tensorfeed.schemas.Tensor;
import io.tensorfeed.settings.InvalidSettingException;
import io.tensorfeed.settings.Slot;
import java.io.Serializable;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.Executor;
import java.util.concurrent.RejectedExecutionException;
import java.util.function.UnaryOperator;
import org.apache.flink.api.common.TaskInfo;
import org.apache.flink.api.common.operators.MailboxExecutor;
import org.apache.flink.api.common.state.ListState;
import org.apache.flink.api.common.state.ListStateDescriptor;
import org.apache.flink.api.common.typeutils.base.array.BytePrimitiveArraySerializer;
import org.apache.flink.runtime.event.WatermarkEvent;
import org.apache.flink.runtime.execution.SuppressRestartsException;
import org.apache.flink.runtime.state.StateInitializationContext;
import org.apache.flink.runtime.state.StateSnapshotContext;
import org.apache.flink.streaming.api.operators.AbstractStreamOperator;
import org.apache.flink.streaming.api.operators.OneInputStreamOperator;
import org.apache.flink.streaming.api.operators.TimestampedCollector;
import org.apache.flink.streaming.api.watermark.Watermark;
import org.apache.flink.streaming.runtime.streamrecord.LatencyMarker;
import org.apache.flink.streaming.runtime.streamrecord.RecordAttributes;
import org.apache.flink.streaming.runtime.streamrecord.StreamRecord;
import org.apache.flink.streaming.runtime.watermarkstatus.WatermarkStatus;
import org.apache.flink.util.CollectionUtil;
import org.apache.flink.util.ExceptionUtils;
import org.apache.flink.util.function.ThrowingRunnable;
import org.jspecify.annotations.Nullable;

/**
 * Keeps several frames in flight, and yet looks to the rest of the job like a map. All of it runs on the task thread:
 * the converter publishes only inside our calls to it, and asks for such a call through Flink's mailbox. Its only state
 * is the streams' and the recipes', as nothing is in flight when a checkpoint barrier passes, but for video pictures
 * that a decoder holds back.
 */
@Internal
@SuppressWarnings("NullAway.Init") // Flink ships the operator serialized; open() makes the transient fields.
public final class ConvertOperator<T> extends AbstractStreamOperator<T>
        implements OneInputStreamOperator<FrameInput, T> {
    private static final long serialVersionUID = 1L;

    /** Savepoints find the state by this name. */
    private static final String STREAMS = "streams";

    private static final String RECIPES = "recipes";

    /** Opens the backend in each task. Tests give one whose work ends when they say. */
    interface EngineOpener extends Serializable {
        OpenEngine open(ConverterSettings settings, Slot slot);
    }

    private final ConverterSettings settings;
    private final EngineOpener engines;
    private final PublisherOpener<T> publishers;
    private final @Nullable RecordArchive archive;

    private RecipeControl.@Nullable Opener controls;
    private StatusSink.@Nullable Opener statusSinks;

    private transient @Nullable RecipeControl control;
    private transient boolean ending;
    private transient @Nullable StatusReporter status;
    private transient InputOrder order;
    private transient Converter converter;
    private transient ConvertMetrics counts;
    private transient boolean released;
    private transient boolean tickScheduled;

    /**
     * Whether this task takes the place of one that failed after a checkpoint. Its settings have worked, then, and if
     * the GPU is now gone or full, a later try may find it back or land on another.
     */
    private transient boolean recovering;

    public ConvertOperator(ConverterSettings settings, PublisherOpener<T> publishers, @Nullable RecordArchive archive) {
        this(settings, OpenEngine::of, publishers, archive);
    }

    ConvertOperator(
            ConverterSettings settings,
            EngineOpener engines,
            PublisherOpener<T> publishers,
            @Nullable RecordArchive archive) {
        this.settings = settings;
        this.archive = archive;
        this.engines = engines;
        this.publishers = publishers;
    }

    /** Leaves the choice of recipes to a control, in place of the settings. */
    public void controlWith(RecipeControl.Opener controls) {
        this.controls = controls;
    }
    /** Has each task watch its streams' pictures and pace, and report how it stands. */
    public void reportingTo(StatusSink.Opener sinks) {
        statusSinks = sinks;
    }

    @Override
    public void initializeState(StateInitializationContext context) {
        recovering = context.isRestored() && getRuntimeContext().getTaskInfo().getAttemptNumber() > 0;
        context.getRestoredCheckpointId()
                .ifPresent(id -> LOG.info("Restoring the streams' state from checkpoint {}", id));
    }

    @Override
    public void snapshotState(StateSnapshotContext context) throws Exception {
        TaskInfo task = getRuntimeContext().getTaskInfo();
        List<byte[]> saved = converter.saveStreams(task.getIndexOfThisSubtask(), task.getNumberOfParallelSubtasks());
        if (!saved.isEmpty() || hasState(STREAMS)) {
            state(STREAMS).update(saved);
        }
        if (control != null) {
            state(RECIPES).update(List.of(control.save()));
        } else if (hasState(RECIPES)) {
            state(RECIPES).clear();
        }
    }

    @Override
    public void open() throws Exception {
        super.open();
        order = new InputOrder();
        TimestampedCollector<T> out = new TimestampedCollector<>(output);
        Tracked publisher = new Tracked(publishers.open(getMetricGroup(), out), out);
        MailboxExecutor mailbox =
                getContainingTask().getMailboxExecutorFactory().createExecutor(config.getChainIndex());
        guarded(() -> {
            Slot slot = TaskSlots.of(getRuntimeContext());
            converter = new Converter(
                    controls == null ? settings : settings.withRecipes(List.of()),
                    engines.open(settings, slot),
                    new ConverterHost(
                            publisher,
                            () -> post(mailbox, () -> converter.poll()),
                            archive,
                            () -> Instant.ofEpochMilli(processingTimeService.getCurrentProcessingTime())));
            if (converter.cudaProblem() == null) {
                LOG.info(
                        "Slot {} converts on {}", slot.id(), Objects.requireNonNullElse(converter.device(), "the CPU"));
            } else {
                LOG.warn("Slot {} converts on the CPU, since CUDA cannot run: {}", slot.id(), converter.cudaProblem());
            }
        });
        if (hasState(STREAMS)) {
            converter.restoreStreams(state(STREAMS).get());
            // The job's source says which partitions it has. Any other is taken to route streams as it did before.
            if (archive == null) {
                TaskInfo task = getRuntimeContext().getTaskInfo();
                converter.resumeAs(task.getIndexOfThisSubtask(), task.getNumberOfParallelSubtasks());
            }
            scheduleTick();
        }

        getMetricGroup()
                .addGroup("tensorfeed")
                .gauge("waitingForGpuMemory", () -> converter.isWaitingForMemory() ? 1 : 0);
        counts = new ConvertMetrics(getMetricGroup(), converter::stats, converter.decoders());
        RecipeControl.Opener opener = controls;
        if (opener != null) {
            List<byte[]> saved = CollectionUtil.iterableToList(state(RECIPES).get());
            Executor betweenFrames = step -> post(mailbox, () -> {
                if (!ending) {
                    step.run();
                }
            });
            int index = getRuntimeContext().getTaskInfo().getIndexOfThisSubtask();
            ControlledTask task =
                    new ControlledTask(index, getMetricGroup(), converter, publisher::replace, betweenFrames);
            guarded(() -> control = opener.open(task, saved));
        }
        if (statusSinks != null) {
            status = new StatusReporter(statusSinks.open(), converter, getRuntimeContext(), control);
            status.start(processingTimeService);
        }
    }

    @Override
    public void processElement(StreamRecord<FrameInput> record) {
        FrameInput input = record.getValue();
        if (input instanceof FrameInput.CaughtUp) {
            guarded(() -> converter.submit(input));
        } else {
            counts.submitted(input);
            guarded(() -> converter.accept(input, order.issue(record.hasTimestamp() ? record.getTimestamp() : null)));
        }
        scheduleTick();
    }

    @Override
    public void processWatermark(Watermark mark) {
        order.follow(() -> super.processWatermark(mark));
    }

    @Override
    public void processWatermark(WatermarkEvent mark) {
        order.follow(() -> super.processWatermark(mark));
    }

    @Override
    public void processWatermarkStatus(WatermarkStatus status) {
        order.follow(() -> super.processWatermarkStatus(status));
    }

    @Override
    public void processLatencyMarker(LatencyMarker marker) {
        order.follow(() -> super.processLatencyMarker(marker));
    }

    @Override
    public void processRecordAttributes(RecordAttributes attributes) {
        order.follow(() -> super.processRecordAttributes(attributes));
    }

    @Override
    public void prepareSnapshotPreBarrier(long checkpointId) {
        guarded(converter::settle);
    }

    @Override
    public void finish() {
        stopControl();
        guarded(converter::drain);
    }

    /** Abandons what is in flight: after a failure or a cancellation, the last checkpoint replays it. */
    @Override
    public void close() throws Exception {
        try (StatusReporter reporter = status) {
            guarded(this::release);
        } finally {
            super.close();
        }
    }

    private boolean hasState(String name) {
        return getOperatorStateBackend().getRegisteredStateNames().contains(name);
    }

    /**
     * A union, because Flink deals out the source's partitions and this state apart. It is made only when needed, since
     * even an empty one stops checkpoints once one subtask of a bounded job has finished.
     */
    private ListState<byte[]> state(String name) throws Exception {
        return getOperatorStateBackend()
                .getUnionListState(new ListStateDescriptor<>(name, BytePrimitiveArraySerializer.INSTANCE));
    }

    private void stopControl() {
        ending = true;
        if (control != null) {
            control.close();
        }
    }

    private void release() {
        stopControl();
        // Flink also closes an operator whose open() failed or never ran.
        if (converter != null && !released) {
            released = true;
            converter.close();
        }
    }

    /** A silent video stream has to be noticed with no input. Without video there is no timer. */
    @SuppressWarnings("FutureReturnValueIgnored") // A timer's failure fails the task.
    private void scheduleTick() {
        if (!tickScheduled && converter.hasVideo()) {
            tickScheduled = true;
            processingTimeService.registerTimer(
                    processingTimeService.getCurrentProcessingTime() + converter.tickMillis(), time -> {
                        tickScheduled = false;
                        guarded(converter::poll);
                        scheduleTick();
                    });
        }
    }

    /** For any thread. */
    private void post(MailboxExecutor mailbox, ThrowingRunnable<Exception> step) {
        try {
            mailbox.execute(() -> guarded(step), "move the converter along");
        } catch (RejectedExecutionException e) {
            LOG.debug("The task is ending, and has drained or abandoned its frames.", e);
        }
    }

    /** Keeps Flink from answering with a task restart where that cannot help. */
    private void guarded(ThrowingRunnable<Exception> call) {
        try {
            call.run();
        } catch (BackendUnavailableException | InvalidSettingException e) {
            // A task that waited in vain for the GPU's memory may have done so before its first checkpoint.
            boolean stillFull = getRuntimeContext().getTaskInfo().getAttemptNumber() > 0
                    && e.getCause() instanceof OutOfGpuMemoryException;
            throw recovering || stillFull ? e : new SuppressRestartsException(e);
        } catch (FatalDeviceException e) {
            throw DeviceLoss.handle(e, this::release, getContainingTask().getEnvironment());
        } catch (Exception e) {
            ExceptionUtils.rethrow(e);
        }
    }

    /** Gives each result its input's timestamp, counts it, and lets go what waited behind it. */
    private final class Tracked implements Publisher {
        private final TimestampedCollector<T> out;
        private Publisher publisher;

        Tracked(Publisher publisher, TimestampedCollector<T> out) {
            this.publisher = publisher;
            this.out = out;
        }

        void replace(UnaryOperator<Publisher> successor) {
            publisher = successor.apply(publisher);
        }

        @Override
        public TensorBuffers.Claim claim(Tensor tensor, Plan plan, Envelope envelope) throws RejectedFrameException {
            return publisher.claim(tensor, plan, envelope);
        }

        @Override
        public FrameResult commit(Ticket ticket, FrameResult result) {
            Long timestamp = ticket.stamp();
            if (timestamp == null) {
                out.eraseTimestamp();
            } else {
                out.setAbsoluteTimestamp(timestamp);
            }
            FrameResult published = publisher.commit(ticket, result);
            counts.delivered(published, ticket.number() > 0, processingTimeService.getCurrentProcessingTime());
            order.redeem(ticket);
            return published;
        }
    }
}
