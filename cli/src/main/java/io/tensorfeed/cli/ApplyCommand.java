package io.tensorfeed.cli;

import io.tensorfeed.cli.options.DurationConverter;
import io.tensorfeed.job.config.ConfigException;
import io.tensorfeed.job.config.ConfigLoader;
import io.tensorfeed.job.config.JobConfig;
import io.tensorfeed.job.config.RecipeYaml;
import io.tensorfeed.job.control.ControlTopic;
import io.tensorfeed.job.control.RecipeDifference;
import io.tensorfeed.job.control.RecipeHistory;
import io.tensorfeed.job.control.RecipeVersion;
import io.tensorfeed.job.control.SlotAnswers;
import io.tensorfeed.job.kafka.Clients;
import io.tensorfeed.model.Model;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** {@code tensorfeed apply}. */
@Command(
        name = "apply",
        description = {
            "Give a running job the recipes of a configuration, without a stop.",
            "It checks them, shows what changes, and publishes them to topics.control. Other settings need a restart."
        },
        footerHeading = "%nExamples:%n",
        footer = {
            "  tensorfeed apply tensorfeed.yaml --dry-run",
            "  tensorfeed apply tensorfeed.yaml",
            "  tensorfeed apply tensorfeed.yaml --rollback"
        })
@SuppressWarnings("NullAway.Init") // picocli sets the fields.
final class ApplyCommand implements Callable<Integer> {
    @Spec
    CommandSpec spec;

    @Parameters(paramLabel = "CONFIG", description = "The job's YAML file.")
    Path file;

    @Option(
            names = "--bootstrap",
            paramLabel = "HOST:PORT",
            description = "The brokers; by default the configuration's, or localhost:9092.")
    @Nullable
    String bootstrap;

    @Option(
            names = "--models",
            paramLabel = "DIR",
            description =
                    "The folder that holds the models on the TaskManagers, if they are not at the same paths as here.")
    @Nullable
    Path models;

    @Option(names = "--dry-run", description = "Show what would change, and publish nothing.")
    boolean dryRun;

    @Option(
            names = "--rollback",
            description = "Return to the version before the newest. The file's recipes are not read.")
    boolean rollback;

    @Option(
            names = "--wait",
            paramLabel = "TIME",
            converter = DurationConverter.class,
            description = "How long the slots may take to answer (1min).")
    Duration patience = Duration.ofMinutes(1);

    @Option(names = "--no-wait", description = "Publish, and do not wait for the slots.")
    boolean noWait;

    @Override
    public Integer call() throws ConfigException, IOException {
        JobConfig config = rollback
                ? ConfigLoader.loadWithoutRecipes(file, System.getenv())
                : ConfigLoader.load(file, System.getenv());
        Map<String, String> hashes = new HashMap<>();
        config.recipes().forEach(recipe -> hashes.put(recipe.name(), Model.check(recipe)));
        try (ControlTopic topic = new ControlTopic(config, bootstrap)) {
            topic.catchUp();
            try (SlotAnswers slots = SlotAnswers.open(new Clients(config, bootstrap))) {
                RecipeVersion next = choose(config, hashes, topic.history(), slots);
                if (dryRun) {
                    say("Dry run: nothing was published.");
                    return ExitStatus.DONE;
                }
                topic.publish(next);
                say("Published " + next.title() + (next.equals(topic.history().newest()) ? " again." : "."));
                return noWait || slots == null ? ExitStatus.DONE : await(slots, next);
            }
        }
    }

    /** Returns the version to publish, and shows how it differs from the one that runs. */
    private RecipeVersion choose(
            JobConfig config, Map<String, String> hashes, RecipeHistory history, @Nullable SlotAnswers slots)
            throws ConfigException {
        String recipes = RecipeYaml.of(config, models == null ? null : models.toAbsolutePath());
        RecipeVersion newest = history.newest();
        if (rollback && (newest == null || newest.number() == 0)) {
            throw new ConfigException("there is nothing to roll back: the control topic has no version for "
                    + config.name() + " but its starting recipes");
        }
        if (newest == null) {
            say("No job named " + config.name()
                    + " has written to the control topic, so every recipe is shown as new.");
            RecipeVersion first = history.next(recipes, hashes, null);
            RecipeDifference.between(null, first).forEach(this::say);
            return first;
        }
        Optional<Long> instead = slots == null ? Optional.empty() : slots.runningInPlaceOf(newest);
        RecipeVersion running =
                instead.map(number -> history.find(number, newest)).orElse(newest);
        RecipeVersion next = rollback ? history.before(newest) : history.next(recipes, hashes, running);
        if (next.hasRecipesOf(running)) {
            say("No change from " + running.title() + ".");
            // It is published again, so that a slot which could not load it tries once more.
            return rollback ? next : running;
        }
        say("Changes from " + running.title() + ":");
        RecipeDifference.between(running, next).forEach(this::say);
        return next;
    }

    private int await(SlotAnswers slots, RecipeVersion version) throws IOException {
        boolean answered = slots.await(version, patience);
        List<String> refusals = slots.refusals(version);
        if (!refusals.isEmpty()) {
            refusals.forEach(this::say);
            throw new IOException(refusals.size() + " slot(s) refused " + version.title()
                    + ", and keep their recipes; mend the cause and apply again, or use --rollback");
        } else if (!answered && !slots.isSilent()) {
            throw new IOException("not every slot has taken " + version.title()
                    + " yet; look for RECIPES_REFUSED among the events, and at Flink's log");
        }
        say(
                answered
                        ? "Every slot runs " + version.title() + "."
                        : "No slot has answered. The job will take it, unless it starts with other recipes.");
        return ExitStatus.DONE;
    }

    /** A line may hold text from a topic. */
    private void say(String line) {
        PrintWriter out = spec.commandLine().getOut();
        out.println(line.replaceAll("\\p{Cc}", "?"));
        out.flush();
    }
}
