package io.tensorfeed.cli.framelist;

import com.fasterxml.jackson.annotation.JsonSetter;
import com.fasterxml.jackson.annotation.Nulls;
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
import io.tensorfeed.layout.RejectedFrameException;
import io.tensorfeed.schemas.FindingCode;
import io.tensorfeed.schemas.Text;
import io.tensorfeed.text.BadValueException;
import io.tensorfeed.text.Scalars;
import io.tensorfeed.text.Words;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashSet;
import java.util.Locale;
import java.util.Set;
import java.util.stream.Collectors;

/** Binds a line of JSON to a {@link FrameLine}, and words each fault for the person who wrote the line. */
final class FrameLineParser {
    private static final ObjectMapper JSON = JsonMapper.builder()
            .defaultSetterInfo(JsonSetter.Value.forContentNulls(Nulls.FAIL))
            .enable(MapperFeature.ACCEPT_CASE_INSENSITIVE_PROPERTIES)
            .enable(DeserializationFeature.FAIL_ON_TRAILING_TOKENS, DeserializationFeature.ACCEPT_SINGLE_VALUE_AS_ARRAY)
            .addModule(new SimpleModule()
                    .addDeserializer(Integer.class, scalar(Scalars::integer))
                    .addDeserializer(Long.class, scalar(Scalars::longInteger))
                    .addDeserializer(Boolean.class, scalar(Scalars::flag)))
            .build();

    private static final String ONE_OBJECT = "a frame must be one JSON object, whole on a line of its own";

    /** Several times what the most regions take. Each value that is bound costs far more heap than its text. */
    private static final int MAX_VALUES = 400_000;

    private FrameLineParser() {}

    static FrameLine parse(String line) throws BadValueException, RejectedFrameException {
        try {
            scan(line);
            return FrameLine.required("the JSON object", JSON.readValue(line, FrameLine.class));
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

    /**
     * Refuses too many values, before any is kept, and repeated fields. Jackson's own check would miss {@code width} beside {@code Width}. Only attributes' names differ by case.
     */
    private static void scan(String line) throws IOException, BadValueException, RejectedFrameException {
        Deque<Set<String>> openObjects = new ArrayDeque<>();
        int values = 0;
        try (JsonParser json = JSON.createParser(line)) {
            for (JsonToken token = json.nextToken(); token != null; token = json.nextToken()) {
                if ((token.isScalarValue() || token.isStructStart()) && ++values > MAX_VALUES) {
                    throw new RejectedFrameException(
                            FindingCode.TOO_LARGE,
                            "it has more than " + MAX_VALUES + " values; give fewer regions, planes or attributes");
                }
                if (token == JsonToken.START_OBJECT) {
                    openObjects.push(new HashSet<>());
                } else if (token == JsonToken.END_OBJECT) {
                    openObjects.pop();
                } else if (token == JsonToken.FIELD_NAME) {
                    String name = json.currentName();
                    boolean isAttribute = "attributes"
                            .equalsIgnoreCase(
                                    json.getParsingContext().getParent().getCurrentName());
                    if (!openObjects.element().add(isAttribute ? name : name.toLowerCase(Locale.ROOT))) {
                        throw new BadValueException("the field " + Text.quote(name) + " is given twice");
                    }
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
    private static <T> JsonDeserializer<T> scalar(Scalars.Parser<T> parser) {
        return new JsonDeserializer<>() {
            @Override
            public T deserialize(JsonParser json, DeserializationContext context) throws IOException {
                try {
                    return parser.parse(context.readValue(json, String.class));
                } catch (BadValueException e) {
                    throw JsonMappingException.from(json, e.getMessage(), e);
                }
            }
        };
    }
}
