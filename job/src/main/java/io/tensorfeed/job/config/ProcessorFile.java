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

/** A {@code preprocessor_config.json}. As in transformers, a null is the same as an absent key. */
final class ProcessorFile {
    private static final ObjectMapper JSON = JsonMapper.builder()
            .enable(StreamReadFeature.STRICT_DUPLICATE_DETECTION)
            .enable(DeserializationFeature.FAIL_ON_TRAILING_TOKENS)
            .build();

    private final Setting origin;
    private final Path file;
    private final JsonNode keys;

    private ProcessorFile(Setting origin, Path file, JsonNode keys) {
        this.origin = origin;
        this.file = file;
        this.keys = keys;
    }

    /** Opens the file that {@code origin} names, or the one in the model's folder that it names. */
    static ProcessorFile open(Setting origin, Path directory) throws ConfigException {
        String name = Text.quote(origin.text());
        JsonNode root;
        Path file;
        try {
            file = TextFiles.resolve(directory, origin.text());
            if (Files.isDirectory(file)) {
                file = file.resolve("preprocessor_config.json");
                name = "preprocessor_config.json in " + name;
            }
            root = JSON.readTree(TextFiles.read(file, YamlDocument.MAX_CHARS));
        } catch (JsonProcessingException e) {
            JsonLocation place = e.getLocation();
            throw origin.error(name + " is not valid JSON, or has a key twice"
                    + (place == null ? "" : ", at its line " + place.getLineNr()));
        } catch (IOException e) {
            throw origin.error("cannot read " + name + ": " + TextFiles.reason(e)
                    + "; give the path of a preprocessor_config.json, relative to this file");
        }
        if (!root.isObject()) {
            throw origin.error(name + " does not hold a JSON object");
        }
        // Newer models keep the same keys inside processor_config.json.
        JsonNode nested = root.path("image_processor");
        return new ProcessorFile(origin, file, nested.isObject() ? nested : root);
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
