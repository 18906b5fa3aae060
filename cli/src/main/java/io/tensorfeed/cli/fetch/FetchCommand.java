package io.tensorfeed.cli.fetch;

import io.tensorfeed.cli.ExitStatus;
import io.tensorfeed.cli.json.RecordJson;
import io.tensorfeed.cli.options.KafkaOptions;
import io.tensorfeed.job.config.ConfigException;
import io.tensorfeed.job.config.JobConfig;
import io.tensorfeed.job.kafka.BrokerProbe;
import io.tensorfeed.job.kafka.ClientErrors;
import io.tensorfeed.layout.Formats;
import io.tensorfeed.layout.PixelFormat;
import io.tensorfeed.schemas.Frame;
import io.tensorfeed.schemas.FrameCodec;
import io.tensorfeed.schemas.Source;
import io.tensorfeed.schemas.Text;
import io.tensorfeed.schemas.UnreadableRecordException;
import io.tensorfeed.schemas.WriterSchemas;
import io.tensorfeed.schemas.registry.RegistrySettings;
import io.tensorfeed.schemas.registry.SchemaRegistry;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.List;
import java.util.Properties;
import java.util.concurrent.Callable;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

@Command(
        name = "fetch",
        description = {
            "Save the frame that an event is about, as a frame list and a file of its data.",
            "A video frame comes with the frames that are needed to decode it.",
            "It prints the list's path, which convert and send take."
        },
        sortOptions = false,
        footerHeading = "%nExample:%n",
        footer = "  tensorfeed fetch frames:3:1234 --out rejected")
@SuppressWarnings("NullAway.Init") // picocli sets the fields.
public final class FetchCommand implements Callable<Integer> {
    /** The topic's letters are Kafka's, which are safe in a file's name too. */
    private static final Pattern PLACE = Pattern.compile("([\\w.-]{1,249}):(\\d{1,9}):(\\d{1,18})");

    @Spec
    CommandSpec spec;

    @Parameters(paramLabel = "TOPIC:PARTITION:OFFSET", description = "The event's source.")
    String place;

    @Option(names = "--out", paramLabel = "DIR", description = "Where to save it; by default here.")
    Path directory = Path.of(".");

    @Mixin
    KafkaOptions kafka;

    @Override
    public Integer call() throws ConfigException, IOException {
        Source source = parse(place);
        JobConfig config = kafka.config();
        RegistrySettings registry = config.registry();
        WriterSchemas schemas =
                registry == null ? WriterSchemas.NONE : new SchemaRegistry(registry).forTopic(source.topic());
        try (Consumer<byte[], byte[]> consumer = open(kafka.clients(config).frameProperties(), source.topic())) {
            Path list = fetch(
                    consumer, source, schemas, directory, spec.commandLine().getErr());
            spec.commandLine().getOut().println(list);
        }
        return ExitStatus.DONE;
    }

    /** Returns the frame list. */
    static Path fetch(
            Consumer<byte[], byte[]> consumer, Source source, WriterSchemas schemas, Path directory, PrintWriter err)
            throws IOException {
        byte[] value = RecordFinder.find(consumer, source, InstantSource.system());
        Files.createDirectories(directory);
        String name = source.topic() + "-" + source.partition() + "-" + source.offset();
        Frame frame;
        try {
            frame = FrameCodec.decode(value, schemas);
        } catch (UnreadableRecordException e) {
            Path file = Files.write(directory.resolve(name + ".record"), value);
            throw new IOException("the record is no frame, and is saved as it is in " + file, e);
        }
        List<Frame> frames = List.of();
        if (Formats.find(frame.format()).orElse(null) instanceof PixelFormat.Video video) {
            frames = new GopFinder(consumer, source, frame, schemas, InstantSource.system()).find(video.codec());
            err.println(
                    frames.isEmpty()
                            ? "No entry point was found before this video frame, so it is saved alone."
                            : "The frame is line " + (frames.lastIndexOf(frame) + 1) + " of " + frames.size()
                                    + "; any others are there to decode it.");
        }
        return save(frame, frames.isEmpty() ? List.of(frame) : frames, directory, name);
    }

    /** Writes and returns a frame list. The data of {@code wanted} lies beside it, and that of the others in a folder. */
    static Path save(Frame wanted, List<Frame> frames, Path directory, String name) throws IOException {
        List<String> lines = new ArrayList<>();
        int place = frames.lastIndexOf(wanted);
        for (Frame frame : frames) {
            String file = lines.size() == place ? name + ".bin" : name + ".gop/" + (lines.size() + 1) + ".bin";
            Path path = directory.resolve(file);
            Files.createDirectories(path.resolveSibling(""));
            Files.write(path, frame.data().toArray());
            lines.add(RecordJson.withFile(frame, file));
        }
        return Files.write(directory.resolve(name + ".jsonl"), lines);
    }

    static Source parse(String place) throws ConfigException {
        Matcher parts = PLACE.matcher(place.strip());
        if (!parts.matches()) {
            throw new ConfigException(Text.quote(place) + " is not TOPIC:PARTITION:OFFSET, such as frames:3:1234");
        }
        return new Source(parts.group(1), Integer.parseInt(parts.group(2)), Long.parseLong(parts.group(3)));
    }

    private static Consumer<byte[], byte[]> open(Properties properties, String topic)
            throws ConfigException, IOException {
        try (BrokerProbe probe = BrokerProbe.open(properties)) {
            probe.topic(topic, "the argument");
        }
        properties.remove("group.id");
        properties.setProperty("enable.auto.commit", "false");
        properties.setProperty("auto.offset.reset", "none");
        properties.setProperty("isolation.level", "read_committed");
        try {
            return new KafkaConsumer<>(properties, new ByteArrayDeserializer(), new ByteArrayDeserializer());
        } catch (KafkaException e) {
            throw ClientErrors.refused("kafka", e);
        }
    }
}
