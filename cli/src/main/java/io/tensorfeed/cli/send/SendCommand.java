package io.tensorfeed.cli.send;

import io.tensorfeed.cli.ExitStatus;
import io.tensorfeed.cli.framelist.FrameList;
import io.tensorfeed.cli.options.DurationConverter;
import io.tensorfeed.cli.options.InterruptHook;
import io.tensorfeed.cli.options.KafkaOptions;
import io.tensorfeed.cli.send.source.NamedSource;
import io.tensorfeed.cli.send.source.SourceClassifier;
import io.tensorfeed.cli.send.source.SourceList;
import io.tensorfeed.cli.send.source.SourceOptions;
import io.tensorfeed.job.config.ConfigException;
import io.tensorfeed.job.config.JobConfig;
import io.tensorfeed.schemas.Text;
import io.tensorfeed.schemas.client.FrameProducer;
import io.tensorfeed.schemas.client.WhenFull;
import io.tensorfeed.settings.Limits;
import io.tensorfeed.text.TextFiles;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

@Command(
        name = "send",
        description = {
            "Send video, images, cameras or a frame list to Kafka as frames.",
            "Capture devices need ffmpeg. Standard input may be Y4M, MJPEG, raw frames or, with --encoding, video. A"
                    + " camera that ends or stalls is reconnected. If a frame could not be sent, it exits with 1."
        },
        abbreviateSynopsis = true,
        sortOptions = false,
        footerHeading = "%nExamples:%n",
        footer = {
            "  tensorfeed send clip.mp4 --encoding copy --pace --loop --copies 8",
            "  tensorfeed send dock-1=rtsp://user:password@camera/stream --fps 5",
            "  tensorfeed send --cameras cameras.txt --encoding jpeg --config prod.yaml",
            "  tensorfeed send photos/",
            "  tensorfeed send - --format nv12 --size 1920x1080 < frames.nv12",
            "  tensorfeed send frames.jsonl --bootstrap localhost:19092 --topic dock-frames"
        })
@SuppressWarnings("NullAway.Init") // picocli sets the fields.
public final class SendCommand implements Callable<Integer> {
    /** How long Ctrl-C waits for the frames that are on their way. */
    private static final Duration FLUSH_TIMEOUT = Duration.ofSeconds(5);

    private static final Duration TIME_FOR_TOTALS = Duration.ofSeconds(2);

    /** Where frames may be dropped, none waits longer for Kafka. */
    private static final Duration LONGEST_WAIT = Duration.ofSeconds(10);

    private enum Full {
        BLOCK,
        DROP
    }

    @Spec
    CommandSpec spec;

    @Mixin(name = "source")
    SourceOptions source;

    @Mixin
    KafkaOptions kafka;

    @Option(
            names = "--topic",
            paramLabel = "TOPIC",
            description = "By default the configuration's first frame topic, or frames.")
    @Nullable
    String topic;

    @Option(
            names = "--when-full",
            paramLabel = "block|drop",
            description = "When Kafka is slower than the sources: wait, or drop the oldest frames. By default it drops"
                    + " if every source is a camera.")
    @Nullable
    Full whenFull;

    @Option(
            names = "--progress",
            paramLabel = "TIME",
            converter = DurationConverter.class,
            description = "How often to print the totals and rates (5s).")
    Duration progress = Duration.ofSeconds(5);

    @Override
    public Integer call() throws ConfigException, IOException, InterruptedException, ExecutionException {
        JobConfig config = kafka.config();
        String target = Objects.requireNonNullElse(
                        topic, config.topics().frames().get(0))
                .strip();
        source.check(config.limits());
        boolean list = source.sources.stream().anyMatch(name -> SourceClassifier.isFrameList(name, source));
        return (list ? sendList(config, target) : sendCameras(config, target)) ? ExitStatus.DONE : ExitStatus.FAILED;
    }

    private boolean sendList(JobConfig config, String target)
            throws ConfigException, IOException, InterruptedException {
        for (OptionSpec option :
                Objects.requireNonNull(spec.mixins().get("source")).options()) {
            if (spec.commandLine().getParseResult().hasMatchedOption(option.longestName())) {
                throw new ConfigException(
                        option.longestName() + " does not apply to a frame list, which is sent as it is declared");
            }
        }
        if (source.sources.size() > 1 || whenFull == Full.DROP) {
            throw new ConfigException("a frame list is sent alone, and whole");
        }
        try (FrameList frames = open(source.sources.get(0), config.limits());
                FrameProducer producer = producer(config, target, WhenFull.BLOCK)) {
            return new FrameListSender(producer, spec.commandLine().getErr()).sendAll(frames, target);
        }
    }

    private static FrameList open(String list, Limits limits) throws ConfigException {
        try {
            return FrameList.open(TextFiles.resolve(Path.of(""), list), limits);
        } catch (IOException e) {
            throw new ConfigException("cannot read " + Text.quote(list) + ": " + TextFiles.reason(e));
        }
    }

    private boolean sendCameras(JobConfig config, String target)
            throws ConfigException, IOException, InterruptedException, ExecutionException {
        List<NamedSource> cameras = SourceList.of(source);
        ReaderFactory sources = new ReaderFactory(cameras, source, config.limits(), System.in);
        boolean drop = whenFull == null ? cameras.stream().allMatch(NamedSource::cannotWait) : whenFull == Full.DROP;
        FrameProducer producer = producer(config, target, drop ? WhenFull.DROP_OLDEST : WhenFull.BLOCK);
        SendReport report = new SendReport(spec.commandLine().getErr());
        KafkaDestination destination =
                new KafkaDestination(producer, report, cameras.stream().anyMatch(NamedSource::isLive));
        SourceRunner runner = new SourceRunner(cameras, sources, source, config.limits(), report, Clock.systemUTC());
        boolean whole;
        try (InterruptHook interrupt = new InterruptHook(() -> stop(runner, producer), TIME_FOR_TOTALS)) {
            try (producer;
                    runner) {
                whole = runner.run(destination, progress);
                if (destination.hasGivenUp()) {
                    producer.close(Duration.ZERO);
                }
            }
            report.finish(target);
        }
        return whole && !report.anyFailed();
    }

    private static void stop(SourceRunner runner, FrameProducer producer) {
        try {
            runner.close();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        } finally {
            producer.close(FLUSH_TIMEOUT);
        }
    }

    private FrameProducer producer(JobConfig config, String target, WhenFull policy)
            throws ConfigException, IOException {
        return kafka.clients(config)
                .frames(
                        target,
                        "--topic",
                        producer -> policy == WhenFull.BLOCK
                                ? producer
                                : producer.whenFull(policy).queueAge(LONGEST_WAIT));
    }
}
