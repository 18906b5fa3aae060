package io.tensorfeed.job.config;

import com.fasterxml.jackson.databind.JsonNode;
import io.tensorfeed.recipe.Sizing;
import io.tensorfeed.schemas.Text;
import java.util.List;
import java.util.Map;

/** What a Hugging Face processor's {@code size}, {@code crop_size} or {@code pad_size} can say. */
sealed interface ProcessorSize {
    /** A {@code height} and {@code width}. */
    record Exact(int width, int height) implements ProcessorSize {}

    /** A {@code max_height} and {@code max_width}. */
    record Within(int width, int height) implements ProcessorSize {}

    /** A {@code shortest_edge}, with a {@code longest_edge} unless that is 0. */
    record Shortest(int edge, int longest) implements ProcessorSize {}

    /** A {@code longest_edge} alone. */
    record Longest(int edge) implements ProcessorSize {}

    static ProcessorSize square(int side) {
        return new Exact(side, side);
    }

    static ProcessorSize read(ProcessorFile file, String key, boolean numberIsSquare) throws ConfigException {
        JsonNode value = file.get(key);
        if (value.isValueNode()) {
            return numberIsSquare ? square(side(file, key, value)) : new Shortest(side(file, key, value), 0);
        }
        if (value.isArray() && value.size() == 2) {
            return new Exact(side(file, key, value.get(1)), side(file, key, value.get(0)));
        }
        List<String> parts = value.properties().stream()
                .filter(part -> !part.getValue().isNull())
                .map(Map.Entry::getKey)
                .sorted()
                .toList();
        return switch (String.join(" ", parts)) {
            case "height width" ->
                new Exact(side(file, key, value.path("width")), side(file, key, value.path("height")));
            case "max_height max_width" ->
                new Within(side(file, key, value.path("max_width")), side(file, key, value.path("max_height")));
            case "shortest_edge" -> new Shortest(side(file, key, value.path("shortest_edge")), 0);
            case "longest_edge shortest_edge" ->
                new Shortest(side(file, key, value.path("shortest_edge")), side(file, key, value.path("longest_edge")));
            case "longest_edge" -> new Longest(side(file, key, value.path("longest_edge")));
            default ->
                throw file.refuse("cannot reproduce a " + key + " of "
                        + Text.quote(parts.isEmpty() ? value.toString() : String.join(", ", parts))
                        + "; it must be a number, a height and width, a max_height and max_width, or a shortest_edge,"
                        + " a longest_edge or both");
        };
    }

    static int side(ProcessorFile file, String key, JsonNode value) throws ConfigException {
        int side = file.integer(key, value);
        if (side < 1 || side > Sizing.MAX_SIDE) {
            throw file.refuse(key + " must be from 1 to " + Sizing.MAX_SIDE + ", not " + side);
        }
        return side;
    }
}
