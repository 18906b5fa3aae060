package io.tensorfeed.flink;

import io.tensorfeed.convert.Converter;
import io.tensorfeed.convert.Monitor;
import io.tensorfeed.health.StatusSink;
import io.tensorfeed.health.Vitals;
import io.tensorfeed.schemas.FindingCode;
import io.tensorfeed.schemas.status.SlotStatus;
import io.tensorfeed.schemas.status.Status;
import io.tensorfeed.schemas.status.StreamStatus;
import io.tensorfeed.settings.Spelling;
import io.tensorfeed.video.VideoDecoderKind;
import java.util.List;
import org.apache.flink.api.common.functions.RuntimeContext;
import org.apache.flink.metrics.MetricGroup;
import org.apache.flink.streaming.runtime.tasks.ProcessingTimeService;
import org.jspecify.annotations.Nullable;

/** Tells a sink how a slot and its streams stand. For the task's thread. */
final class StatusReporter implements AutoCloseable {
    private final StatusSink sink;
    private final Converter converter;
    private final RuntimeContext task;
    private final @Nullable RecipeControl control;

    /** Of the last report. Metric reporters read it on threads of their own. */
    private volatile List<StreamStatus> streams = List.of();

    StatusReporter(StatusSink sink, Converter converter, RuntimeContext task, @Nullable RecipeControl control) {
        this.sink = sink;
        this.converter = converter;
        this.task = task;
        this.control = control;
    }

    /** The timer ends with the task. */
    @SuppressWarnings("FutureReturnValueIgnored")
    void start(ProcessingTimeService timers) {
        MetricGroup group = task.getMetricGroup().addGroup("tensorfeed");
        for (StreamStatus.State state : StreamStatus.State.values()) {
            group.addGroup("state", Spelling.of(state))
                    .gauge(
                            "streams",
                            () -> streams.stream()
                                    .filter(stream -> stream.state() == state)
                                    .count());
        }
        for (FindingCode fault : Vitals.FAULTS) {
            group.addGroup("code", fault.name())
                    .gauge(
                            "openFaults",
                            () -> streams.stream()
                                    .flatMap(stream -> stream.faults().stream())
                                    .filter(open -> open.code().equals(fault.name()))
                                    .count());
        }
        converter.monitor().start(sink);
        long period = Status.PERIOD.toMillis();
        timers.scheduleWithFixedDelay(time -> report(), period, period);
    }

    private void report() {
        Monitor.Report report = converter.monitor().report();
        streams = report.streams();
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
