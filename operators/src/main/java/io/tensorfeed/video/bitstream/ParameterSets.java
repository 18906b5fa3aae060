package io.tensorfeed.video.bitstream;

import io.tensorfeed.schemas.ByteSlice;
import java.util.Collection;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The parameter sets that a stream has sent, up to {@link #MOST_BYTES} of the newest. Immutable. */
public final class ParameterSets {
    public static final ParameterSets NONE = new ParameterSets(Map.of());

    static final int MOST_BYTES = 32 << 10;
    private static final int MOST_BYTES_EACH = 8 << 10;

    private record Kept(ParameterSet fields, ByteSlice unit) {}

    private final Map<ParameterSet.Name, Kept> sets;

    private ParameterSets(Map<ParameterSet.Name, Kept> sets) {
        this.sets = sets;
    }

    /** All of them in Annex B, from which {@link AccessUnit#read} makes them again. */
    public ByteSlice bytes() {
        return AnnexB.join(sets.values().stream().map(Kept::unit).toList());
    }

    ParameterSets with(ParameterSet fields, ByteSlice unit) throws MalformedVideoException {
        Kept before = sets.get(fields.name());
        if (before != null && before.unit.equals(unit)) {
            return this;
        }
        if (unit.length() > MOST_BYTES_EACH) {
            throw new MalformedVideoException(
                    "a parameter set has " + unit.length() + " bytes, and may have at most " + MOST_BYTES_EACH);
        }
        Map<ParameterSet.Name, Kept> changed = new LinkedHashMap<>(sets);
        changed.remove(fields.name());
        changed.put(fields.name(), new Kept(fields, ByteSlice.of(unit.toArray())));
        int bytes = changed.values().stream().mapToInt(set -> set.unit.length()).sum();
        for (Iterator<Kept> oldest = changed.values().iterator(); bytes > MOST_BYTES; oldest.remove()) {
            bytes -= oldest.next().unit.length();
        }
        return new ParameterSets(changed);
    }

    <S extends ParameterSet> @Nullable S find(ParameterSet.@Nullable Name name, Class<S> type) {
        Kept kept = name == null ? null : sets.get(name);
        return kept == null ? null : type.cast(kept.fields);
    }

    /** In Annex B, these sets and those that they refer to, in the order in which a decoder needs them. */
    ByteSlice bytesFor(Collection<ParameterSet.Name> names) {
        Map<ParameterSet.Name, ByteSlice> needed = new LinkedHashMap<>();
        names.forEach(name -> collect(name, needed));
        return AnnexB.join(needed.values());
    }

    private void collect(ParameterSet.Name name, Map<ParameterSet.Name, ByteSlice> needed) {
        Kept kept = sets.get(name);
        if (kept == null) {
            return;
        }
        ParameterSet.Name parent = kept.fields.parent();
        if (parent != null) {
            collect(parent, needed);
        }
        needed.putIfAbsent(name, kept.unit);
    }
}
