package io.tensorfeed.job.config;

import io.tensorfeed.convert.ConverterSettings;
import io.tensorfeed.recipe.Recipe;
import io.tensorfeed.settings.Backend;
import io.tensorfeed.settings.Checks;
import io.tensorfeed.settings.GpuSettings;
import io.tensorfeed.settings.Limits;
import java.io.Serializable;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * All that a configuration file says.
 *
 * @param name the deployment's name
 * @param recipeTopics by recipe name, for the recipes that have a topic of their own
 * @param backend null where the file leaves the choice to the command
 * @param parallelism null where the file leaves the choice to Flink
 */
public record JobConfig(
        String name,
        List<Recipe> recipes,
        Map<String, String> recipeTopics,
        @Nullable Backend backend,
        Limits limits,
        GpuSettings gpu,
        Checks checks,
        KafkaSettings kafka,
        Topics topics,
        Start start,
        Delivery delivery,
        Duration checkpointInterval,
        @Nullable Integer parallelism)
        implements Serializable {

    public static final String DEFAULT_NAME = "tensorfeed";
    public static final Duration DEFAULT_CHECKPOINT_INTERVAL = Duration.ofSeconds(10);

    public JobConfig {
        recipes = List.copyOf(recipes);
        recipeTopics = Map.copyOf(recipeTopics);
    }

    public ConverterSettings converterSettings(Backend whenUnset) {
        return new ConverterSettings(recipes, backend == null ? whenUnset : backend, limits, gpu, checks);
    }

    /** The topic that gets this recipe's tensors. */
    public String topicOf(String recipe) {
        return recipeTopics.getOrDefault(recipe, topics.tensors());
    }

    public JobConfig withKafka(KafkaSettings kafka) {
        return new JobConfig(
                name,
                recipes,
                recipeTopics,
                backend,
                limits,
                gpu,
                checks,
                kafka,
                topics,
                start,
                delivery,
                checkpointInterval,
                parallelism);
    }

    public JobConfig withBackend(Backend backend) {
        return new JobConfig(
                name,
                recipes,
                recipeTopics,
                backend,
                limits,
                gpu,
                checks,
                kafka,
                topics,
                start,
                delivery,
                checkpointInterval,
                parallelism);
    }

    public JobConfig withParallelism(int parallelism) {
        return new JobConfig(
                name,
                recipes,
                recipeTopics,
                backend,
                limits,
                gpu,
                checks,
                kafka,
                topics,
                start,
                delivery,
                checkpointInterval,
                parallelism);
    }
}
