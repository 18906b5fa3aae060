package io.tensorfeed.schemas.client;

import io.tensorfeed.schemas.ByteSlice;
import java.io.ByteArrayOutputStream;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/** The parameter sets of a stream's dropped frames, on their way to the entry point at which the stream goes on. */
final class RescuedParameterSets {
    /** As many as H.264 has ids for. Beyond that, the oldest gives way. */
    private static final int MAX_OF_A_TYPE = 256;

    /** Far more than a set with every scaling list takes. */
    private static final int MAX_BYTES = 16 << 10;

    private static final byte[] START_CODE = {0, 0, 0, 1};

    final NalTypes codec;

    /** In the order in which a decoder must see them: by type, and the latest last, since it may replace another. */
    private final Map<Integer, Set<ByteSlice>> byType = new TreeMap<>();

    RescuedParameterSets(NalTypes codec) {
        this.codec = codec;
    }

    void addFrom(ByteSlice accessUnit) {
        NalTypes.nalUnits(accessUnit).stream()
                .filter(unit -> codec.isParameterSet(unit) && unit.length() <= MAX_BYTES)
                .forEach(unit -> add(ByteSlice.of(unit.toArray())));
    }

    void addAll(RescuedParameterSets later) {
        later.all().forEach(this::add);
    }

    /** The access unit with these sets in front of its own. It is returned as it is if it has them all. */
    ByteSlice insertInto(ByteSlice accessUnit) {
        List<ByteSlice> own = NalTypes.nalUnits(accessUnit);
        if (own.containsAll(all())) {
            return accessUnit;
        }
        ByteSlice first = own.get(0);
        int at = codec.isDelimiter(first) ? first.offset() + first.length() - accessUnit.offset() : 0;
        ByteArrayOutputStream joined = new ByteArrayOutputStream();
        joined.write(accessUnit.array(), accessUnit.offset(), at);
        for (ByteSlice set : all()) {
            joined.writeBytes(START_CODE);
            joined.writeBytes(set.array());
        }
        joined.write(accessUnit.array(), accessUnit.offset() + at, accessUnit.length() - at);
        return ByteSlice.of(joined.toByteArray());
    }

    private void add(ByteSlice set) {
        Set<ByteSlice> sets = byType.computeIfAbsent(codec.type(set), type -> new LinkedHashSet<>());
        sets.remove(set);
        sets.add(set);
        if (sets.size() > MAX_OF_A_TYPE) {
            sets.remove(sets.iterator().next());
        }
    }

    private List<ByteSlice> all() {
        return byType.values().stream().flatMap(Set::stream).toList();
    }
}
