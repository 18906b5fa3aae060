package io.tensorfeed.flink;

import io.tensorfeed.convert.Converter;
import io.tensorfeed.convert.Monitor;
import io.tensorfeed.health.StatusSink;
import io.tensorfeed.schemas.status.SlotStatus;
import io.tensorfeed.schemas.status.Status;
import io.tensorfeed.video.VideoDecoderKind;
import org.apache.flink.api.common.functions.RuntimeContext;
import org.apache.flink.streaming.runtime.tasks.ProcessingTimeService;
import org.jspecify.annotations.Nullable;

/** Tells a sink how a slot and its streams stand. For the task's thread. */
final class StatusReporter implements AutoCloseable {
    private final StatusSink sink;
    private final Converter converter;
    private final RuntimeContext task;
    private final @Nullable RecipeControl control;

    StatusReporter(StatusSink sink, Converter converter, RuntimeContext task, @Nullable RecipeControl control) {
        this.sink = sink;
        this.converter = converter;
        this.task = task;
        this.control = control;
    }

    /** The timer ends with the task. */
    @SuppressWarnings("FutureReturnValueIgnored")
    void start(ProcessingTimeService timers) {
        converter.monitor().start(sink);
        long period = Status.PERIOD.toMillis();
        timers.scheduleWithFixedDelay(time -> report(), period, period);
    }

    private void report() {
        Monitor.Report report = converter.monitor().report();
        sink.report(
                new SlotStatus(
                        report.timeMillis(),
                        task.getJobInfo().getJobName(),
                        task.getTaskInfo().getIndexOfThisSubtask(),
                        task.getTaskInfo().getNumberOfParallelSubtasks(),
                        converter.backend(),
                        converter.device(),
                        report.load().recordRate(),
                        report.load().outputRate(),
                        report.load().lagSeconds(),
                        converter.decoders().openDecoders(VideoDecoderKind.NVDEC),
                        converter.decoders().openDecoders(VideoDecoderKind.SOFTWARE),
                        converter.recipeHashes(),
                        control == null || control.version() == 0 ? null : control.version(),
                        control == null ? null : control.problem()),
                report.streams());
    }

    @Override
    public void close() {
        sink.close();
    }
}
