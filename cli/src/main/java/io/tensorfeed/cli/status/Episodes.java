package io.tensorfeed.cli.status;

import io.tensorfeed.schemas.status.Status;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;

/** The latest stretches of time in which one stream had each finding. Sightings may come in any order. */
final class Episodes {
    static final int MAX = 40;

    /** Sightings of a code that are no further apart belong together. */
    private static final long GAP_MILLIS = 3 * Status.PERIOD.toMillis();

    /** @param frames how many had the finding; 0 for a fault of the stream itself */
    record Episode(String code, String message, long fromMillis, long toMillis, long frames) {
        private boolean touches(Episode other) {
            return code.equals(other.code)
                    && fromMillis <= other.toMillis + GAP_MILLIS
                    && other.fromMillis <= toMillis + GAP_MILLIS;
        }

        private Episode join(Episode other) {
            return new Episode(
                    code,
                    other.toMillis > toMillis ? other.message : message,
                    Math.min(fromMillis, other.fromMillis),
                    Math.max(toMillis, other.toMillis),
                    frames + other.frames);
        }
    }

    private final List<Episode> latestFirst = new ArrayList<>();

    void add(Episode sighting) {
        List<Episode> touched = latestFirst.stream().filter(sighting::touches).toList();
        latestFirst.removeAll(touched);
        latestFirst.add(touched.stream().reduce(sighting, Episode::join));
        latestFirst.sort(Comparator.comparingLong(Episode::toMillis).reversed());
        if (latestFirst.size() > MAX) {
            latestFirst.remove(MAX);
        }
    }

    List<Episode> latestFirst() {
        return List.copyOf(latestFirst);
    }
}
