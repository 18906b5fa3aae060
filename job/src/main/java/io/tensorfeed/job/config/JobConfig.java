package io.tensorfeed.job.config;

import io.tensorfeed.convert.ConverterSettings;
import io.tensorfeed.recipe.Recipe;
import io.tensorfeed.schemas.registry.RegistrySettings;
import io.tensorfeed.settings.Backend;
import io.tensorfeed.settings.Checks;
import io.tensorfeed.settings.GpuSettings;
import io.tensorfeed.settings.Limits;
import io.tensorfeed.settings.VideoSettings;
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
 * @param registry null where there is none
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
        @Nullable Integer parallelism,
        @Nullable RegistrySettings registry,
        SegmentSettings segments,
        VideoSettings video)
        implements Serializable {

    public JobConfig {
        recipes = List.copyOf(recipes);
        recipeTopics = Map.copyOf(recipeTopics);
    }

    /** What a file with these recipes and nothing else would say. */
    public static JobConfig of(Recipe... recipes) {
        return new JobConfig(
                "tensorfeed",
                List.of(recipes),
                Map.of(),
                null,
                Limits.DEFAULT,
                GpuSettings.DEFAULT,
                Checks.DEFAULT,
                KafkaSettings.NONE,
                Topics.DEFAULT,
                Start.COMMITTED,
                Delivery.AT_LEAST_ONCE,
                Duration.ofSeconds(10),
                null,
                null,
                SegmentSettings.DEFAULT,
                VideoSettings.DEFAULT);
    }

    public ConverterSettings converterSettings(Backend whenUnset) {
        return new ConverterSettings(recipes, backend == null ? whenUnset : backend, limits, gpu, checks, video);
    }

    /** The topic that gets this recipe's tensors, or its predictions if it has a model. */
    public String topicOf(String recipe) {
        boolean predicts = recipes.stream()
                .anyMatch(each -> each.name().equals(recipe) && each.output().model() != null);
        return recipeTopics.getOrDefault(recipe, predicts ? topics.predictions() : topics.tensors());
    }

    /** With other recipes, and the topics of those that have their own. */
    public JobConfig withRecipes(List<Recipe> recipes, Map<String, String> recipeTopics) {
        return with(recipes, recipeTopics, backend, kafka, start, parallelism);
    }

    public JobConfig withKafka(KafkaSettings kafka) {
        return with(backend, kafka, start, parallelism);
    }

    public JobConfig withBackend(Backend backend) {
        return with(backend, kafka, start, parallelism);
    }

    public JobConfig withParallelism(int parallelism) {
        return with(backend, kafka, start, parallelism);
    }

    public JobConfig withStart(Start start) {
        return with(backend, kafka, start, parallelism);
    }

    private JobConfig with(@Nullable Backend backend, KafkaSettings kafka, Start start, @Nullable Integer parallelism) {
        return with(recipes, recipeTopics, backend, kafka, start, parallelism);
    }

    private JobConfig with(
            List<Recipe> recipes,
            Map<String, String> recipeTopics,
            @Nullable Backend backend,
            KafkaSettings kafka,
            Start start,
            @Nullable Integer parallelism) {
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
                parallelism,
                registry,
                segments,
                video);
    }
}
