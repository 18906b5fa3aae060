package io.tensorfeed.cli;

import io.tensorfeed.cli.embedded.LocalJob;
import io.tensorfeed.cli.embedded.RunningJob;
import io.tensorfeed.job.config.ConfigLoader;
import io.tensorfeed.job.config.JobConfig;
import io.tensorfeed.job.config.KafkaSettings;
import io.tensorfeed.job.sink.OutputTopics;
import io.tensorfeed.recipe.Preset;
import io.tensorfeed.recipe.Recipe;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.util.Objects;
import java.util.concurrent.Callable;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

@Command(
        name = "up",
        description = {
            "Run an embedded Kafka broker, the job and the console on loopback, until interrupted.",
            "It makes the topics, and prints a line with 'ready' once frames can be sent. It always uses its own"
                    + " broker, whatever the file says, and keeps nothing afterwards."
        },
        footerHeading = "%nExamples:%n",
        footer = {"  tensorfeed up", "  tensorfeed up --config tensorfeed.yaml --port 19092 --slots 2"})
@SuppressWarnings("NullAway.Init") // picocli sets the fields.
final class UpCommand implements Callable<Integer> {
    private static final int WATCH_MILLIS = 200;

    private static final Pattern LOCAL_URL = Pattern.compile("https?://(localhost|127\\.0\\.0\\.1)([:/].*)?");

    @Spec
    CommandSpec spec;

    @Mixin
    EmbeddedOptions embedded;

    @Option(names = "--config", paramLabel = "FILE", description = "Without one, the only recipe is the preset yolo.")
    @Nullable
    Path file;

    @Option(
            names = "--port",
            paramLabel = "PORT",
            description = "The broker's port (${DEFAULT-VALUE}); 0 for any that is free.")
    int port = 9092;

    @Override
    public Integer call() throws Exception {
        EmbeddedOptions.inRange(spec, "--port", port, 0, 65_535);
        JobConfig given = file == null
                ? JobConfig.of(Recipe.builder("yolo").preset(Preset.YOLO).build())
                : ConfigLoader.load(file, System.getenv(), key -> !KafkaSettings.isConnection(key));
        JobConfig config = (embedded.backend == null ? given : given.withBackend(embedded.backend))
                .withParallelism(embedded.slots(spec, Objects.requireNonNullElse(given.parallelism(), 1)));
        Integer consolePort = embedded.consolePort(spec);
        PrintWriter err = spec.commandLine().getErr();
        return embedded.withStack(hasRemoteRegistry(config), stack -> {
            LocalJob local = LocalJob.prepare(stack, config, port, LocalJob.BOUNDED_ON_DISK, err);
            String console = local.serveConsole(consolePort);
            RunningJob job = local.start();
            PrintWriter out = spec.commandLine().getOut();
            out.println("Tensorfeed is ready at " + local.broker().bootstrap() + " (backend " + local.backend() + ", "
                    + local.slots() + " slot(s)). Ctrl-C stops it.");
            out.println("  reads   " + String.join(", ", config.topics().frames()));
            out.println("  writes  "
                    + String.join(", ", OutputTopics.of(local.config()).all()));
            out.println("  console " + console);
            out.flush();
            while (!stack.isClosing()) {
                job.requireAlive();
                Thread.sleep(WATCH_MILLIS);
            }
            return ExitStatus.DONE;
        });
    }

    private static boolean hasRemoteRegistry(JobConfig config) {
        return config.registry() != null
                && !config.registry().urls().stream()
                        .allMatch(url -> LOCAL_URL.matcher(url).matches());
    }
}
