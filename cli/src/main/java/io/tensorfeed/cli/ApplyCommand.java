package io.tensorfeed.cli;

import io.tensorfeed.job.config.ConfigException;
import io.tensorfeed.job.config.ConfigLoader;
import io.tensorfeed.job.config.JobConfig;
import io.tensorfeed.job.control.ControlTopic;
import io.tensorfeed.job.control.RecipeDifference;
import io.tensorfeed.job.control.RecipeHistory;
import io.tensorfeed.job.control.RecipeVersion;
import io.tensorfeed.model.Model;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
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

    @Option(names = "--dry-run", description = "Show what would change, and publish nothing.")
    boolean dryRun;

    @Option(
            names = "--rollback",
            description = "Return to the version before the newest. The file's recipes are not read.")
    boolean rollback;

    @Override
    public Integer call() throws ConfigException, IOException {
        JobConfig config = rollback
                ? ConfigLoader.loadWithoutRecipes(file, System.getenv())
                : ConfigLoader.load(file, System.getenv());
        Map<String, String> hashes = new HashMap<>();
        config.recipes().forEach(recipe -> hashes.put(recipe.name(), Model.check(recipe)));
        PrintWriter out = spec.commandLine().getOut();
        try (ControlTopic topic = new ControlTopic(config, bootstrap)) {
            topic.catchUp();
            RecipeHistory history = topic.history();
            RecipeVersion newest = history.newest();
            RecipeVersion next;
            if (!rollback) {
                next = history.next(config, hashes, newest);
            } else if (newest == null || newest.number() == 0) {
                throw new ConfigException(
                        "there is nothing to roll back: " + config.name() + " has its starting recipes");
            } else {
                next = history.before(newest);
            }
            if (newest == null) {
                out.println("The control topic has no word from a job named " + config.name()
                        + ", so every recipe is shown as new.");
            } else if (!rollback && next.hasRecipesOf(newest)) {
                out.println("No change from " + newest.title() + ".");
                next = newest;
            } else {
                out.println("Changes from " + newest.title() + ":");
            }
            RecipeDifference.between(newest, next).forEach(out::println);
            if (dryRun) {
                out.println("Dry run: nothing was published.");
                return ExitStatus.DONE;
            }
            topic.publish(next);
            out.println("Published " + next.title() + ".");
            return ExitStatus.DONE;
        }
    }
}
