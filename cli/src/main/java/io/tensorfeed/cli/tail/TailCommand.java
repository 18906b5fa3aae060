package io.tensorfeed.cli.tail;

import io.tensorfeed.cli.ExitStatus;
import io.tensorfeed.cli.options.DurationConverter;
import io.tensorfeed.cli.options.KafkaOptions;
import io.tensorfeed.cli.terminal.TerminalText;
import io.tensorfeed.job.config.ConfigException;
import io.tensorfeed.job.config.JobConfig;
import io.tensorfeed.job.kafka.Clients;
import io.tensorfeed.recipe.Recipe;
import io.tensorfeed.schemas.Text;
import io.tensorfeed.schemas.client.RecordConsumer;
import io.tensorfeed.schemas.registry.RegistryException;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.kafka.common.errors.SerializationException;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

@Command(
        name = "tail",
        description = {
            "Show the job's events, tensors or predictions as they come, or save the tensors.",
            "It joins no consumer group, and runs until interrupted unless --count or --idle ends it."
        },
        abbreviateSynopsis = true,
        sortOptions = false,
        footerHeading = "%nExamples:%n",
        footer = {
            "  tensorfeed tail",
            "  tensorfeed tail --from-beginning --status rejected --stream 'dock-*' --json",
            "  tensorfeed tail --since 10m --findings",
            "  tensorfeed tail --predictions --recipe people",
            "  tensorfeed tail --save seen --png --count 10"
        })
@SuppressWarnings("NullAway.Init") // picocli sets the fields.
public final class TailCommand implements Callable<Integer> {
    private static final Duration POLL = Duration.ofMillis(250);
    private static final int REGISTRY_RETRY_MILLIS = 2_000;

    private interface Line<T> {
        String of(T record) throws IOException;
    }

    @Spec
    CommandSpec spec;

    @Option(
            names = {"-b", "--from-beginning"},
            description = "Start with the oldest record that Kafka has, not with the next.")
    boolean fromBeginning;

    @Option(
            names = "--since",
            paramLabel = "TIME",
            converter = MomentConverter.class,
            description = "Start this long ago, such as 10m, or at a time such as 14:30 or 2026-03-01T14:30Z.")
    @Nullable
    Instant since;

    @Option(
            names = {"-n", "--count"},
            paramLabel = "N",
            description = "End after N lines.")
    long count = Long.MAX_VALUE;

    @Option(
            names = "--idle",
            paramLabel = "TIME",
            converter = DurationConverter.class,
            description = "End when no record has come for this long, such as 5s.")
    @Nullable
    Duration idle;

    @Option(
            names = "--json",
            description = "Each line is the whole record as JSON, without the data of tensors and outputs.")
    boolean json;

    @Mixin
    RecordFilters filters;

    @Option(names = "--tensors", description = "Show tensors instead of events.")
    boolean tensors;

    @Option(names = "--predictions", description = "Show the models' boxes and outputs instead of events.")
    boolean predictions;

    @Option(names = "--save", paramLabel = "DIR", description = "Show tensors, and save each as .npy.")
    @Nullable
    Path directory;

    @Option(names = "--png", description = "Save PNG instead, with the normalisation undone.")
    boolean png;

    @Mixin
    KafkaOptions kafka;

    @Option(
            names = "--topic",
            paramLabel = "TOPIC",
            split = ",",
            description = "By default the configuration's, or else frame-events, tensors or predictions.")
    List<String> topics = new ArrayList<>();

    private boolean anySkipped;

    @Override
    public Integer call() throws ConfigException, IOException, InterruptedException {
        tensors |= directory != null;
        if (png && directory == null) {
            throw new ConfigException("--png needs --save DIR");
        } else if (tensors && predictions) {
            throw new ConfigException("--predictions cannot be given with --tensors or --save");
        } else if (fromBeginning && since != null) {
            throw new ConfigException("--since cannot be given with --from-beginning");
        } else if (count < 1) {
            throw new ConfigException("--count must be at least 1");
        }
        filters.check(tensors || predictions);
        JobConfig config = kafka.config();
        topics = topics.isEmpty()
                ? configuredTopics(config)
                : topics.stream().map(String::strip).distinct().toList();
        Clients clients = kafka.clients(config);
        Map<String, String> start = Map.of("auto.offset.reset", fromBeginning ? "earliest" : "latest");
        RecordFormatter lines = new RecordFormatter(json, ZoneId.systemDefault());
        if (tensors) {
            TensorFiles files = directory == null ? null : new TensorFiles(directory, png);
            follow(
                    clients.tensors(topics, "--topic", start),
                    filters::pass,
                    tensor -> lines.of(tensor, files == null ? null : files.save(tensor)));
        } else if (predictions) {
            follow(clients.predictions(topics, "--topic", start), filters::pass, lines::of);
        } else {
            follow(clients.events(topics, "--topic", start), filters::pass, lines::of);
        }
        return anySkipped ? ExitStatus.FAILED : ExitStatus.DONE;
    }

    /** The topics of the wanted recipes that publish the wanted kind of record, or else that kind's usual topic. */
    List<String> configuredTopics(JobConfig config) {
        if (!tensors && !predictions) {
            return List.of(config.topics().events());
        }
        String usual =
                predictions ? config.topics().predictions() : config.topics().tensors();
        List<String> found = config.recipes().stream()
                .filter(recipe -> (recipe.output().model() != null) == predictions)
                .map(Recipe::name)
                .filter(name -> filters.recipes.isEmpty() || filters.recipes.contains(name))
                .map(config::topicOf)
                .toList();
        // A recipe that the configuration does not name may be another job's.
        boolean all = config.recipes().stream().map(Recipe::name).toList().containsAll(filters.recipes);
        return Stream.concat(found.stream(), all && !found.isEmpty() ? Stream.empty() : Stream.of(usual))
                .distinct()
                .toList();
    }

    private <T> void follow(RecordConsumer<T> consumer, Predicate<T> wanted, Line<T> line)
            throws IOException, InterruptedException {
        PrintWriter out = spec.commandLine().getOut();
        try (consumer) {
            if (since != null) {
                consumer.startAt(since);
            }
            // The first poll finds the topics' ends, so that whatever is sent after the notice is shown.
            List<T> records = poll(consumer, Duration.ofSeconds(1));
            if (!fromBeginning && since == null) {
                note("Waiting for new records on "
                        + topics.stream().map(Text::quote).collect(Collectors.joining(", "))
                        + "; --from-beginning shows the earlier ones.");
            }
            long shown = 0;
            for (long lastNews = System.nanoTime(); ; records = poll(consumer, POLL)) {
                for (T record : records == null ? List.<T>of() : records) {
                    // An error here is a closed pipe, as after `| head`.
                    if (wanted.test(record) && show(record, line) && (++shown == count || out.checkError())) {
                        return;
                    }
                }
                if (records == null || !records.isEmpty()) {
                    lastNews = System.nanoTime();
                } else if (idle != null && System.nanoTime() - lastNews >= idle.toNanos()) {
                    return;
                }
            }
        }
    }

    /** Null where a record came, but could not be read. */
    private <T> @Nullable List<T> poll(RecordConsumer<T> consumer, Duration timeout) throws InterruptedException {
        try {
            return consumer.poll(timeout);
        } catch (SerializationException e) {
            skip(e);
        } catch (RegistryException e) {
            if (!e.isOutage()) {
                throw e;
            }
            note("waiting: " + e.getMessage());
            Thread.sleep(REGISTRY_RETRY_MILLIS);
        }
        return null;
    }

    private <T> boolean show(T record, Line<T> line) throws IOException {
        try {
            spec.commandLine().getOut().println(line.of(record));
            return true;
        } catch (IllegalArgumentException e) {
            skip(e);
            return false;
        }
    }

    private void skip(RuntimeException why) {
        anySkipped = true;
        note("skipped a record: " + why.getMessage());
    }

    private void note(String text) {
        spec.commandLine().getErr().println(TerminalText.visible(text));
    }
}
