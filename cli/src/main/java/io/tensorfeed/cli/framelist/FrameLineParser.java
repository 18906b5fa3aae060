package io.tensorfeed.cli.framelist;

import com.fasterxml.jackson.annotation.JsonAutoDetect.Visibility;
import com.fasterxml.jackson.annotation.JsonSetter;
import com.fasterxml.jackson.annotation.Nulls;
import com.fasterxml.jackson.annotation.PropertyAccessor;
import com.fasterxml.jackson.core.JacksonException;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.databind.DeserializationContext;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonDeserializer;
import com.fasterxml.jackson.databind.JsonMappingException;
import com.fasterxml.jackson.databind.MapperFeature;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.exc.UnrecognizedPropertyException;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.databind.module.SimpleModule;
import io.tensorfeed.schemas.Text;
import io.tensorfeed.text.BadValueException;
import io.tensorfeed.text.Scalars;
import io.tensorfeed.text.Words;
import java.io.IOException;
import java.util.HashSet;
import java.util.Locale;
import java.util.Set;
import java.util.stream.Collectors;

/** Binds a line of JSON to a {@link FrameLine}, and words each fault for the person who wrote the line. */
final class FrameLineParser {
    private static final ObjectMapper JSON = JsonMapper.builder()
            .visibility(PropertyAccessor.FIELD, Visibility.ANY)
            .defaultSetterInfo(JsonSetter.Value.construct(Nulls.SKIP, Nulls.FAIL))
            .enable(MapperFeature.ACCEPT_CASE_INSENSITIVE_PROPERTIES)
            .enable(DeserializationFeature.FAIL_ON_TRAILING_TOKENS, DeserializationFeature.ACCEPT_SINGLE_VALUE_AS_ARRAY)
            .addModule(scalars(Scalars::integer, Integer.class, int.class))
            .addModule(scalars(Scalars::longInteger, Long.class, long.class))
            .addModule(scalars(Scalars::flag, Boolean.class, boolean.class))
            .build();

    private static final String ONE_OBJECT = "a frame must be one JSON object, whole on a line of its own";

    private FrameLineParser() {}

    static FrameLine parse(String line) throws BadValueException {
        try {
            FrameLine bound = JSON.readValue(line, FrameLine.class);
            refuseRepeatedFields(line);
            return FrameLine.required("the JSON object", bound);
        } catch (UnrecognizedPropertyException e) {
            var known = e.getKnownPropertyIds().stream()
                    .map(String::valueOf)
                    .sorted()
                    .toList();
            throw new BadValueException("unknown field " + path(e) + "; "
                    + (e.getPropertyName().equals("data")
                            ? "put the bytes in a file, and name it in file"
                            : Words.advice(e.getPropertyName(), known)));
        } catch (JsonMappingException e) {
            if (e.getCause() instanceof BadValueException bad) {
                throw new BadValueException(path(e) + ": " + bad.getMessage());
            }
            throw new BadValueException(
                    e.getPath().isEmpty()
                            ? ONE_OBJECT
                            : path(e) + " has the wrong kind of value, or is not valid JSON");
        } catch (IOException e) {
            int column = e instanceof JacksonException syntax && syntax.getLocation() != null
                    ? syntax.getLocation().getColumnNr()
                    : 1;
            throw new BadValueException("not valid JSON at column " + column + "; " + ONE_OBJECT);
        }
    }

    /** Jackson's own check would miss {@code width} beside {@code Width}. Only attributes' names differ by case. */
    private static void refuseRepeatedFields(String line) throws IOException, BadValueException {
        Set<String> seen = new HashSet<>();
        try (JsonParser json = JSON.createParser(line)) {
            while (json.nextToken() != null) {
                String path = json.getParsingContext().pathAsPointer().toString();
                String folded = path.toLowerCase(Locale.ROOT);
                if (json.hasToken(JsonToken.FIELD_NAME)
                        && !seen.add(folded.startsWith("/attributes/") ? path : folded)) {
                    throw new BadValueException("the field " + Text.quote(json.currentName()) + " is given twice");
                }
            }
        }
    }

    private static String path(JsonMappingException e) {
        return Text.quote(e.getPath().stream()
                .map(step -> step.getFieldName() == null ? "[" + step.getIndex() + "]" : "." + step.getFieldName())
                .collect(Collectors.joining())
                .replaceFirst("^\\.", ""));
    }

    /** Reads a type as the configuration does: quoted or not, and never rounded or cut to fit. */
    private static <T> SimpleModule scalars(Scalars.Parser<T> parser, Class<T> boxed, Class<T> primitive) {
        JsonDeserializer<T> reader = new JsonDeserializer<>() {
            @Override
            public T deserialize(JsonParser json, DeserializationContext context) throws IOException {
                try {
                    return parser.parse(context.readValue(json, String.class));
                } catch (BadValueException e) {
                    throw JsonMappingException.from(json, e.getMessage(), e);
                }
            }
        };
        return new SimpleModule().addDeserializer(boxed, reader).addDeserializer(primitive, reader);
    }
}
