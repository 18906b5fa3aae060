package io.tensorfeed.schemas;

import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Map;

/** Keeps the maps of records immutable and in their writer's order, which {@link Map#copyOf} does not. */
final class Maps {
    private Maps() {}

    static <V> Map<String, V> orderedCopy(Map<String, V> map) {
        return map.isEmpty() ? Map.of() : Collections.unmodifiableMap(new LinkedHashMap<>(map));
    }
}
