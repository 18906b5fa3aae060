package io.tensorfeed.job.config;

import io.tensorfeed.recipe.Recipe;
import io.tensorfeed.schemas.Text;
import io.tensorfeed.settings.Backend;
import io.tensorfeed.settings.Limits;
import io.tensorfeed.text.TextFiles;
import io.tensorfeed.text.Words;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Reads a configuration file, and stops at its first fault with the line and what to change. */
public final class ConfigLoader {
    private static final List<String> KEYS = Stream.concat(
                    Stream.of(
                            "recipes",
                            "name",
                            "backend",
                            "parallelism",
                            "kafka",
                            "registry",
                            "segments",
                            "topics",
                            "start",
                            "delivery",
                            "checkpointInterval",
                            "limits",
                            "gpu"),
                    ChecksSection.KEYS.stream())
            .toList();

    /** It becomes a consumer group, a transactional id and a part of metrics' names. */
    private static final Pattern NAME = Pattern.compile("[A-Za-z0-9][A-Za-z0-9._-]{0,127}");

    // Flink's own bounds.
    private static final int MAX_PARALLELISM = 1 << 15;
    private static final int MIN_CHECKPOINT_MILLIS = 10;

    private ConfigLoader() {}

    public static JobConfig load(Path file, Map<String, String> environment) throws ConfigException {
        return load(file, environment, property -> true);
    }

    /** For a command that drops some Kafka properties: those that are not {@code used} need no variables. */
    public static JobConfig load(Path file, Map<String, String> environment, Predicate<String> used)
            throws ConfigException {
        return load(file, new Variables(environment::get, used));
    }

    /** For commands that never reach Kafka: it and the registry are checked, but need no variables and are left out. */
    public static JobConfig loadWithoutKafka(Path file) throws ConfigException {
        return load(file, new Variables(name -> null, property -> false)).withKafka(KafkaSettings.NONE);
    }

    /** Reads text that is in no file. Paths in it start at {@code baseDirectory}. */
    public static JobConfig parse(String yaml, Path baseDirectory, Map<String, String> environment)
            throws ConfigException {
        Setting root = new YamlDocument("configuration").parse(yaml);
        return read(root, baseDirectory, new Variables(environment::get, property -> true));
    }

    private static JobConfig load(Path file, Variables variables) throws ConfigException {
        String yaml;
        try {
            yaml = TextFiles.read(file, YamlDocument.MAX_CHARS);
        } catch (IOException e) {
            throw new ConfigException("cannot read the configuration " + file + ": " + TextFiles.reason(e));
        }
        return read(new YamlDocument(file.toString()).parse(yaml), file.resolveSibling(""), variables);
    }

    private static JobConfig read(Setting root, Path directory, Variables variables) throws ConfigException {
        Section job = Section.of(root, ConfigLoader::topLevelKey);
        JobConfig usual = JobConfig.of();
        Limits limits = job.get("limits", TuningSections::limits, usual.limits());
        Topics topics = job.get("topics", TopicsSection::read, usual.topics());
        List<Recipe> recipes = new ArrayList<>();
        Map<String, String> recipeTopics = new HashMap<>();
        Section named = Section.of(job.require("recipes"), ConfigLoader::recipeName);
        for (var entry : named.entries().entrySet()) {
            Section recipe = Section.of(entry.getValue(), RecipeSection.KEYS);
            recipes.add(new RecipeSection(recipe).read(entry.getKey(), directory, limits));
            recipe.ifPresent(
                    "topic", s -> TopicsSection.output(s, topics), topic -> recipeTopics.put(entry.getKey(), topic));
        }
        if (recipes.isEmpty()) {
            throw job.error("recipes", "name at least one recipe, as in \"detector: {preset: yolo}\"");
        }
        return new JobConfig(
                job.get("name", ConfigLoader::name, usual.name()),
                recipes,
                recipeTopics,
                job.has("backend") ? job.require("backend").choice(Backend.class, Map.of("gpu", Backend.CUDA)) : null,
                limits,
                job.get("gpu", TuningSections::gpu, usual.gpu()),
                ChecksSection.read(job),
                job.get("kafka", s -> KafkaSection.read(s, variables), usual.kafka()),
                topics,
                job.get("start", s -> s.choice(Start.class), usual.start()),
                job.get("delivery", s -> s.choice(Delivery.class), usual.delivery()),
                job.get("checkpointInterval", s -> s.duration(MIN_CHECKPOINT_MILLIS), usual.checkpointInterval()),
                job.has("parallelism") ? parallelism(job.require("parallelism")) : null,
                job.has("registry") ? RegistrySection.read(job.require("registry"), directory, variables) : null,
                job.get("segments", TuningSections::segments, usual.segments()));
    }

    /** Also accepts a key that only holds anchors: one that begins with x-, or one in use that is no typo of ours. */
    private static String topLevelKey(String typed, Setting entry) throws ConfigException {
        if (typed.startsWith("x-")
                || (entry.isAliased() && Words.nearest(typed, KEYS).isEmpty())) {
            return typed;
        }
        if (Words.key(typed, RecipeSection.KEYS).isPresent()
                && Words.nearest(typed, KEYS).isEmpty()) {
            throw entry.error(typed + " is a recipe's key; indent it under a recipe's name in recipes");
        }
        return Section.known(typed, entry, KEYS);
    }

    private static String recipeName(String typed, Setting entry) throws ConfigException {
        if (!entry.isMapping() && Words.key(typed, RecipeSection.KEYS).isPresent()) {
            throw entry.error(typed + " is a recipe's key; indent it under a recipe's name");
        }
        if (typed.chars().anyMatch(Character::isISOControl)) {
            throw entry.error("the name " + Text.quote(typed) + " holds a control character");
        }
        return typed;
    }

    private static String name(Setting setting) throws ConfigException {
        String name = setting.text();
        if (!NAME.matcher(name).matches()) {
            throw setting.error(Text.quote(name) + " cannot name a deployment; use up to 128 of the characters a-z,"
                    + " A-Z, 0-9, '.', '_' and '-', beginning with a letter or digit");
        }
        return name;
    }

    private static int parallelism(Setting setting) throws ConfigException {
        int parallelism = setting.integer();
        if (parallelism < 1 || parallelism > MAX_PARALLELISM) {
            throw setting.error("must be from 1 to " + MAX_PARALLELISM + ", not " + parallelism);
        }
        return parallelism;
    }
}
