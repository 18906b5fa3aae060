package io.tensorfeed.job;

import io.tensorfeed.job.config.ConfigException;
import io.tensorfeed.job.config.ConfigLoader;
import io.tensorfeed.job.config.JobConfig;
import io.tensorfeed.schemas.Text;
import io.tensorfeed.settings.Backend;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.streaming.api.graph.StreamGraph;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** What {@code flink run} calls. It throws and never exits, since it may run inside the JobManager. */
public final class JobMain {
    private static final Logger LOG = LoggerFactory.getLogger(JobMain.class);
    private static final String USAGE = "usage: flink run tensorfeed-flink-job.jar --config FILE [--skip-checks]";

    record Options(Path config, boolean checks) {
        static Options parse(String... args) throws ConfigException {
            String file = "";
            boolean checks = true;
            Deque<String> rest = new ArrayDeque<>(List.of(args));
            while (!rest.isEmpty()) {
                String arg = rest.pop();
                if (arg.equals("--config")) {
                    file = rest.isEmpty() ? "" : rest.pop();
                } else if (arg.startsWith("--config=")) {
                    file = arg.substring("--config=".length());
                } else if (arg.equals("--skip-checks")) {
                    checks = false;
                } else {
                    throw new ConfigException("unknown argument " + Text.quote(arg) + "; " + USAGE);
                }
            }
            if (file.isBlank()) {
                throw new ConfigException("--config needs a file; " + USAGE);
            }
            return new Options(Path.of(file), checks);
        }
    }

    private JobMain() {}

    public static void main(String[] args) throws Exception {
        Options options = Options.parse(args);
        JobConfig config = ConfigLoader.load(options.config(), System.getenv());
        StreamExecutionEnvironment flink = StreamExecutionEnvironment.getExecutionEnvironment();
        // On a cluster, a GPU that does not work should stop the job, not slow it down unseen.
        StreamGraph graph = TensorfeedJob.graph(flink, config, Backend.CUDA);
        if (options.checks()) {
            for (String warning : StartupChecks.run(config, flink.getParallelism())) {
                LOG.warn("{}", warning);
                // Flink's client logs to a file, which whoever submits the job does not see.
                System.err.println("tensorfeed: warning: " + warning);
            }
        }
        flink.execute(graph);
    }
}
