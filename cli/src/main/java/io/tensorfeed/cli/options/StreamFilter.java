package io.tensorfeed.cli.options;

import io.tensorfeed.recipe.Fit;
import io.tensorfeed.recipe.Recipe;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import picocli.CommandLine.Option;

/** Chooses streams by their ids. */
public final class StreamFilter {
    @Option(names = "--stream", paramLabel = "GLOB", description = "Only these streams; * and ? are wildcards.")
    List<String> globs = new ArrayList<>();

    public boolean isGiven() {
        return !globs.isEmpty();
    }

    /** A glob means here just what it means in a recipe. */
    public Predicate<String> matcher() {
        return isGiven()
                ? Recipe.builder("filter")
                        .fit(Fit.NONE)
                        .streams(globs.stream().map(String::strip).toList())
                        .build()::matches
                : streamId -> true;
    }
}
