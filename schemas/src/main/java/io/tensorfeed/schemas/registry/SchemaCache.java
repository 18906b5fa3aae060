package io.tensorfeed.schemas.registry;

import io.tensorfeed.schemas.UnreadableRecordException;
import io.tensorfeed.schemas.WriterSchema;
import io.tensorfeed.schemas.WriterSchemas;
import java.time.InstantSource;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/**
 * Remembers schemas, and for a short while the ids that have none. Such an id may be the next that the registry gives
 * out, so it is trusted to stay unknown only for as long again as it has been. Thread-safe.
 */
final class SchemaCache implements WriterSchemas {
    private static final int MAX_IDS = 1000;
    private static final long LONGEST_MISS_MILLIS = 5000;

    private record Miss(String why, long sinceMillis, long askedAtMillis) {
        boolean holdsAt(long millis) {
            long age = millis - askedAtMillis;
            return age >= 0 && age < Math.min(askedAtMillis - sinceMillis, LONGEST_MISS_MILLIS);
        }
    }

    private final SchemaFetcher fetcher;
    private final InstantSource clock;
    private final Map<Integer, WriterSchema> known = new ConcurrentHashMap<>();
    private final Map<Integer, Miss> missed = new ConcurrentHashMap<>();

    SchemaCache(SchemaFetcher fetcher, InstantSource clock) {
        this.fetcher = fetcher;
        this.clock = clock;
    }

    @Override
    public WriterSchema find(int id) throws UnreadableRecordException {
        WriterSchema schema = known.get(id);
        if (schema != null) {
            return schema;
        }
        Miss miss = missed.get(id);
        if (miss != null && miss.holdsAt(clock.millis())) {
            throw new UnreadableRecordException(miss.why());
        }
        try {
            return remember(known, id, fetcher.fetch(id));
        } catch (UnreadableRecordException e) {
            long now = clock.millis();
            remember(missed, id, new Miss(e.finding().message(), miss == null ? now : miss.sinceMillis(), now));
            throw e;
        }
    }

    private static <T> T remember(Map<Integer, T> byId, int id, T value) {
        if (byId.size() >= MAX_IDS) {
            byId.clear();
        }
        byId.put(id, value);
        return value;
    }
}
