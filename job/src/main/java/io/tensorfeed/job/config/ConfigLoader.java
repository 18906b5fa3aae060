package io.tensorfeed.job.config;

import io.tensorfeed.recipe.Recipe;
import io.tensorfeed.schemas.Internal;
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
                            "cameras",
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
                            "gpu",
                            "video"),
                    ChecksSection.KEYS.stream())
            .toList();

    /** It becomes a consumer group, a transactional id and a part of metrics' names. */
    private static final Pattern NAME = Pattern.compile("[A-Za-z0-9][A-Za-z0-9._-]{0,127}");

    // Flink's own bounds.
    private static final int MAX_PARALLELISM = 1 << 15;
    private static final int MIN_CHECKPOINT_MILLIS = 10;

    /** What a command needs of {@code recipes}. */
    private enum Recipes {
        REQUIRED,
        OPTIONAL,
        /** Not even read, since the files that they name may be on the job's machines only. */
        IGNORED
    }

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

    /** For commands that only write the job's input or read its output: the file need not have recipes. */
    public static JobConfig loadForClient(Path file, Map<String, String> environment) throws ConfigException {
        return read(
                document(file),
                file.resolveSibling(""),
                new Variables(environment::get, all -> true),
                Recipes.OPTIONAL);
    }

    /** For a command that must work while the file's recipes are broken. */
    @Internal
    public static JobConfig loadWithoutRecipes(Path file, Map<String, String> environment) throws ConfigException {
        return read(
                document(file), file.resolveSibling(""), new Variables(environment::get, all -> true), Recipes.IGNORED);
    }

    /** For {@code ingest}: the settings without the recipes, and the {@code wanted} cameras with their secrets. */
    public static IngestConfig loadForIngest(Path file, Map<String, String> environment, Predicate<String> wanted)
            throws ConfigException {
        Setting root = document(file);
        Path directory = file.resolveSibling("");
        JobConfig job = read(root, directory, new Variables(environment::get, all -> true), Recipes.IGNORED);
        Setting cameras = Section.of(root, ConfigLoader::topLevelKey).require("cameras");
        return new IngestConfig(job, CamerasSection.read(cameras, job.limits(), directory, environment, wanted));
    }

    /** Reads text that is in no file. Paths in it start at {@code baseDirectory}. */
    public static JobConfig parse(String yaml, Path baseDirectory, Map<String, String> environment)
            throws ConfigException {
        Setting root = new YamlDocument("configuration").parse(yaml);
        return read(root, baseDirectory, new Variables(environment::get, property -> true), Recipes.REQUIRED);
    }

    private static JobConfig load(Path file, Variables variables) throws ConfigException {
        return read(document(file), file.resolveSibling(""), variables, Recipes.REQUIRED);
    }

    private static Setting document(Path file) throws ConfigException {
        String yaml;
        try {
            yaml = TextFiles.read(file, YamlDocument.MAX_CHARS);
        } catch (IOException e) {
            throw new ConfigException("cannot read the configuration " + file + ": " + TextFiles.reason(e));
        }
        return new YamlDocument(file.toString()).parse(yaml);
    }

    private static JobConfig read(Setting root, Path directory, Variables variables, Recipes need)
            throws ConfigException {
        Section job = Section.of(root, ConfigLoader::topLevelKey);
        JobConfig usual = JobConfig.of();
        Limits limits = job.get("limits", TuningSections::limits, usual.limits());
        Topics topics = job.get("topics", TopicsSection::read, usual.topics());

        Map<String, Setting> named = need == Recipes.REQUIRED || (need == Recipes.OPTIONAL && job.has("recipes"))
                ? Section.of(job.require("recipes"), ConfigLoader::recipeName).entries()
                : Map.of();
        if (named.isEmpty() && need == Recipes.REQUIRED) {
            throw job.error("recipes", "name at least one recipe, as in \"detector: {preset: yolo}\"");
        }
        if (job.has("cameras")) {
            // Only checked: no camera's address belongs in a job's graph.
            CamerasSection.read(job.require("cameras"), limits, directory, Map.of(), camera -> false);
        }
        JobConfig config = new JobConfig(
                job.get("name", ConfigLoader::name, usual.name()),
                List.of(),
                Map.of(),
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
                job.get("segments", TuningSections::segments, usual.segments()),
                job.get("video", TuningSections::video, usual.video()));
        return withRecipes(config, named, directory);
    }

    /** The configuration with other recipes, as {@link RecipeYaml} writes them, which must keep to its limits. */
    @Internal
    public static JobConfig withRecipes(JobConfig config, String yaml) throws ConfigException {
        Setting recipes = new YamlDocument("recipes").parse(yaml);
        return withRecipes(config, Section.of(recipes, ConfigLoader::recipeName).entries(), Path.of(""));
    }

    private static JobConfig withRecipes(JobConfig rest, Map<String, Setting> named, Path directory)
            throws ConfigException {
        List<Recipe> recipes = new ArrayList<>();
        Map<String, String> recipeTopics = new HashMap<>();
        for (var entry : named.entrySet()) {
            Section recipe = Section.of(entry.getValue(), RecipeSection.KEYS);
            recipes.add(new RecipeSection(recipe).read(entry.getKey(), directory, rest.limits(), recipes));
            recipe.ifPresent(
                    "topic",
                    s -> TopicsSection.output(s, rest.topics()),
                    topic -> recipeTopics.put(entry.getKey(), topic));
        }
        JobConfig config = rest.withRecipes(recipes, recipeTopics);
        TopicsSection.requirePredictionsApart(config, named);
        return config;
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
