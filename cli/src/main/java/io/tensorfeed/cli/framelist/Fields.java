package io.tensorfeed.cli.framelist;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonLocation;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.io.JsonEOFException;
import io.tensorfeed.job.config.text.BadValueException;
import io.tensorfeed.job.config.text.Scalars;
import io.tensorfeed.job.config.text.Words;
import io.tensorfeed.schemas.Text;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A JSON object whose fields have been checked against the known ones. Scalars are kept as they were typed, so that a
 * quoted number works and a long one loses no digits. A null is the same as an absent field.
 */
final class Fields {
    private static final JsonFactory JSON = JsonFactory.builder()
            .disable(JsonFactory.Feature.CANONICALIZE_FIELD_NAMES)
            .streamReadConstraints(StreamReadConstraints.builder()
                    .maxNestingDepth(16)
                    .maxNameLength(FrameList.MAX_LINE_CHARS)
                    .build())
            .build();

    private final String prefix;
    private final Map<String, Value> values = new HashMap<>();

    private Fields(String path, Value value, List<String> known) throws BadValueException {
        this.prefix = path.isEmpty() ? "" : path + ".";
        if (!(value instanceof Members object)) {
            throw new BadValueException(path + " must be an object with the fields " + String.join(", ", known));
        }
        for (var member : object.members().entrySet()) {
            String typed = member.getKey();
            Optional<String> name = Words.key(typed, known);
            if (name.isEmpty()) {
                String advice = prefix.isEmpty() && typed.equals("data")
                        ? "put the bytes in a file, and name it in file"
                        : Words.advice(typed, known);
                throw new BadValueException("unknown field " + Text.quote(prefix + typed) + "; " + advice);
            }
            if (values.put(name.get(), member.getValue()) != null) {
                throw twice(prefix + name.get());
            }
        }
        values.values().removeIf(Null.class::isInstance);
    }

    /** Parses a line that holds one object and nothing else. */
    static Fields parse(String line, List<String> known) throws BadValueException {
        try (JsonParser json = JSON.createParser(line)) {
            if (json.nextToken() != JsonToken.START_OBJECT) {
                throw new BadValueException("each line must be one JSON object, from { to }");
            }
            Value object = read(json);
            if (json.nextToken() != null) {
                throw new BadValueException("more follows the object; put each frame on a line of its own");
            }
            return new Fields("", object, known);
        } catch (JsonEOFException e) {
            throw new BadValueException("the JSON ends too soon; a frame must be whole on one line");
        } catch (IOException e) {
            JsonLocation place = e instanceof JsonProcessingException syntax ? syntax.getLocation() : null;
            String where = "";
            if (place != null && place.getCharOffset() >= 0) {
                int at = (int) Math.min(line.length(), place.getCharOffset());
                where = " at column " + (at + 1) + ", near "
                        + Text.quote(line.substring(Math.max(0, at - 16), Math.min(line.length(), at + 16)));
            }
            throw new BadValueException("not valid JSON" + where + "; a frame must be one object, whole on one line");
        }
    }

    boolean has(String name) {
        return values.containsKey(name);
    }

    String text(String name) throws BadValueException {
        Value value = values.get(name);
        if (value == null) {
            throw new BadValueException(prefix + name + " is missing");
        }
        return scalar(prefix + name, value);
    }

    @Nullable
    String optionalText(String name) throws BadValueException {
        return has(name) ? text(name) : null;
    }

    <T> T get(String name, Scalars.Parser<T> parser) throws BadValueException {
        String text = text(name);
        try {
            return parser.parse(text);
        } catch (BadValueException e) {
            throw new BadValueException(prefix + name + ": " + e.getMessage());
        }
    }

    <T> T get(String name, Scalars.Parser<T> parser, T absent) throws BadValueException {
        return has(name) ? get(name, parser) : absent;
    }

    @Nullable
    Long optionalLong(String name) throws BadValueException {
        return has(name) ? get(name, Scalars::longInteger) : null;
    }

    @Nullable
    Fields optionalObject(String name, List<String> known) throws BadValueException {
        Value value = values.get(name);
        return value == null ? null : new Fields(prefix + name, value, known);
    }

    /** The objects of an array; one object alone counts as an array of one. */
    List<Fields> objects(String name, List<String> known) throws BadValueException {
        Value value = values.getOrDefault(name, new Items(List.of()));
        List<Fields> objects = new ArrayList<>();
        for (Value item : value instanceof Items array ? array.items() : List.of(value)) {
            objects.add(new Fields(prefix + name + "[" + objects.size() + "]", item, known));
        }
        return objects;
    }

    Map<String, String> strings(String name) throws BadValueException {
        if (!(values.getOrDefault(name, new Members(Map.of())) instanceof Members object)) {
            throw new BadValueException(prefix + name + " must be an object whose values are strings");
        }
        Map<String, String> strings = new LinkedHashMap<>();
        for (var member : object.members().entrySet()) {
            strings.put(member.getKey(), scalar(prefix + name + "." + Text.quote(member.getKey()), member.getValue()));
        }
        return strings;
    }

    private static String scalar(String path, Value value) throws BadValueException {
        if (value instanceof Scalar scalar) {
            return scalar.text();
        }
        String found = value instanceof Items ? "an array" : value instanceof Members ? "an object" : "null";
        throw new BadValueException(path + " must be one plain value, not " + found);
    }

    /** Jackson's own tree would take longer to load than a short list takes to convert. */
    private static Value read(JsonParser json) throws IOException, BadValueException {
        if (json.isExpectedStartObjectToken()) {
            Map<String, Value> members = new LinkedHashMap<>();
            for (String name = json.nextFieldName(); name != null; name = json.nextFieldName()) {
                json.nextToken();
                if (members.put(name, read(json)) != null) {
                    throw twice(name);
                }
            }
            return new Members(members);
        }
        if (json.isExpectedStartArrayToken()) {
            List<Value> items = new ArrayList<>();
            while (json.nextToken() != JsonToken.END_ARRAY) {
                items.add(read(json));
            }
            return new Items(items);
        }
        return json.hasToken(JsonToken.VALUE_NULL) ? new Null() : new Scalar(json.getText());
    }

    private static BadValueException twice(String name) {
        return new BadValueException("the field " + Text.quote(name) + " is given twice");
    }

    private sealed interface Value {}

    private record Null() implements Value {}

    private record Scalar(String text) implements Value {}

    private record Items(List<Value> items) implements Value {}

    private record Members(Map<String, Value> members) implements Value {}
}
