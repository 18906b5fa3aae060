package io.tensorfeed.job.control;

import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.SerializationFeature;
import com.fasterxml.jackson.databind.json.JsonMapper;
import io.tensorfeed.job.config.ConfigException;
import io.tensorfeed.job.config.JobConfig;
import io.tensorfeed.job.config.RecipeYaml;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A record of the control topic: the recipes that a job is to run from now on. Later releases must read its JSON.
 *
 * @param format rises only when an earlier release would misread the record
 * @param job the deployment's name
 * @param number 0 for the recipes that the job was started with
 * @param previous the number that a rollback returns to
 * @param recipes as YAML that has no presets and names no files but models
 * @param hashes by recipe; they cover the models' bytes
 * @param start the starting recipes of the job that this is meant for, as YAML; null if no job had given its own
 */
public record RecipeVersion(
        int format,
        String job,
        long number,
        long previous,
        String recipes,
        Map<String, String> hashes,
        @Nullable String start) {
    static final int FORMAT = 1;
    private static final ObjectMapper JSON = JsonMapper.builder()
            .disable(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES)
            .enable(DeserializationFeature.FAIL_ON_NULL_FOR_PRIMITIVES)
            .enable(SerializationFeature.ORDER_MAP_ENTRIES_BY_KEYS)
            .build();

    public RecipeVersion {
        Objects.requireNonNull(job);
        Objects.requireNonNull(recipes);
        hashes = Map.copyOf(hashes);
        if (previous < 0 || (previous >= number && (number != 0 || previous != 0))) {
            throw new IllegalArgumentException("version " + number + " cannot follow " + previous);
        }
    }

    /** The configuration's recipes as a job's starting ones. */
    static RecipeVersion starting(JobConfig config, Map<String, String> hashes) {
        String recipes = RecipeYaml.of(config);
        return new RecipeVersion(FORMAT, config.name(), 0, 0, recipes, hashes, recipes);
    }

    RecipeVersion withStart(@Nullable String start) {
        return new RecipeVersion(format, job, number, previous, recipes, hashes, start);
    }

    /** The message of the exception says what is wrong with the record. */
    static RecipeVersion decode(byte[] value) throws ConfigException {
        try {
            JsonNode fields = JSON.readTree(value);
            int format = fields.path("format").asInt();
            if (format > FORMAT) {
                throw new ConfigException("it has format " + format + ", which only a later release reads");
            }
            return Objects.requireNonNull(JSON.treeToValue(fields, RecipeVersion.class));
        } catch (IOException | RuntimeException e) {
            throw new ConfigException("it was not written by tensorfeed apply");
        }
    }

    byte[] encode() {
        try {
            return JSON.writeValueAsBytes(this);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Whether a slot would do the same under both. */
    public boolean hasRecipesOf(RecipeVersion other) {
        return recipes.equals(other.recipes) && hashes.equals(other.hashes);
    }

    /** How a slot's problem begins if it is with this version. */
    String refusal() {
        return title() + " cannot run: ";
    }

    /** Its name in a sentence. */
    public String title() {
        return number == 0 ? "the starting recipes" : "version " + number;
    }
}
