package io.tensorfeed.convert;

import io.tensorfeed.recipe.Recipe;
import io.tensorfeed.settings.Backend;
import io.tensorfeed.settings.Checks;
import io.tensorfeed.settings.GpuSettings;
import io.tensorfeed.settings.InvalidSettingException;
import io.tensorfeed.settings.Limits;
import io.tensorfeed.settings.VideoSettings;
import java.io.Serializable;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/**
 * All that a {@link Converter} needs to know. Immutable: each {@code with} method returns a copy.
 *
 * @param recipes every one that matches a frame runs, in this order; two of one name throw {@link InvalidSettingException}
 */
public record ConverterSettings(
        List<Recipe> recipes, Backend backend, Limits limits, GpuSettings gpu, Checks checks, VideoSettings video)
        implements Serializable {

    public ConverterSettings {
        recipes = List.copyOf(recipes);
        Set<String> names = new HashSet<>();
        for (Recipe recipe : recipes) {
            if (!names.add(recipe.name())) {
                throw new InvalidSettingException("recipes", "two recipes are named " + recipe.name());
            }
            recipe.requireDetectorAmong(recipes.subList(0, names.size() - 1));
        }
    }

    /** With the default settings for video. */
    public ConverterSettings(List<Recipe> recipes, Backend backend, Limits limits, GpuSettings gpu, Checks checks) {
        this(recipes, backend, limits, gpu, checks, VideoSettings.DEFAULT);
    }

    /** These recipes, with everything else at its default. */
    public static ConverterSettings of(Recipe... recipes) {
        return new ConverterSettings(
                List.of(recipes), Backend.AUTO, Limits.DEFAULT, GpuSettings.DEFAULT, Checks.DEFAULT);
    }

    public ConverterSettings withRecipes(List<Recipe> recipes) {
        return new ConverterSettings(recipes, backend, limits, gpu, checks, video);
    }

    public ConverterSettings withBackend(Backend backend) {
        return new ConverterSettings(recipes, backend, limits, gpu, checks, video);
    }

    public ConverterSettings withLimits(Limits limits) {
        return new ConverterSettings(recipes, backend, limits, gpu, checks, video);
    }

    public ConverterSettings withGpu(GpuSettings gpu) {
        return new ConverterSettings(recipes, backend, limits, gpu, checks, video);
    }

    public ConverterSettings withChecks(Checks checks) {
        return new ConverterSettings(recipes, backend, limits, gpu, checks, video);
    }

    public ConverterSettings withVideo(VideoSettings video) {
        return new ConverterSettings(recipes, backend, limits, gpu, checks, video);
    }
}
