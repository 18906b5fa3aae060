package io.tensorfeed.cli.ingest;

import io.tensorfeed.cli.ExitStatus;
import io.tensorfeed.cli.media.MediaInput;
import io.tensorfeed.cli.media.PacketReader;
import io.tensorfeed.cli.options.DurationConverter;
import io.tensorfeed.cli.options.InterruptHook;
import io.tensorfeed.cli.options.KafkaOptions;
import io.tensorfeed.cli.options.ListenAddress;
import io.tensorfeed.job.config.CameraSettings;
import io.tensorfeed.job.config.ConfigException;
import io.tensorfeed.job.config.IngestConfig;
import io.tensorfeed.job.config.JobConfig;
import io.tensorfeed.job.config.KafkaSettings;
import io.tensorfeed.text.BadValueException;
import io.tensorfeed.text.Scalars;
import java.io.IOException;
import java.net.BindException;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

@Command(
        name = "ingest",
        description = {
            "Pass the packets of the configuration's cameras to Kafka, as a service.",
            "It decodes nothing, reconnects cameras that fail, and follows changes to the list."
        },
        sortOptions = false,
        footerHeading = "%nExamples:%n",
        footer = {
            "  tensorfeed ingest --config tensorfeed.yaml",
            "  tensorfeed ingest --config tensorfeed.yaml --shard 0/3 --host 0.0.0.0"
        })
@SuppressWarnings("NullAway.Init") // picocli sets the fields.
public final class IngestCommand implements Callable<Integer> {
    /** Time to say farewell to the cameras, and for Kafka to take what is queued. */
    private static final Duration STOP_TIMEOUT = Duration.ofSeconds(15);

    /** A request for each packet would cost more than reading the cameras does. */
    private static final Map<String, String> BATCHING = Map.of("linger.ms", "20", "batch.size", "524288");

    @Spec
    CommandSpec spec;

    @Mixin
    KafkaOptions kafka;

    @Option(
            names = "--shard",
            paramLabel = "INDEX/COUNT",
            converter = Shard.Parser.class,
            description = "Read this replica's share of the cameras. The first of three is 0/3.")
    Shard shard = Shard.ALL;

    @Option(
            names = "--host",
            paramLabel = "ADDRESS",
            description = "Where /health and /metrics are served (${DEFAULT-VALUE}).")
    String host = "127.0.0.1";

    @Option(names = "--port", paramLabel = "PORT", description = "Their port, or 0 for any (${DEFAULT-VALUE}).")
    int port = 9250;

    @Option(
            names = "--queue-size",
            paramLabel = "SIZE",
            description = "When Kafka is slow, drop frames to keep no more than this (${DEFAULT-VALUE}).")
    String queueSize = "128MiB";

    @Option(
            names = "--queue-age",
            paramLabel = "TIME",
            converter = DurationConverter.class,
            description = "Drop frames that have waited this long for Kafka (10s).")
    Duration queueAge = Duration.ofSeconds(10);

    @Option(
            names = "--reload",
            paramLabel = "TIME",
            converter = DurationConverter.class,
            description = "How often the cameras are read from the file again (5s).")
    Duration reload = Duration.ofSeconds(5);

    @Override
    public Integer call() throws ConfigException, IOException, InterruptedException {
        Path path = kafka.file();
        if (path == null) {
            throw new ConfigException("name the file that lists the cameras, with --config");
        }
        PacketReader.loadLibraries();
        CameraFile file = new CameraFile(path, System.getenv(), shard, this::log);
        IngestConfig config = file.load();
        JobConfig job = batching(config.job());
        KafkaOutput.Settings topics = new KafkaOutput.Settings(
                job.topics().frames().get(0), job.topics().events(), queueBytes(), queueAge);
        InetSocketAddress address = ListenAddress.of(host, port);
        CountDownLatch stopped = new CountDownLatch(1);
        try (InterruptHook signal = new InterruptHook(stopped::countDown, STOP_TIMEOUT);
                KafkaOutput output = new KafkaOutput(kafka.clients(job), topics, this::log);
                Fleet fleet = new Fleet(
                        new CameraRelay.Context(IngestCommand::reader, output, Clock.systemUTC(), this::log));
                OutageReporter outages = new OutageReporter(kafka.clients(job), fleet, this::log);
                StatusServer server = new StatusServer(address, fleet, file)) {
            log("serving /health and /metrics on port " + server.port());
            fleet.run(config.cameras());
            while (!stopped.await(reload.toMillis(), TimeUnit.MILLISECONDS)) {
                Optional<List<CameraSettings>> cameras = file.reload();
                if (cameras.isPresent()) {
                    fleet.run(cameras.get());
                }
            }
        } catch (BindException e) {
            throw ListenAddress.refused(address, e);
        }
        return ExitStatus.DONE;
    }

    private static PacketReader reader(CameraSettings camera) {
        return new PacketReader(MediaInput.url(camera.url(), camera.options(), camera.stallTimeout()));
    }

    /** The user's own producer settings win. */
    private static JobConfig batching(JobConfig job) {
        KafkaSettings given = job.kafka();
        Map<String, String> properties = new HashMap<>(BATCHING);
        properties.putAll(given.properties());
        return job.withKafka(new KafkaSettings(given.bootstrap(), properties, given.consumer(), given.producer()));
    }

    private long queueBytes() throws ConfigException {
        try {
            return Math.max(1, Scalars.size(queueSize));
        } catch (BadValueException e) {
            throw new ConfigException("--queue-size: " + e.getMessage());
        }
    }

    private void log(String news) {
        spec.commandLine().getErr().println(Instant.now().truncatedTo(ChronoUnit.SECONDS) + " " + news);
    }
}
