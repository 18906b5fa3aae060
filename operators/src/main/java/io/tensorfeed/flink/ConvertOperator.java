package io.tensorfeed.flink;

import io.tensorfeed.convert.FrameInput;
import io.tensorfeed.convert.FrameResult;
import io.tensorfeed.engine.BackendUnavailableException;
import io.tensorfeed.engine.FatalDeviceException;
import io.tensorfeed.schemas.FrameEvent;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import org.apache.flink.api.common.TaskInfo;
import org.apache.flink.api.common.state.ListState;
import org.apache.flink.api.common.state.ListStateDescriptor;
import org.apache.flink.api.common.typeutils.base.array.BytePrimitiveArraySerializer;
import org.apache.flink.runtime.event.WatermarkEvent;
import org.apache.flink.runtime.execution.SuppressRestartsException;
import org.apache.flink.runtime.state.StateInitializationContext;
import org.apache.flink.runtime.state.StateSnapshotContext;
import org.apache.flink.streaming.api.operators.AbstractStreamOperator;
import org.apache.flink.streaming.api.operators.OneInputStreamOperator;
import org.apache.flink.streaming.api.watermark.Watermark;
import org.apache.flink.streaming.runtime.streamrecord.LatencyMarker;
import org.apache.flink.streaming.runtime.streamrecord.RecordAttributes;
import org.apache.flink.streaming.runtime.streamrecord.StreamRecord;
import org.apache.flink.streaming.runtime.watermarkstatus.WatermarkStatus;
import org.apache.flink.util.ExceptionUtils;
import org.apache.flink.util.function.ThrowingRunnable;
import org.jspecify.annotations.Nullable;

/**
 * Keeps several frames in flight, and yet looks to the rest of the job like a map. All of it runs on the task thread:
 * the pipeline delivers only inside our calls to it, and Flink runs timers through the mailbox. Its only state is the
 * streams' continuity, as nothing is in flight when a checkpoint barrier passes.
 */
@SuppressWarnings("NullAway.Init") // Flink ships the operator serialized; open() makes the transient fields.
final class ConvertOperator extends AbstractStreamOperator<FrameResult>
        implements OneInputStreamOperator<FrameInput, FrameResult> {
    private static final long serialVersionUID = 1L;
    private static final long POLL_MILLIS = 1;

    /** Savepoints find the state by this name. */
    private static final String STREAMS = "streams";

    /** A frame in flight, and the watermarks and the like that came after it and before the next. */
    private record Pending(@Nullable Long timestamp, List<ThrowingRunnable<Exception>> followers) {}

    private final Pipeline.Opener opener;
    private transient Deque<Pending> pending;
    private transient Pipeline pipeline;
    private transient ConvertMetrics counts;
    private transient boolean pollScheduled;
    private transient boolean released;

    /**
     * Whether this task takes the place of one that failed after a checkpoint. Its settings have worked, then, and if
     * the GPU is now gone or full, a later try may find it back or land on another.
     */
    private transient boolean recovering;

    ConvertOperator(Pipeline.Opener opener) {
        this.opener = opener;
    }

    @Override
    public void initializeState(StateInitializationContext context) {
        recovering = context.isRestored() && getRuntimeContext().getTaskInfo().getAttemptNumber() > 0;
    }

    @Override
    public void snapshotState(StateSnapshotContext context) throws Exception {
        TaskInfo task = getRuntimeContext().getTaskInfo();
        List<byte[]> saved = pipeline.saveStreams(task.getIndexOfThisSubtask(), task.getNumberOfParallelSubtasks());
        if (!saved.isEmpty() || hasStreams()) {
            streams().update(saved);
        }
    }

    @Override
    public void open() throws Exception {
        super.open();
        pending = new ArrayDeque<>();
        guarded(() -> pipeline = opener.open(TaskSlots.of(getRuntimeContext()), this::emit));
        if (hasStreams()) {
            pipeline.restoreStreams(streams().get());
        }
        counts = new ConvertMetrics(getMetricGroup(), pipeline::stats);
    }

    @Override
    public void processElement(StreamRecord<FrameInput> record) {
        FrameInput input = record.getValue();
        if (!(input instanceof FrameInput.CaughtUp)) {
            // Flink may reuse the StreamRecord, so only its timestamp is kept.
            pending.add(new Pending(record.hasTimestamp() ? record.getTimestamp() : null, new ArrayList<>()));
            counts.submitted(input);
        }
        guarded(() -> pipeline.submit(input));
        schedulePoll();
    }

    @Override
    public void processWatermark(Watermark mark) throws Exception {
        inOrder(() -> super.processWatermark(mark));
    }

    @Override
    public void processWatermark(WatermarkEvent mark) throws Exception {
        inOrder(() -> super.processWatermark(mark));
    }

    @Override
    public void processWatermarkStatus(WatermarkStatus status) throws Exception {
        inOrder(() -> super.processWatermarkStatus(status));
    }

    @Override
    public void processLatencyMarker(LatencyMarker marker) throws Exception {
        inOrder(() -> super.processLatencyMarker(marker));
    }

    @Override
    public void processRecordAttributes(RecordAttributes attributes) throws Exception {
        inOrder(() -> super.processRecordAttributes(attributes));
    }

    @Override
    public void prepareSnapshotPreBarrier(long checkpointId) {
        guarded(pipeline::drain);
    }

    @Override
    public void finish() {
        guarded(pipeline::drain);
    }

    /** Abandons what is in flight: after a failure or a cancellation, the last checkpoint replays it. */
    @Override
    public void close() throws Exception {
        try {
            guarded(this::release);
        } finally {
            super.close();
        }
    }

    private boolean hasStreams() {
        return getOperatorStateBackend().getRegisteredStateNames().contains(STREAMS);
    }

    /**
     * A union, because Flink deals out the source's partitions and this state apart. It is made only when needed, since
     * even an empty one stops checkpoints once one subtask of a bounded job has finished.
     */
    private ListState<byte[]> streams() throws Exception {
        return getOperatorStateBackend()
                .getUnionListState(new ListStateDescriptor<>(STREAMS, BytePrimitiveArraySerializer.INSTANCE));
    }

    private void release() {
        // Flink also closes an operator whose open() failed or never ran.
        if (pipeline != null && !released) {
            released = true;
            pending.clear();
            pipeline.close();
        }
    }

    private void inOrder(ThrowingRunnable<Exception> forward) throws Exception {
        if (pending.isEmpty()) {
            forward.run();
        } else {
            pending.getLast().followers().add(forward);
        }
    }

    private void emit(FrameResult result) {
        counts.delivered(result, processingTimeService.getCurrentProcessingTime());
        if (result.event().kind().equals(FrameEvent.KIND_STREAM)) {
            output.collect(new StreamRecord<>(result));
            return;
        }
        Pending frame = pending.remove();
        Long timestamp = frame.timestamp();
        output.collect(timestamp == null ? new StreamRecord<>(result) : new StreamRecord<>(result, timestamp));
        try {
            for (ThrowingRunnable<Exception> follower : frame.followers()) {
                follower.run();
            }
        } catch (Exception e) {
            ExceptionUtils.rethrow(e);
        }
    }

    /** With no further input, nothing else would collect the last frames. An empty pipeline sets no timer. */
    @SuppressWarnings("FutureReturnValueIgnored") // A timer's failure fails the task.
    private void schedulePoll() {
        if (!pollScheduled && !pending.isEmpty()) {
            pollScheduled = true;
            processingTimeService.registerTimer(
                    processingTimeService.getCurrentProcessingTime() + POLL_MILLIS, time -> poll());
        }
    }

    private void poll() {
        pollScheduled = false;
        if (!pending.isEmpty()) {
            guarded(pipeline::poll);
            schedulePoll();
        }
    }

    /** Keeps Flink from answering with a task restart where that cannot help. */
    private void guarded(Runnable call) {
        try {
            call.run();
        } catch (BackendUnavailableException e) {
            throw recovering ? e : new SuppressRestartsException(e);
        } catch (FatalDeviceException e) {
            throw DeviceLoss.handle(e, this::release, getContainingTask().getEnvironment());
        }
    }
}
