package io.tensorfeed.job.config;

import io.tensorfeed.schemas.Text;
import io.tensorfeed.settings.Spelling;
import io.tensorfeed.text.BadValueException;
import io.tensorfeed.text.Scalars;
import io.tensorfeed.text.Words;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.snakeyaml.engine.v2.nodes.MappingNode;
import org.snakeyaml.engine.v2.nodes.Node;
import org.snakeyaml.engine.v2.nodes.ScalarNode;
import org.snakeyaml.engine.v2.nodes.SequenceNode;

/**
 * A value in the file, with its place. Only the methods that interpret text quote it in their messages, so a secret
 * is safe with {@link #verbatim}, {@link #text} and {@link #items}.
 *
 * @param merges how many merge keys lie between this entry and the mapping that it was read from
 */
record Setting(YamlDocument document, String path, Node node, int line, int merges) {
    private static final Set<String> NULLS = Set.of("", "~", "null", "Null", "NULL");

    /** An entry of this mapping. With an empty {@code label}, messages name only the mapping. */
    Setting child(String label, Node key, Node value, int merges) {
        String joined = path.isEmpty() || label.isEmpty() ? path + label : path + "." + label;
        return new Setting(document, joined, value, YamlDocument.lineOf(key), merges);
    }

    ConfigException error(String problem) {
        return document.error(line, path.isEmpty() ? problem : path + ": " + problem);
    }

    static boolean isEmpty(Node node) {
        return node instanceof ScalarNode scalar && scalar.isPlain() && NULLS.contains(scalar.getValue());
    }

    boolean isAliased() {
        return document.isAliased(node);
    }

    boolean isList() {
        return node instanceof SequenceNode;
    }

    boolean isMapping() {
        return node instanceof MappingNode;
    }

    /** Whether this is empty or says {@code none}. */
    boolean isNone() {
        return isEmpty(node)
                || (node instanceof ScalarNode scalar
                        && scalar.getValue().strip().equalsIgnoreCase("none"));
    }

    String verbatim() throws ConfigException {
        if (!(node instanceof ScalarNode scalar)) {
            throw error("expected one value, but found " + (isList() ? "a list" : "keys"));
        }
        if (isEmpty(node)) {
            throw error("the value is missing; put quotes around one that is empty or begins with # or &");
        }
        return scalar.getValue();
    }

    /** Refuses a no-break space at either end, which YAML takes for a letter and nobody can see. */
    String stripped(String typed) throws ConfigException {
        String text = typed.strip();
        if (text.startsWith("\u00A0") || text.endsWith("\u00A0")) {
            throw error("there is a no-break space here, as in text pasted from a page; use ordinary spaces");
        }
        return text;
    }

    String text() throws ConfigException {
        String text = stripped(verbatim());
        if (text.isEmpty()) {
            throw error("the value is empty");
        }
        return text;
    }

    /** A list's items, or else this value alone. */
    List<Setting> items() {
        if (!(node instanceof SequenceNode list)) {
            return List.of(this);
        }
        return list.getValue().stream()
                .map(item -> new Setting(document, path, item, YamlDocument.lineOf(item), merges))
                .toList();
    }

    /** As {@link #items}, but one value is split at its commas, as in {@code a, b} or Python's {@code (1, 2)}. */
    List<Setting> parts() throws ConfigException {
        if (!(node instanceof ScalarNode scalar)) {
            return items();
        }
        String text = text();
        boolean tuple = text.startsWith("(") && text.endsWith(")");
        return Arrays.stream((tuple ? text.substring(1, text.length() - 1) : text).split(",", -1))
                .map(part -> new ScalarNode(scalar.getTag(), part, scalar.getScalarStyle()))
                .map(part -> new Setting(document, path, part, line, merges))
                .toList();
    }

    int integer() throws ConfigException {
        return parse(Scalars::integer);
    }

    double number() throws ConfigException {
        return parse(Scalars::number);
    }

    boolean flag() throws ConfigException {
        return parse(Scalars::flag);
    }

    int size() throws ConfigException {
        return parse(Scalars::size);
    }

    long largeSize() throws ConfigException {
        return parse(Scalars::largeSize);
    }

    Duration duration() throws ConfigException {
        return parse(Scalars::duration);
    }

    /** A time from {@code leastMillis} to 24 hours. */
    Duration duration(long leastMillis) throws ConfigException {
        Duration time = duration();
        if (time.toMillis() < leastMillis || time.compareTo(Duration.ofHours(24)) > 0) {
            throw error("must be from " + leastMillis + "ms to 24h, not " + Text.quote(text()));
        }
        return time;
    }

    int[] integers() throws ConfigException {
        return readAll(parts(), Setting::integer).stream()
                .mapToInt(Integer::intValue)
                .toArray();
    }

    double[] numbers() throws ConfigException {
        return readAll(parts(), Setting::number).stream()
                .mapToDouble(Double::doubleValue)
                .toArray();
    }

    <E extends Enum<E>> E choice(Class<E> type) throws ConfigException {
        return choice(type, Map.of());
    }

    /** {@code synonyms} has its keys as {@link Words#fold} gives them. */
    <E extends Enum<E>> E choice(Class<E> type, Map<String, E> synonyms) throws ConfigException {
        String typed = text();
        String folded = Words.fold(typed);
        List<String> valid = new ArrayList<>();
        for (E constant : type.getEnumConstants()) {
            if (Words.fold(constant.name()).equals(folded)) {
                return constant;
            }
            valid.add(Spelling.of(constant));
        }
        E meant = synonyms.get(folded);
        if (meant == null) {
            throw error("unknown value " + Text.quote(typed) + "; " + Words.advice(typed, valid));
        }
        return meant;
    }

    static <T> List<T> readAll(List<Setting> settings, Reader<T> reader) throws ConfigException {
        List<T> values = new ArrayList<>();
        for (Setting setting : settings) {
            values.add(reader.read(setting));
        }
        return values;
    }

    private <T> T parse(Scalars.Parser<T> parser) throws ConfigException {
        try {
            return parser.parse(text());
        } catch (BadValueException e) {
            throw error(String.valueOf(e.getMessage()));
        }
    }

    /** Makes a value of a setting. */
    @FunctionalInterface
    interface Reader<T> {
        T read(Setting setting) throws ConfigException;
    }
}
