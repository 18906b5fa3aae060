package io.tensorfeed.cli;

import io.tensorfeed.cli.framelist.FrameList;
import io.tensorfeed.job.BrokerProbe;
import io.tensorfeed.job.ClientErrors;
import io.tensorfeed.job.MissingTopicException;
import io.tensorfeed.job.config.ConfigException;
import io.tensorfeed.job.config.ConfigLoader;
import io.tensorfeed.job.config.JobConfig;
import io.tensorfeed.job.config.KafkaSettings;
import io.tensorfeed.job.config.Topics;
import io.tensorfeed.job.config.text.TextFiles;
import io.tensorfeed.schemas.Text;
import io.tensorfeed.schemas.client.FrameProducer;
import io.tensorfeed.settings.Limits;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Objects;
import java.util.Properties;
import java.util.concurrent.Callable;
import org.apache.kafka.common.KafkaException;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

@Command(
        name = "send",
        description = {
            "Send a list of frames to Kafka, keyed by stream id.",
            "Frames go as they are declared, for the job to judge. It names each line that it could not send, and"
                    + " then exits with 1."
        },
        footerHeading = "%nExamples:%n",
        footer = {
            "  tensorfeed send frames.jsonl",
            "  tensorfeed send frames.jsonl --bootstrap localhost:19092 --topic dock-frames",
            "  tensorfeed send frames.jsonl --config production.yaml"
        })
@SuppressWarnings("NullAway.Init") // picocli sets the fields.
final class SendCommand implements Callable<Integer> {
    private static final String DEFAULT_BOOTSTRAP = "localhost:9092";

    @Spec
    CommandSpec spec;

    @Parameters(paramLabel = "FRAMES.jsonl", description = "One frame on each line, as for convert.")
    Path list;

    @Option(
            names = "--bootstrap",
            paramLabel = "HOST:PORT",
            description = "The brokers; by default the configuration's, or " + DEFAULT_BOOTSTRAP + ".")
    @Nullable
    String bootstrap;

    @Option(
            names = "--topic",
            paramLabel = "TOPIC",
            description = "By default the configuration's first frame topic, or frames.")
    @Nullable
    String topic;

    @Option(
            names = "--config",
            paramLabel = "FILE",
            description = "The job's configuration, for its brokers, SASL and TLS properties, topic and limits.")
    @Nullable
    Path file;

    @Override
    public Integer call() throws ConfigException, IOException, InterruptedException {
        JobConfig config = file == null ? null : ConfigLoader.load(file, System.getenv());
        Topics topics = config == null ? Topics.DEFAULT : config.topics();
        String target =
                Objects.requireNonNullElse(topic, topics.frames().get(0)).strip();
        Properties kafka = properties(config == null ? KafkaSettings.NONE : config.kafka());
        try (FrameList frames = open(config == null ? Limits.DEFAULT : config.limits())) {
            requireTopic(kafka, target);
            try (FrameProducer producer = producer(kafka, target)) {
                ListSender sender = new ListSender(producer, spec.commandLine().getErr());
                return sender.sendAll(frames, target) ? ExitStatus.DONE : ExitStatus.FAILED;
            }
        }
    }

    private Properties properties(KafkaSettings kafka) {
        Properties properties = new Properties();
        properties.setProperty("bootstrap.servers", Objects.requireNonNullElse(kafka.bootstrap(), DEFAULT_BOOTSTRAP));
        properties.putAll(kafka.properties());
        properties.putAll(kafka.producer());
        if (bootstrap != null) {
            properties.setProperty("bootstrap.servers", bootstrap.strip());
        }
        return properties;
    }

    private FrameList open(Limits limits) {
        try {
            return FrameList.open(list, limits);
        } catch (IOException e) {
            throw new ParameterException(
                    spec.commandLine(), "cannot read " + Text.quote(list.toString()) + ": " + TextFiles.reason(e), e);
        }
    }

    /** A producer would wait a minute for each frame before it said so. */
    private static void requireTopic(Properties kafka, String topic) throws ConfigException, IOException {
        try (BrokerProbe probe = BrokerProbe.open(kafka)) {
            probe.topic(topic, "--topic");
        } catch (MissingTopicException e) {
            throw new ConfigException(String.valueOf(e.getMessage()));
        }
    }

    private static FrameProducer producer(Properties kafka, String topic) throws ConfigException {
        try {
            return new FrameProducer(kafka, topic);
        } catch (KafkaException e) {
            throw ClientErrors.refused("kafka.producer", e);
        }
    }
}
