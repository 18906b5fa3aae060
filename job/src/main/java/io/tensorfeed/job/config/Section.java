package io.tensorfeed.job.config;

import io.tensorfeed.schemas.Text;
import io.tensorfeed.settings.InvalidSettingException;
import io.tensorfeed.text.Words;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.snakeyaml.engine.v2.nodes.MappingNode;
import org.snakeyaml.engine.v2.nodes.Node;
import org.snakeyaml.engine.v2.nodes.NodeTuple;
import org.snakeyaml.engine.v2.nodes.ScalarNode;
import org.snakeyaml.engine.v2.nodes.SequenceNode;

/** A mapping in the file, with its merge keys applied and its keys checked. */
final class Section {
    /** The keys that a message may quote. Any other, such as {@code password=...}, may be a mistyped secret. */
    private static final Pattern PLAIN_KEY = Pattern.compile("[\\p{L}\\p{N}_.-][\\p{L}\\p{N}_. -]{0,127}");

    private final Setting whole;
    private final Map<String, Setting> entries = new LinkedHashMap<>();

    private Section(Setting whole) {
        this.whole = whole;
    }

    /** A section that has only these keys. An empty value is an empty section. */
    static Section of(Setting whole, List<String> keys) throws ConfigException {
        return of(whole, (typed, entry) -> known(typed, entry, keys));
    }

    static Section of(Setting whole, Keys keys) throws ConfigException {
        Section section = new Section(whole);
        if (!Setting.isEmpty(whole.node())) {
            section.collect(whole.node(), keys, 0);
        }
        return section;
    }

    /** The spelling that {@code keys} has for a typed key. */
    static String known(String typed, Setting entry, List<String> keys) throws ConfigException {
        Optional<String> key = Words.key(typed, keys);
        if (key.isPresent()) {
            return key.get();
        }
        if (!isPlain(typed)) {
            throw entry.error(
                    "unknown key; a key needs a colon and a space after it, and is one of " + String.join(", ", keys));
        }
        throw entry.error("unknown key " + Text.quote(typed) + "; " + Words.advice(typed, keys));
    }

    /** As {@link #known}, but never quotes a key that is far from all of them, since it may be a misplaced secret. */
    static Keys unquoted(List<String> keys, String advice) {
        return (typed, entry) -> {
            if (Words.nearest(typed, keys).isEmpty()) {
                throw entry.error("unknown key; use one of " + String.join(", ", keys) + advice);
            }
            return known(typed, entry, keys);
        };
    }

    private static boolean isPlain(String key) {
        return PLAIN_KEY.matcher(key).matches();
    }

    /** In the file's order, with merged entries where their merge key stands. */
    Map<String, Setting> entries() {
        return entries;
    }

    @Nullable
    Setting find(String key) {
        return entries.get(key);
    }

    boolean has(String key) {
        return entries.containsKey(key);
    }

    Setting require(String key) throws ConfigException {
        Setting setting = find(key);
        if (setting == null) {
            throw whole.error(key + " is missing");
        }
        return setting;
    }

    <T> T get(String key, Setting.Reader<T> reader, T absent) throws ConfigException {
        return has(key) ? reader.read(require(key)) : absent;
    }

    <T> void ifPresent(String key, Setting.Reader<T> reader, Consumer<T> use) throws ConfigException {
        if (has(key)) {
            use.accept(reader.read(require(key)));
        }
    }

    /** Points at the key's line, or at the section where the key is not written. */
    ConfigException error(String key, String problem) {
        return entries.getOrDefault(key, whole).error(problem);
    }

    ConfigException error(InvalidSettingException invalid) {
        return error(invalid.key(), String.valueOf(invalid.getMessage()));
    }

    private void collect(Node node, Keys keys, int merges) throws ConfigException {
        if (!(node instanceof MappingNode mapping)) {
            throw whole.error("expected keys with values, as in \"key: value\", but found "
                    + (node instanceof SequenceNode ? "a list" : "one value"));
        }
        Map<String, Integer> lines = new HashMap<>();
        for (NodeTuple tuple : mapping.getValue()) {
            Node value = tuple.getValueNode();
            Setting unnamed = whole.child("", tuple.getKeyNode(), value, merges);
            if (!(tuple.getKeyNode() instanceof ScalarNode keyNode)) {
                throw unnamed.error("a key must be a word, not a list or a mapping");
            }
            String typed = unnamed.stripped(keyNode.getValue());
            if (keyNode.isPlain() && typed.equals("<<")) {
                merge(unnamed, keys);
                continue;
            }
            String key = keys.accept(typed, unnamed);
            Setting entry =
                    keys.secret() ? unnamed : whole.child(isPlain(key) ? key : Text.quote(key), keyNode, value, merges);
            Integer first = lines.putIfAbsent(key, entry.line());
            if (first != null) {
                throw entry.error("duplicate key; it is also on line " + first);
            }
            entries.put(key, entry);
        }
    }

    /** A mapping's own keys win wherever they stand, and of several merged mappings the first does. */
    private void merge(Setting sources, Keys keys) throws ConfigException {
        for (Setting source : sources.items()) {
            if (!source.isMapping()) {
                throw sources.error("<< takes an alias of a mapping, as in <<: *defaults, or a list of them");
            }
            Section merged = new Section(whole);
            merged.collect(source.node(), keys, sources.merges() + 1);
            merged.entries.forEach(entries::putIfAbsent);
        }
    }

    /** Decides which keys a section takes. */
    @FunctionalInterface
    interface Keys {
        /** Returns the key's proper spelling, or refuses it. */
        String accept(String typed, Setting entry) throws ConfigException;

        /** Whether messages must leave the keys out: an unquoted comma turns the rest of a password into a key. */
        default boolean secret() {
            return false;
        }
    }
}
