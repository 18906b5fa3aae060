package io.tensorfeed.plan;

import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.function.Supplier;
import java.util.function.ToLongFunction;

/** Keeps the values used last, up to a total weight. For one thread. */
public final class BoundedCache<K, V> {
    private final LinkedHashMap<K, V> entries = new LinkedHashMap<>(16, 0.75f, true);
    private final long capacity;
    private final ToLongFunction<V> weigher;
    private long weight;

    public BoundedCache(long capacity, ToLongFunction<V> weigher) {
        this.capacity = capacity;
        this.weigher = weigher;
    }

    public V get(K key, Supplier<V> maker) {
        V value = entries.get(key);
        if (value == null) {
            value = maker.get();
            entries.put(key, value);
            weight += weigher.applyAsLong(value);
            for (Iterator<V> oldest = entries.values().iterator(); weight > capacity; oldest.remove()) {
                weight -= weigher.applyAsLong(oldest.next());
            }
        }
        return value;
    }
}
