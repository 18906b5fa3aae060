package io.tensorfeed.job.config;

import io.tensorfeed.recipe.Recipe;
import io.tensorfeed.schemas.Text;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Pattern;

/** Reads {@code topics}, and holds the rules for every topic's name. */
final class TopicsSection {
    private static final List<String> KEYS = List.of("frames", "tensors", "events", "predictions", "status", "control");
    private static final Pattern LEGAL = Pattern.compile("(?!\\.\\.?$)[A-Za-z0-9._-]{1,249}");

    private TopicsSection() {}

    static Topics read(Setting setting) throws ConfigException {
        Section section = Section.of(setting, KEYS);
        Topics topics = new Topics(
                section.get("frames", TopicsSection::inputs, Topics.DEFAULT.frames()),
                section.get("tensors", TopicsSection::name, Topics.DEFAULT.tensors()),
                section.get("events", TopicsSection::name, Topics.DEFAULT.events()),
                section.get("predictions", TopicsSection::name, Topics.DEFAULT.predictions()),
                section.get("status", TopicsSection::name, Topics.DEFAULT.status()),
                section.has("control") ? section.get("control", TopicsSection::name, "") : null);
        if (topics.frames().contains(topics.events())) {
            throw section.error(section.has("events") ? "events" : "frames", loop(topics.events()));
        }
        if (topics.frames().contains(topics.tensors())) {
            throw section.error(section.has("tensors") ? "tensors" : "frames", loop(topics.tensors()));
        }
        if (topics.tensors().equals(topics.events())) {
            throw section.error(
                    section.has("events") ? "events" : "tensors", mixed(topics.events(), "tensors and events"));
        }
        String control = topics.control();
        if (control != null
                && (topics.frames().contains(control)
                        || List.of(topics.tensors(), topics.events(), topics.predictions(), topics.status())
                                .contains(control))) {
            throw section.error("control", mixed(control, "recipes and other records"));
        }
        List<String> others = new ArrayList<>(topics.frames());
        others.addAll(List.of(topics.tensors(), topics.events(), topics.predictions()));
        if (others.contains(topics.status())) {
            throw section.error("status", statusShared(topics));
        }
        return topics;
    }

    private static String statusShared(Topics topics) {
        return "the topic " + topics.status()
                + " would hold both statuses and other records; set topics.status to a topic of its own";
    }

    /** Reads a recipe's own topic. */
    static String output(Setting setting, Topics topics) throws ConfigException {
        String name = name(setting);
        if (topics.frames().contains(name)) {
            throw setting.error(loop(name));
        }
        if (name.equals(topics.control())) {
            throw setting.error(mixed(name, "recipes and other records"));
        }
        if (topics.status().equals(name)) {
            throw setting.error(statusShared(topics));
        }
        if (topics.events().equals(name)) {
            throw setting.error(mixed(name, "tensors and events"));
        }
        return name;
    }

    /** Refuses a topic that a model's predictions would share with records of another kind. */
    static void requirePredictionsApart(JobConfig config, Map<String, Setting> recipes) throws ConfigException {
        for (Recipe recipe : config.recipes()) {
            if (recipe.output().model() == null) {
                continue;
            }
            String name = config.topicOf(recipe.name());
            Setting place = Objects.requireNonNull(recipes.get(recipe.name()));
            if (config.topics().frames().contains(name)) {
                throw place.error(loop(name));
            }
            if (name.equals(config.topics().events())) {
                throw place.error(mixed(name, "predictions and events"));
            }
            if (config.recipes().stream()
                    .anyMatch(other -> other.output().model() == null
                            && config.topicOf(other.name()).equals(name))) {
                throw place.error(mixed(name, "predictions and tensors"));
            }
        }
    }

    private static List<String> inputs(Setting setting) throws ConfigException {
        List<String> names = Setting.readAll(setting.parts(), TopicsSection::name);
        if (names.isEmpty()) {
            throw setting.error("the list is empty; name at least one topic");
        }
        return names.stream().distinct().toList();
    }

    private static String name(Setting setting) throws ConfigException {
        String name = setting.text();
        if (!LEGAL.matcher(name).matches()) {
            throw setting.error(Text.quote(name) + " is not a legal topic name; Kafka takes up to 249 of the"
                    + " characters a-z, A-Z, 0-9, '.', '_' and '-', but not . or .. alone");
        }
        return name;
    }

    private static String loop(String topic) {
        return "the topic " + topic + " is both an input and an output, so the job would read what it writes";
    }

    private static String mixed(String topic, String kinds) {
        return "the topic " + topic + " would hold both " + kinds + "; give each a topic of its own";
    }
}
