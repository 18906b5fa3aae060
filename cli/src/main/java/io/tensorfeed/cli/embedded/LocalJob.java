package io.tensorfeed.cli.embedded;

import io.tensorfeed.cli.console.ConsoleServer;
import io.tensorfeed.convert.Converter;
import io.tensorfeed.job.StartupChecks;
import io.tensorfeed.job.config.JobConfig;
import io.tensorfeed.job.config.KafkaSettings;
import io.tensorfeed.job.config.Start;
import io.tensorfeed.job.kafka.Clients;
import io.tensorfeed.job.sink.OutputTopics;
import io.tensorfeed.settings.Backend;
import io.tensorfeed.settings.Slot;
import java.io.IOException;
import java.io.PrintWriter;
import java.net.BindException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The job on embedded servers, with its topics made and checked.
 *
 * @param backend "cpu" or "cuda"
 */
public record LocalJob(LocalStack stack, EmbeddedBroker broker, JobConfig config, String backend) {
    /** Settings for topics that a live camera writes, which would otherwise fill the disk within the hour. */
    public static final Map<String, String> BOUNDED_ON_DISK =
            Map.of("retention.bytes", String.valueOf(2L << 30), "segment.bytes", String.valueOf(256 << 20));

    private static final Map<String, String> STATUS_RETENTION =
            Map.of("retention.ms", "3600000", "retention.bytes", "268435456", "segment.bytes", "67108864");

    /**
     * Starts the broker and makes the topics, with a partition for each slot.
     *
     * @param port 0 for any that is free
     * @param err gets the warnings
     */
    public static LocalJob prepare(
            LocalStack stack, JobConfig config, int port, Map<String, String> topicSettings, PrintWriter err)
            throws Exception {
        String backend = tryBackend(config, err);
        EmbeddedBroker broker = stack.startBroker(port);
        JobConfig local = pointedAt(broker.bootstrap(), config);
        Set<String> topics = new LinkedHashSet<>(local.topics().frames());
        topics.addAll(OutputTopics.of(local).all());
        String control = local.topics().control();
        if (control != null) {
            // A version that is applied later may be the first to write to these.
            topics.addAll(List.of(local.topics().tensors(), local.topics().predictions()));
            broker.createTopics(List.of(control), 1, Map.of("cleanup.policy", "compact"));
        }
        broker.createTopics(topics, slots(local), topicSettings);
        broker.createTopics(List.of(local.topics().status()), 1, STATUS_RETENTION);
        StartupChecks.run(local, slots(local)).forEach(warning -> err.println("tensorfeed: warning: " + warning));
        return new LocalJob(stack, broker, local, backend);
    }

    /** Fails at once for a backend that cannot run, and not after the servers have started. */
    private static String tryBackend(JobConfig config, PrintWriter err) {
        try (Converter trial =
                Converter.open(config.converterSettings(Backend.AUTO), Slot.named("trial"), result -> {})) {
            if (trial.cudaProblem() != null) {
                err.println("tensorfeed: using the CPU: " + trial.cudaProblem());
                err.flush();
            }
            return trial.backend();
        }
    }

    /**
     * The configuration with this broker in place of its own. It starts at the earliest offset, which on a new broker
     * differs from the latest only in that it cannot miss a frame sent while the job starts.
     */
    static JobConfig pointedAt(String bootstrap, JobConfig config) {
        KafkaSettings kafka = config.kafka();
        return config.withKafka(new KafkaSettings(
                        bootstrap, tuning(kafka.properties()), tuning(kafka.consumer()), tuning(kafka.producer())))
                .withStart(Start.EARLIEST)
                .withParallelism(slots(config));
    }

    private static Map<String, String> tuning(Map<String, String> properties) {
        Map<String, String> kept = new HashMap<>(properties);
        kept.keySet().removeIf(KafkaSettings::isConnection);
        return kept;
    }

    private static int slots(JobConfig config) {
        return Objects.requireNonNullElse(config.parallelism(), 1);
    }

    public int slots() {
        return slots(config);
    }

    /**
     * Starts the console, which the stack stops, and returns its address.
     *
     * @param port null for the usual one, or for any other while that is taken
     */
    public String serveConsole(@Nullable Integer port) throws Exception {
        InetSocketAddress address = new InetSocketAddress(
                InetAddress.getLoopbackAddress(), Objects.requireNonNullElse(port, ConsoleServer.DEFAULT_PORT));
        try {
            return stack.own(() -> new ConsoleServer(new Clients(config, null), address, List.of()))
                    .url();
        } catch (BindException e) {
            if (port == null) {
                return serveConsole(0);
            }
            // Not the system's "Address already in use": scripts wait for a line that contains "ready".
            throw new IOException("the console cannot listen on port " + port + "; choose another with --console-port");
        }
    }

    /** Starts Flink and the job, which the stack stops. */
    public RunningJob start() throws Exception {
        // Settled here, so that every slot runs the backend that was reported.
        return stack.startFlink(slots())
                .submit(config.withBackend(backend.equals("cuda") ? Backend.CUDA : Backend.CPU));
    }
}
