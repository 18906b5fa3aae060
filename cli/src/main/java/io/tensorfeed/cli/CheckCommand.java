package io.tensorfeed.cli;

import io.tensorfeed.job.config.ConfigException;
import io.tensorfeed.job.config.ConfigLoader;
import io.tensorfeed.job.config.JobConfig;
import io.tensorfeed.job.config.RecipeYaml;
import io.tensorfeed.model.Model;
import io.tensorfeed.plan.Geometry;
import io.tensorfeed.recipe.Recipe;
import io.tensorfeed.recipe.Tiles;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** {@code tensorfeed check}. */
@Command(
        name = "check",
        description = "Validate a configuration, and print each recipe in full, with its shape and hash.",
        footerHeading = "%nExample:%n",
        footer = "  tensorfeed check tensorfeed.yaml")
@SuppressWarnings("NullAway.Init") // picocli sets the fields.
final class CheckCommand implements Callable<Integer> {
    /** The picture that a shape is shown for, where it depends on the picture. */
    private static final int SAMPLE_WIDTH = 1920;

    private static final int SAMPLE_HEIGHT = 1080;

    @Spec
    CommandSpec spec;

    @Parameters(paramLabel = "CONFIG", description = "The YAML file. Kafka is not contacted.")
    Path file;

    @Override
    public Integer call() throws ConfigException {
        JobConfig config = ConfigLoader.loadWithoutKafka(file);
        List<String> lines = new ArrayList<>(List.of("recipes:"));
        for (Recipe recipe : config.recipes()) {
            lines.add("  # shape " + shape(recipe) + "; hash " + Model.check(recipe));
            RecipeYaml.of(recipe, config.recipeTopics().get(recipe.name()))
                    .lines()
                    .forEach(line -> lines.add("  " + line));
        }
        lines.forEach(spec.commandLine().getOut()::println);
        return ExitStatus.DONE;
    }

    private static String shape(Recipe recipe) {
        Tiles tiles = recipe.parts().tiles();
        int width = tiles == null ? SAMPLE_WIDTH : tiles.width();
        int height = tiles == null ? SAMPLE_HEIGHT : tiles.height();
        String shape = Geometry.of(recipe.sizing(), width, height)
                .shape(recipe.values())
                .toString();
        return recipe.sizing().isFixed()
                ? shape
                : shape + " for " + width + "x" + height + " pixels, and others for other sizes";
    }
}
