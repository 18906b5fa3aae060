package io.tensorfeed.flink;

import io.tensorfeed.convert.FrameInput;
import io.tensorfeed.convert.FrameResult;
import io.tensorfeed.engine.BackendUnavailableException;
import io.tensorfeed.engine.FatalDeviceException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import org.apache.flink.runtime.event.WatermarkEvent;
import org.apache.flink.runtime.execution.SuppressRestartsException;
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
 * the pipeline delivers only inside our calls to it, and Flink runs timers through the mailbox. It has no state, as
 * nothing is in flight when a checkpoint barrier passes.
 */
@SuppressWarnings("NullAway.Init") // Flink ships the operator serialized; open() makes the transient fields.
final class ConvertOperator extends AbstractStreamOperator<FrameResult>
        implements OneInputStreamOperator<FrameInput, FrameResult> {
    private static final long serialVersionUID = 1L;
    private static final long POLL_MILLIS = 1;

    /** A frame in flight, and the watermarks and the like that came after it and before the next. */
    private record Pending(@Nullable Long timestamp, List<ThrowingRunnable<Exception>> followers) {}

    private final Pipeline.Opener opener;
    private transient Deque<Pending> pending;
    private transient Pipeline pipeline;
    private transient ConvertMetrics counts;
    private transient boolean pollScheduled;

    ConvertOperator(Pipeline.Opener opener) {
        this.opener = opener;
    }

    @Override
    public void open() throws Exception {
        super.open();
        pending = new ArrayDeque<>();
        guarded(() -> pipeline = opener.open(TaskSlots.of(getRuntimeContext()), this::emit));
        counts = new ConvertMetrics(getMetricGroup(), pipeline::decoderFallbacks);
    }

    @Override
    public void processElement(StreamRecord<FrameInput> record) {
        // Flink may reuse the StreamRecord, so only its timestamp is kept.
        pending.add(new Pending(record.hasTimestamp() ? record.getTimestamp() : null, new ArrayList<>()));
        counts.submitted();
        guarded(() -> pipeline.submit(record.getValue()));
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
            // Flink also closes an operator whose open() failed or never ran.
            if (pipeline != null) {
                pending.clear();
                guarded(pipeline::close);
            }
        } finally {
            super.close();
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
        Pending frame = pending.remove();
        counts.delivered(result);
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
            throw new SuppressRestartsException(e);
        } catch (FatalDeviceException e) {
            getContainingTask()
                    .getEnvironment()
                    .getTaskManagerActions()
                    .notifyFatalError("The GPU is lost to this process, so the TaskManager must exit.", e);
            throw e;
        }
    }
}
