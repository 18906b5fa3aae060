package io.tensorfeed.cli.embedded;

import io.tensorfeed.job.TensorfeedJob;
import io.tensorfeed.job.config.ConfigException;
import io.tensorfeed.job.config.JobConfig;
import io.tensorfeed.settings.Backend;
import java.io.IOException;
import java.net.UnknownHostException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.ExecutionException;
import org.apache.flink.configuration.BlobServerOptions;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.CoreOptions;
import org.apache.flink.configuration.HeartbeatManagerOptions;
import org.apache.flink.configuration.JobManagerOptions;
import org.apache.flink.configuration.RestOptions;
import org.apache.flink.configuration.RestartStrategyOptions;
import org.apache.flink.configuration.TaskManagerOptions;
import org.apache.flink.configuration.WebOptions;
import org.apache.flink.runtime.minicluster.MiniCluster;
import org.apache.flink.runtime.minicluster.MiniClusterConfiguration;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.streaming.api.graph.StreamGraph;

/** A Flink cluster of one TaskManager, in this process. */
public record EmbeddedFlink(MiniCluster cluster) implements AutoCloseable {
    /** Starts a cluster, which keeps all of its files under {@code directory}. */
    public static EmbeddedFlink start(Path directory, int slots) throws Exception {
        MiniCluster cluster = new MiniCluster(new MiniClusterConfiguration.Builder()
                .setConfiguration(settings(Files.createDirectories(directory)))
                .setNumTaskManagers(1)
                .setNumSlotsPerTaskManager(slots)
                .setCommonBindAddress(Loopback.HOST)
                .withRandomPorts()
                .build());
        try {
            cluster.start();
        } catch (UnknownHostException e) {
            throw new IOException("Flink needs this machine's own name to resolve; add it to /etc/hosts", e);
        }
        return new EmbeddedFlink(cluster);
    }

    private static Configuration settings(Path directory) {
        Configuration settings = new Configuration();
        settings.set(JobManagerOptions.ADDRESS, Loopback.HOST);
        settings.set(JobManagerOptions.BIND_HOST, Loopback.HOST);
        settings.set(TaskManagerOptions.HOST, Loopback.HOST);
        settings.set(TaskManagerOptions.BIND_HOST, Loopback.HOST);
        settings.set(RestOptions.ADDRESS, Loopback.HOST);
        settings.set(RestOptions.BIND_ADDRESS, Loopback.HOST);
        // The TaskManager would fetch a large job from the machine's own address, where nothing listens.
        settings.set(BlobServerOptions.OFFLOAD_MINSIZE, Integer.MAX_VALUE);
        settings.set(WebOptions.SUBMIT_ENABLE, false);
        settings.set(CoreOptions.TMP_DIRS, directory.toString());
        settings.set(WebOptions.TMP_DIR, directory.toString());
        // Both ends of the heartbeat are in this process, so a missed one means only a pause.
        settings.set(HeartbeatManagerOptions.HEARTBEAT_TIMEOUT, Duration.ofDays(1));
        return settings;
    }

    /** Submits the job. A failure ends it, to be reported: nobody reads a log here that would show a restart. */
    public RunningJob submit(JobConfig config) throws ConfigException, IOException, InterruptedException {
        return submit(config, noRestarts());
    }

    /** Submits the job with Flink settings of its own, and returns once every slot has opened its converter. */
    public RunningJob submit(JobConfig config, Configuration settings)
            throws ConfigException, IOException, InterruptedException {
        return submit(TensorfeedJob.graph(new StreamExecutionEnvironment(settings), config, Backend.AUTO));
    }

    /** The Flink settings of {@link #submit(JobConfig)}, for a graph that is to run as that job does. */
    public static Configuration noRestarts() {
        return new Configuration().set(RestartStrategyOptions.RESTART_STRATEGY, "none");
    }

    /** Submits any job, and returns once every task has opened its operators. */
    public RunningJob submit(StreamGraph graph) throws IOException, InterruptedException {
        try {
            RunningJob job =
                    new RunningJob(cluster, cluster.submitJob(graph).get().getJobID());
            job.awaitRunning();
            return job;
        } catch (ExecutionException e) {
            throw new IOException("Flink refused the job", e);
        }
    }

    @Override
    public void close() {
        cluster.closeAsync().join();
    }
}
