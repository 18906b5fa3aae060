package io.tensorfeed.job.config;

import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.Iterator;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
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

    /** A line's indentation and key. Text pasted from a page has no-break spaces there, which YAML takes for letters. */
    private static final Pattern LINE_START = Pattern.compile("(?m)^[ \u00A0-]*+(?:[\\p{L}\\p{N}_.<-]++:[ \u00A0]*+)?");

    /** Quoted text, to be left alone, or tabs that only separate, which YAML allows and the parser does not. */
    private static final Pattern SEPARATING_TABS =
            Pattern.compile("(?m)(\"[^\"\\n]*+\"|'[^'\\n]*+')|(?<=[:,-])[ \\t]++|(?<![ \\t])[ \\t]++(?=#|$)");

    private final String file;
    private final Set<Node> anchored = Collections.newSetFromMap(new IdentityHashMap<>());
    private final Set<Node> aliased = Collections.newSetFromMap(new IdentityHashMap<>());
    private long expandedChars;

    /** {@code file} is the name that messages give. */
    YamlDocument(String file) {
        this.file = file;
    }

    Setting parse(String typed) throws ConfigException {
        if (typed.length() > MAX_CHARS) {
            throw new ConfigException(file + ": it is too large, at more than " + MAX_CHARS + " characters");
        }
        String yaml =
                LINE_START.matcher(typed).replaceAll(start -> start.group().replace('\u00A0', ' '));
        yaml = SEPARATING_TABS
                .matcher(yaml)
                .replaceAll(found -> Matcher.quoteReplacement(
                        found.group(1) != null ? found.group() : found.group().replace('\t', ' ')));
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
            return Setting.root(this, root);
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
        return node.getStartMark().map(YamlDocument::lineOf).orElse(1);
    }

    private static int lineOf(Mark mark) {
        return mark.getLine() + 1;
    }

    /** The composer recurses, so depth is checked on the events first. */
    private void checkNesting(Iterable<Event> events) throws ConfigException {
        int depth = 0;
        for (Event event : events) {
            if (event instanceof CollectionEndEvent) {
                depth--;
            } else if (event instanceof CollectionStartEvent && ++depth > MAX_DEPTH) {
                throw error(
                        event.getStartMark().map(YamlDocument::lineOf).orElse(1),
                        "this is nested more than " + MAX_DEPTH + " deep");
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

    /** The parser's own words quote the file, where a password may stand: they only choose among ours. */
    private ConfigException syntaxError(MarkedYamlEngineException e) {
        String said = Objects.toString(e.getContext(), "") + " " + e.getProblem();
        int found = e.getProblemMark().map(YamlDocument::lineOf).orElse(1);
        int began = e.getContextMark().map(YamlDocument::lineOf).orElse(found);
        String prefix = "this is not valid YAML: ";
        if (said.contains("undefined alias") || said.contains("scanning an alias")) {
            return error(found, prefix + "no anchor has this name; put quotes around a value that begins with *");
        } else if (said.contains("(TAB)")) {
            return error(found, prefix + "it has a tab; indent with spaces");
        } else if (said.contains("escape")) {
            return error(found, prefix + "a backslash in double quotes starts an escape; use single quotes");
        } else if (said.contains("quoted scalar")) {
            return error(began, prefix + "a quote is not closed");
        } else if (said.contains("simple key")) {
            return error(began, prefix + "a key needs a colon and a space after it");
        } else if (said.contains("parsing a flow")) {
            return error(began, prefix + "a [ or { is not closed, or a value inside it needs quotes or a comma");
        } else if (said.contains("mapping values are not allowed")) {
            return error(
                    found,
                    prefix + "check the indentation and the colon on the line above, and put quotes around a value"
                            + " that holds a colon");
        }
        return error(found, prefix + "check the indentation, and put quotes around a value that begins with a symbol");
    }
}
