package io.tensorfeed.job.config;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;

/** Reads {@code kafka}. Anything typed there may be a secret, so messages give its line and never its text. */
final class KafkaSection {
    private static final List<String> KEYS = List.of("bootstrap", "properties", "consumer", "producer");
    private static final Pattern PROPERTY = Pattern.compile("[A-Za-z0-9_.-]{1,256}");

    private static final Section.Keys PROPERTY_NAMES = new Section.Keys() {
        @Override
        public String accept(String typed, Setting entry) throws ConfigException {
            if (!PROPERTY.matcher(typed).matches()) {
                throw entry.error("a property is written as in \"security.protocol: SSL\"");
            }
            return typed;
        }

        @Override
        public boolean secret() {
            return true;
        }
    };

    private KafkaSection() {}

    static KafkaSettings read(Setting kafka, Variables variables) throws ConfigException {
        Section section =
                Section.of(kafka, Section.unquoted(KEYS, ", and put the Kafka client's own settings under properties"));
        String bootstrap = null;
        if (section.has("bootstrap")) {
            bootstrap = value("bootstrap.servers", section.require("bootstrap"), variables)
                    .strip();
            if (bootstrap.isEmpty()) {
                throw section.error("bootstrap", "the value is empty; give HOST:PORT");
            }
        }
        Setting.Reader<Map<String, String>> properties = setting -> properties(setting, variables);
        return new KafkaSettings(
                bootstrap,
                section.get("properties", properties, Map.of()),
                section.get("consumer", properties, Map.of()),
                section.get("producer", properties, Map.of()));
    }

    private static Map<String, String> properties(Setting setting, Variables variables) throws ConfigException {
        Map<String, String> properties = new HashMap<>();
        for (var entry : Section.of(setting, PROPERTY_NAMES).entries().entrySet()) {
            properties.put(entry.getKey(), value(entry.getKey(), entry.getValue(), variables));
        }
        return properties;
    }

    /** Kafka takes a list as one value with commas. */
    private static String value(String property, Setting setting, Variables variables) throws ConfigException {
        return String.join(",", Setting.readAll(setting.items(), item -> variables.expand(property, item)));
    }
}
