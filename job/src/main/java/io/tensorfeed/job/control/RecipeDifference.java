package io.tensorfeed.job.control;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.snakeyaml.engine.v2.api.Load;
import org.snakeyaml.engine.v2.api.LoadSettings;
import org.snakeyaml.engine.v2.exceptions.YamlEngineException;
import org.snakeyaml.engine.v2.schema.FailsafeSchema;

/** Says what differs between two versions, recipe by recipe and key by key. */
public final class RecipeDifference {
    private RecipeDifference() {}

    /** Lines to show, with + before a new recipe, - before one that goes, and ~ before one that changes. */
    public static List<String> between(@Nullable RecipeVersion old, RecipeVersion next) {
        Map<String, Map<String, String>> before = old == null ? Map.of() : recipes(old);
        Map<String, Map<String, String>> after = recipes(next);
        List<String> lines = new ArrayList<>();
        before.keySet().stream().filter(name -> !after.containsKey(name)).forEach(name -> lines.add("- " + name));
        after.forEach((name, keys) -> {
            Map<String, String> were = before.get(name);
            if (were == null) {
                lines.add("+ " + name);
                keys.forEach((key, value) -> lines.add("    " + key + ": " + value));
            } else if (!were.equals(keys)) {
                lines.add("~ " + name);
                Stream.concat(keys.keySet().stream(), were.keySet().stream())
                        .distinct()
                        .filter(key -> !Objects.equals(were.get(key), keys.get(key)))
                        .forEach(key -> lines.add("    " + key + ": " + were.getOrDefault(key, "(unset)") + " -> "
                                + keys.getOrDefault(key, "(unset)")));
            }
        });
        List<String> order = after.keySet().stream().filter(before::containsKey).toList();
        if (!order.equals(before.keySet().stream().filter(after::containsKey).toList())) {
            lines.add("~ the order is now " + String.join(", ", after.keySet()));
        }
        return lines;
    }

    /** Text that is not a mapping of recipes has none, so that a bad version can still be replaced. */
    private static Map<String, Map<String, String>> recipes(RecipeVersion version) {
        Map<String, Map<String, String>> recipes = new LinkedHashMap<>();
        try {
            if (new Load(LoadSettings.builder().setSchema(new FailsafeSchema()).build())
                            .loadFromString(version.recipes())
                    instanceof Map<?, ?> named) {
                named.forEach((name, recipe) -> {
                    Map<String, String> keys = new LinkedHashMap<>();
                    flatten("", recipe, keys);
                    keys.compute("hash", (key, absent) -> version.hashes().get(String.valueOf(name)));
                    recipes.put(String.valueOf(name), keys);
                });
            }
            return recipes;
        } catch (YamlEngineException e) {
            return Map.of();
        }
    }

    private static void flatten(String path, Object value, Map<String, String> keys) {
        if (value instanceof Map<?, ?> mapping) {
            mapping.forEach(
                    (key, inner) -> flatten(path.isEmpty() ? String.valueOf(key) : path + "." + key, inner, keys));
        } else {
            keys.put(path, String.valueOf(value));
        }
    }
}
