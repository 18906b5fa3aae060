package io.tensorfeed.job.config;

import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.Iterator;
import java.util.Optional;
import java.util.Set;
import org.snakeyaml.engine.v2.api.LoadSettings;
import org.snakeyaml.engine.v2.api.lowlevel.Compose;
import org.snakeyaml.engine.v2.api.lowlevel.Parse;
import org.snakeyaml.engine.v2.events.CollectionEndEvent;
import org.snakeyaml.engine.v2.events.CollectionStartEvent;
import org.snakeyaml.engine.v2.events.Event;
import org.snakeyaml.engine.v2.exceptions.Mark;
import org.snakeyaml.engine.v2.exceptions.MarkedYamlEngineException;
import org.snakeyaml.engine.v2.exceptions.ReaderException;
import org.snakeyaml.engine.v2.exceptions.YamlEngineException;
import org.snakeyaml.engine.v2.nodes.MappingNode;
import org.snakeyaml.engine.v2.nodes.Node;
import org.snakeyaml.engine.v2.nodes.NodeTuple;
import org.snakeyaml.engine.v2.nodes.ScalarNode;
import org.snakeyaml.engine.v2.nodes.SequenceNode;
import org.snakeyaml.engine.v2.nodes.Tag;
import org.snakeyaml.engine.v2.schema.FailsafeSchema;

/** Parses YAML into nodes that are safe to walk: bounded in depth and in size, with every alias followed. */
final class YamlDocument {
    static final int MAX_CHARS = 1 << 20;

    private static final int MAX_DEPTH = 32;
    private static final int MAX_EXPANDED_CHARS = 4 * MAX_CHARS;

    private final String file;
    private final Set<Node> anchored = Collections.newSetFromMap(new IdentityHashMap<>());
    private final Set<Node> aliased = Collections.newSetFromMap(new IdentityHashMap<>());
    private long expandedChars;

    /** {@code file} is the name that messages give. */
    YamlDocument(String file) {
        this.file = file;
    }

    Setting parse(String yaml) throws ConfigException {
        // The failsafe schema leaves every scalar as it was typed, so a password of 007 or a camera named no survives.
        LoadSettings settings = LoadSettings.builder()
                .setSchema(new FailsafeSchema())
                .setMaxAliasesForCollections(Integer.MAX_VALUE)
                .setBufferSize(yaml.length() + 1)
                .build();
        try {
            checkNesting(new Parse(settings).parseString(yaml));
            Node root = onlyDocument(
                    new Compose(settings).composeAllFromString(yaml).iterator());
            measure(root, 0);
            return new Setting(this, "", root, lineOf(root), 0);
        } catch (MarkedYamlEngineException e) {
            throw syntaxError(e);
        } catch (ReaderException e) {
            long line = 1
                    + yaml.codePoints()
                            .limit(e.getPosition())
                            .filter(c -> c == '\n')
                            .count();
            throw error((int) line, "this is not YAML: it holds a control character");
        } catch (YamlEngineException | IllegalArgumentException e) {
            throw new ConfigException(file + ": this is not valid YAML");
        }
    }

    /** Whether an alias elsewhere in the file refers to this node. */
    boolean isAliased(Node node) {
        return aliased.contains(node);
    }

    ConfigException error(int line, String problem) {
        return new ConfigException(file + ":" + line + ": " + problem);
    }

    static int lineOf(Node node) {
        return lineOf(node.getStartMark());
    }

    private static int lineOf(Optional<Mark> mark) {
        return mark.map(Mark::getLine).orElse(0) + 1;
    }

    /** The composer recurses, so depth is checked on the events first. */
    private void checkNesting(Iterable<Event> events) throws ConfigException {
        int depth = 0;
        for (Event event : events) {
            if (event instanceof CollectionEndEvent) {
                depth--;
            } else if (event instanceof CollectionStartEvent && ++depth > MAX_DEPTH) {
                throw error(lineOf(event.getStartMark()), "this is nested more than " + MAX_DEPTH + " deep");
            }
        }
    }

    private Node onlyDocument(Iterator<Node> documents) throws ConfigException {
        Node root = null;
        while (documents.hasNext()) {
            Node document = documents.next();
            if (Setting.isEmpty(document)) {
                continue;
            }
            if (root != null) {
                throw error(lineOf(document), "a second YAML document starts here; remove the --- above it");
            }
            root = document;
        }
        if (root == null) {
            throw error(1, "the file is empty; it needs at least recipes");
        }
        return root;
    }

    /** Follows every alias, to bound the expanded size and to note which anchors are used. */
    private void measure(Node node, int depth) throws ConfigException {
        expandedChars +=
                1 + (node instanceof ScalarNode scalar ? scalar.getValue().length() : 0);
        if (expandedChars > MAX_EXPANDED_CHARS) {
            throw error(lineOf(node), "aliases expand the file to more than " + MAX_EXPANDED_CHARS + " characters");
        }
        if (depth > MAX_DEPTH) {
            throw error(lineOf(node), "an alias refers to itself, or aliases nest more than " + MAX_DEPTH + " deep");
        }
        if (!node.getTag().getValue().startsWith(Tag.PREFIX)) {
            throw error(lineOf(node), "tags are not supported; put quotes around a value that begins with !");
        }
        if (node.getAnchor().isPresent() && !anchored.add(node)) {
            aliased.add(node);
        }
        if (node instanceof SequenceNode list) {
            for (Node item : list.getValue()) {
                measure(item, depth + 1);
            }
        } else if (node instanceof MappingNode mapping) {
            for (NodeTuple entry : mapping.getValue()) {
                measure(entry.getKeyNode(), depth + 1);
                measure(entry.getValueNode(), depth + 1);
            }
        }
    }

    /** The parser's own message is left out, since it quotes the file, where a password may stand. */
    private ConfigException syntaxError(MarkedYamlEngineException e) {
        int found = lineOf(e.getProblemMark());
        int began = lineOf(e.getContextMark().or(e::getProblemMark));
        return error(
                found,
                "this is not valid YAML" + (began == found ? "" : ", in the part that begins on line " + began)
                        + "; indent and separate with ordinary spaces, not tabs, close each quote and bracket, and put"
                        + " single quotes around a value that begins with * or holds a colon or a backslash");
    }
}
