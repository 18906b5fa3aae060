package io.tensorfeed.job.config;

import com.fasterxml.jackson.core.JsonLocation;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.StreamReadFeature;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.json.JsonMapper;
import io.tensorfeed.schemas.Text;
import io.tensorfeed.text.BadValueException;
import io.tensorfeed.text.Scalars;
import io.tensorfeed.text.TextFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Set;

/** The settings of a Hugging Face image processor. As in transformers, a null is the same as an absent key. */
final class ProcessorFile {
    private static final ObjectMapper JSON = JsonMapper.builder()
            .enable(StreamReadFeature.STRICT_DUPLICATE_DETECTION)
            .enable(DeserializationFeature.FAIL_ON_TRAILING_TOKENS)
            .build();

    private static final String NESTED = "image_processor";

    private final Setting origin;
    private final Path file;
    private final JsonNode keys;

    private ProcessorFile(Setting origin, Path file, JsonNode keys) {
        this.origin = origin;
        this.file = file;
        this.keys = keys;
    }

    /**
     * Opens the file that {@code origin} names, or the one in the model's folder that it names. As in transformers, a
     * folder's {@code processor_config.json} wins if it has the settings: the other file may be left from an older save.
     */
    static ProcessorFile open(Setting origin, Path directory) throws ConfigException {
        String name = Text.quote(origin.text());
        Path path;
        try {
            path = TextFiles.resolve(directory, origin.text());
        } catch (IOException e) {
            throw unreadable(origin, name, e);
        }
        if (Files.isDirectory(path)) {
            Path newer = path.resolve("processor_config.json");
            if (Files.exists(newer)) {
                JsonNode nested =
                        read(origin, newer, "processor_config.json in " + name).path(NESTED);
                if (nested.isObject()) {
                    return new ProcessorFile(origin, newer, nested);
                }
            }
            path = path.resolve("preprocessor_config.json");
            name = "preprocessor_config.json in " + name;
        }
        JsonNode root = read(origin, path, name);
        return new ProcessorFile(origin, path, root.path(NESTED).isObject() ? root.path(NESTED) : root);
    }

    private static JsonNode read(Setting origin, Path file, String name) throws ConfigException {
        JsonNode root;
        try {
            root = JSON.readTree(TextFiles.read(file, YamlDocument.MAX_CHARS));
        } catch (JsonProcessingException e) {
            JsonLocation place = e.getLocation();
            throw origin.error(name + " is not valid JSON, or has a key twice"
                    + (place == null ? "" : ", at its line " + place.getLineNr()));
        } catch (IOException e) {
            throw unreadable(origin, name, e);
        }
        if (!root.isObject()) {
            throw origin.error(name + " does not hold a JSON object");
        }
        return root;
    }

    private static ConfigException unreadable(Setting origin, String name, IOException failure) {
        return origin.error("cannot read " + name + ": " + TextFiles.reason(failure)
                + "; give the path of a model's folder or its preprocessor_config.json, relative to this file");
    }

    /** The name of the processor's class; empty where the file gives none. */
    String processorType() {
        return get(has("image_processor_type") ? "image_processor_type" : "feature_extractor_type")
                .asText("")
                .strip();
    }

    /** The {@code model_type} in the {@code config.json} beside this file; empty where there is none to read. */
    String modelType() {
        try {
            return JSON.readTree(TextFiles.read(file.resolveSibling("config.json"), YamlDocument.MAX_CHARS))
                    .path("model_type")
                    .asText("");
        } catch (IOException e) {
            return "";
        }
    }

    ConfigException refuse(String problem) {
        return origin.error(problem);
    }

    Set<Map.Entry<String, JsonNode>> entries() {
        return keys.properties();
    }

    boolean has(String key) {
        return keys.hasNonNull(key);
    }

    JsonNode get(String key) {
        return keys.path(key);
    }

    /** Only JSON's own true and false: Python takes the string "false" for true. */
    boolean flag(String key, boolean absent) throws ConfigException {
        if (has(key) && !get(key).isBoolean()) {
            throw refuse(key + " must be true or false, without quotes");
        }
        return has(key) ? get(key).booleanValue() : absent;
    }

    int integer(String key, JsonNode value) throws ConfigException {
        return parse(key, value, Scalars::integer);
    }

    double number(String key, JsonNode value) throws ConfigException {
        return parse(key, value, Scalars::number);
    }

    /** One number, or one for each of red, green and blue. */
    double[] perChannel(String key, double[] absent) throws ConfigException {
        JsonNode value = get(key);
        if (!value.isArray()) {
            return has(key) ? new double[] {number(key, value)} : absent;
        }
        if (value.size() != 1 && value.size() != 3) {
            throw refuse(key + " has " + value.size() + " numbers; it must have one or three");
        }
        double[] numbers = new double[value.size()];
        for (int i = 0; i < numbers.length; i++) {
            numbers[i] = number(key, value.get(i));
        }
        return numbers;
    }

    private <T> T parse(String key, JsonNode value, Scalars.Parser<T> parser) throws ConfigException {
        try {
            return parser.parse(value.isValueNode() ? value.asText() : value.toString());
        } catch (BadValueException e) {
            throw refuse(key + ": " + e.getMessage());
        }
    }
}
