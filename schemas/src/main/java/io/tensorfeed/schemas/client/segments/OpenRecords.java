package io.tensorfeed.schemas.client.segments;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A partition's unfinished records, in the order of their latest segments. No step costs more as they grow many. */
final class OpenRecords {
    /** A record, with its key and size as they were when it was put. */
    private record Entry(PartialRecord record, @Nullable ByteBuffer key, long heapBytes) {}

    private final Map<Long, Entry> byId = new LinkedHashMap<>();
    private final Map<ByteBuffer, List<PartialRecord>> byKey = new HashMap<>();
    private long heapBytes;

    /** Adds a record, or notes that it has grown. Either way it is now the latest. */
    void put(PartialRecord record) {
        remove(record.id);
        byte[] key = record.origin().key();
        Entry entry = new Entry(record, key == null ? null : ByteBuffer.wrap(key), record.heapBytes());
        byId.put(record.id, entry);
        heapBytes += entry.heapBytes();
        if (entry.key() != null) {
            byKey.computeIfAbsent(entry.key(), absent -> new ArrayList<>(1)).add(record);
        }
    }

    void remove(long id) {
        Entry entry = byId.remove(id);
        if (entry != null) {
            heapBytes -= entry.heapBytes();
            byKey.computeIfPresent(entry.key(), (key, own) -> own.remove(entry.record()) && own.isEmpty() ? null : own);
        }
    }

    @Nullable
    PartialRecord get(long id) {
        Entry entry = byId.get(id);
        return entry == null ? null : entry.record();
    }

    List<PartialRecord> ofKey(byte @Nullable [] key) {
        return key == null ? List.of() : byKey.getOrDefault(ByteBuffer.wrap(key), List.of());
    }

    /** The one that has waited longest. */
    PartialRecord stalest() {
        return byId.values().iterator().next().record();
    }

    List<Progress.Open> saved() {
        return byId.values().stream()
                .map(entry -> new Progress.Open(
                        entry.record().id, entry.record().origin().offset()))
                .toList();
    }

    long heapBytes() {
        return heapBytes;
    }

    int size() {
        return byId.size();
    }

    boolean isEmpty() {
        return byId.isEmpty();
    }
}
