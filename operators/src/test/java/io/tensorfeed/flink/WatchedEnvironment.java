package io.tensorfeed.flink;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.flink.api.common.JobID;
import org.apache.flink.api.common.TaskInfo;
import org.apache.flink.api.common.TaskInfoImpl;
import org.apache.flink.metrics.Counter;
import org.apache.flink.metrics.Gauge;
import org.apache.flink.metrics.Metric;
import org.apache.flink.runtime.clusterframework.types.ResourceID;
import org.apache.flink.runtime.externalresource.ExternalResourceInfoProvider;
import org.apache.flink.runtime.metrics.groups.TaskManagerMetricGroup;
import org.apache.flink.runtime.metrics.groups.TaskMetricGroup;
import org.apache.flink.runtime.metrics.util.TestingMetricRegistry;
import org.apache.flink.runtime.operators.testutils.MockEnvironment;
import org.apache.flink.runtime.taskmanager.NoOpTaskManagerActions;
import org.apache.flink.runtime.taskmanager.TaskManagerActions;

/** A task's environment that shows its metrics, and what it told the TaskManager. */
final class WatchedEnvironment extends MockEnvironment {
    final List<Throwable> fatalErrors = new ArrayList<>();
    Runnable onFatalError = () -> {};
    int attempt;
    private final Map<String, Metric> metrics = new HashMap<>();
    private final TaskMetricGroup group;

    WatchedEnvironment(ExternalResourceInfoProvider resources) {
        this(MockEnvironment.builder().build(), resources);
    }

    /** Takes over the parts of {@code stock}, and so the duty to close them. */
    private WatchedEnvironment(MockEnvironment stock, ExternalResourceInfoProvider resources) {
        super(
                stock.getJobID(),
                "job",
                stock.getJobVertexId(),
                stock.getJobType(),
                "task",
                null,
                16,
                stock.getTaskConfiguration(),
                stock.getExecutionConfig(),
                stock.getIOManager(),
                stock.getTaskStateManager(),
                stock.getGlobalAggregateManager(),
                1,
                1,
                0,
                stock.getUserCodeClassLoader(),
                stock.getMetricGroup(),
                stock.getTaskManagerInfo(),
                stock.getMemoryManager(),
                resources,
                stock.getChannelStateExecutorFactory());
        TestingMetricRegistry registry = TestingMetricRegistry.builder()
                .setRegisterConsumer((metric, name, parent) -> metrics.put(
                        (String.join(".", parent.getScopeComponents()) + "." + name)
                                .replaceFirst(".*\\.tensorfeed\\.", ""),
                        metric))
                .build();
        group = TaskManagerMetricGroup.createTaskManagerMetricGroup(registry, "localhost", ResourceID.generate())
                .addJob(new JobID(), "job")
                .addTask(getExecutionId(), "task");
    }

    /** The value of a metric, by its name below the operator's {@code tensorfeed} group. */
    long metric(String name) {
        Metric metric = metrics.get(name);
        return metric instanceof Gauge<?> gauge
                ? ((Number) gauge.getValue()).longValue()
                : ((Counter) metric).getCount();
    }

    Set<String> metricNames() {
        return metrics.keySet().stream()
                .filter(name -> !name.startsWith("localhost."))
                .collect(Collectors.toSet());
    }

    @Override
    public TaskInfo getTaskInfo() {
        return new TaskInfoImpl("task", 1, 0, 1, attempt);
    }

    @Override
    public TaskMetricGroup getMetricGroup() {
        return group;
    }

    @Override
    public TaskManagerActions getTaskManagerActions() {
        return new NoOpTaskManagerActions() {
            @Override
            public void notifyFatalError(String message, Throwable cause) {
                fatalErrors.add(cause);
                onFatalError.run();
            }
        };
    }
}
