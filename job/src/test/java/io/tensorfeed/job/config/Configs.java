package io.tensorfeed.job.config;

import static org.junit.jupiter.api.Assertions.assertThrows;

import io.tensorfeed.recipe.Recipe;
import java.nio.file.Path;
import java.util.Map;

/** Short ways to load text in tests. */
final class Configs {
    /** One line, so that what follows it starts on line 2. */
    static final String RECIPES = "recipes: {a: {preset: yolo}}\n";

    private Configs() {}

    static JobConfig parse(String yaml) throws ConfigException {
        return ConfigLoader.parse(yaml, Path.of(""), Map.of());
    }

    static String refusal(String yaml) {
        return assertThrows(ConfigException.class, () -> parse(yaml)).getMessage();
    }

    /** A file with the one recipe {@code a}, whose keys are separated by {@code ;} and start on line 3. */
    static String withRecipe(String keys) {
        return "recipes:\n  a:\n    " + keys.replace("; ", "\n    ") + "\n";
    }

    static Recipe recipe(String keys) throws ConfigException {
        return parse(withRecipe(keys)).recipes().get(0);
    }
}
