package io.tensorfeed.cli.embedded;

import java.io.IOException;
import java.util.concurrent.CompletableFuture;
import java.util.stream.StreamSupport;
import org.apache.flink.api.common.JobID;
import org.apache.flink.api.common.JobStatus;
import org.apache.flink.runtime.execution.ExecutionState;
import org.apache.flink.runtime.executiongraph.AccessExecutionGraph;
import org.apache.flink.runtime.jobmaster.JobResult;
import org.apache.flink.runtime.minicluster.MiniCluster;

/** A job on the embedded cluster. */
public final class RunningJob implements AutoCloseable {
    private static final int POLL_MILLIS = 50;

    private final MiniCluster cluster;
    private final JobID id;
    private final CompletableFuture<JobResult> result;
    private volatile boolean started;

    RunningJob(MiniCluster cluster, JobID id) {
        this.cluster = cluster;
        this.id = id;
        this.result = cluster.requestJobResult(id);
    }

    public JobID id() {
        return id;
    }

    /** Returns once every task has opened its operators. */
    public void awaitRunning() throws IOException, InterruptedException {
        while (!allRunning(cluster.getExecutionGraph(id).join())) {
            requireAlive();
            Thread.sleep(POLL_MILLIS);
        }
        started = true;
    }

    private static boolean allRunning(AccessExecutionGraph graph) {
        return graph.getState() == JobStatus.RUNNING
                && StreamSupport.stream(graph.getAllExecutionVertices().spliterator(), false)
                        .allMatch(task -> task.getExecutionState() == ExecutionState.RUNNING);
    }

    /** Throws, with the job's own failure as the cause, if the job has ended. */
    public void requireAlive() throws IOException {
        if (result.isDone()) {
            throw new IOException(
                    "the job stopped",
                    result.join()
                            .getSerializedThrowable()
                            .map(failure -> failure.deserializeError(RunningJob.class.getClassLoader()))
                            .orElse(null));
        }
        if (taskManagerIsGone()) {
            throw new IOException("the job's TaskManager stopped, as it does when the GPU is lost; start again");
        }
    }

    /** A TaskManager that meets a fatal error closes, and its job may go on showing as running. */
    private boolean taskManagerIsGone() {
        return started && cluster.requestClusterOverview().join().getNumTaskManagersConnected() == 0;
    }

    /** Cancels the job, and returns once its slots are free. */
    @Override
    public void close() {
        if (!result.isDone() && !taskManagerIsGone()) {
            // It may have ended by itself since, which is as good.
            cluster.cancelJob(id).handle((cancelled, ended) -> true).join();
            result.join();
        }
    }
}
