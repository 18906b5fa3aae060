package io.tensorfeed.job.config;

import io.tensorfeed.schemas.Text;
import java.util.List;
import java.util.regex.Pattern;

/** Reads {@code topics}, and holds the rules for every topic's name. */
final class TopicsSection {
    private static final List<String> KEYS = List.of("frames", "tensors", "events", "predictions");
    private static final Pattern LEGAL = Pattern.compile("(?!\\.\\.?$)[A-Za-z0-9._-]{1,249}");

    private TopicsSection() {}

    static Topics read(Setting setting) throws ConfigException {
        Section section = Section.of(setting, KEYS);
        Topics topics = new Topics(
                section.get("frames", TopicsSection::inputs, Topics.DEFAULT.frames()),
                section.get("tensors", TopicsSection::name, Topics.DEFAULT.tensors()),
                section.get("events", TopicsSection::name, Topics.DEFAULT.events()),
                section.get("predictions", TopicsSection::name, Topics.DEFAULT.predictions()));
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
        // A job without models may use the default name for another of its topics.
        if (section.has("predictions")) {
            String name = topics.predictions();
            if (topics.frames().contains(name)) {
                throw section.error("predictions", loop(name));
            }
            if (name.equals(topics.tensors()) || name.equals(topics.events())) {
                throw section.error(
                        "predictions",
                        mixed(name, "predictions and " + (name.equals(topics.tensors()) ? "tensors" : "events")));
            }
        }
        return topics;
    }

    /** Reads a recipe's own topic. */
    static String output(Setting setting, Topics topics) throws ConfigException {
        String name = name(setting);
        if (topics.frames().contains(name)) {
            throw setting.error(loop(name));
        }
        if (topics.events().equals(name)) {
            throw setting.error(mixed(name, "tensors and events"));
        }
        return name;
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
