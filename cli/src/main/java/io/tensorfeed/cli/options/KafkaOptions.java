package io.tensorfeed.cli.options;

import io.tensorfeed.job.config.ConfigException;
import io.tensorfeed.job.config.ConfigLoader;
import io.tensorfeed.job.config.JobConfig;
import io.tensorfeed.job.kafka.Clients;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** How a command reaches the job's Kafka. */
public final class KafkaOptions {
    @Option(
            names = "--config",
            paramLabel = "FILE",
            description = "The job's configuration, for its brokers, login, schema registry, topics and limits.")
    @Nullable
    Path file;

    @Option(
            names = "--bootstrap",
            paramLabel = "HOST:PORT",
            description = "The brokers; by default the configuration's, or localhost:9092.")
    @Nullable
    String bootstrap;

    /** The file's configuration, or else the defaults and no recipe. */
    public JobConfig config() throws ConfigException {
        return file == null ? JobConfig.of() : ConfigLoader.loadForClient(file, System.getenv());
    }

    public @Nullable Path file() {
        return file;
    }

    public Clients clients(JobConfig config) {
        return new Clients(config, bootstrap);
    }
}
