package io.tensorfeed.cuda;

import io.tensorfeed.cuda.driver.Context;
import io.tensorfeed.cuda.driver.Driver;
import io.tensorfeed.cuda.driver.DriverException;
import io.tensorfeed.cuda.driver.Resources;
import io.tensorfeed.cuda.jcuda.NativeLibrary;
import io.tensorfeed.cuda.memory.PoolGroup;
import io.tensorfeed.settings.ContextKind;
import io.tensorfeed.settings.Slot;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;

/** One context for each task slot, for as long as an engine in that slot is open. Any thread may call. */
public final class SlotContexts {
    private static @Nullable SlotContexts real;

    private static final class Entry {
        final Context context;
        final int ordinal;
        int users;

        Entry(Context context, int ordinal) {
            this.context = context;
            this.ordinal = ordinal;
        }
    }

    private final Driver driver;
    private final Map<String, Entry> entries = new HashMap<>();
    private final FailureRecord failures = new FailureRecord();
    private final Map<Integer, PoolGroup> pools = new HashMap<>();
    private final Lock turn = new ReentrantLock(true);

    SlotContexts(Driver driver) {
        this.driver = driver;
    }

    public static synchronized SlotContexts ofThisMachine() {
        if (real == null) {
            real = new SlotContexts(NativeLibrary.load());
        }
        return real;
    }

    FailureRecord failures() {
        return failures;
    }

    /** Those of the GPU that the slot has, or would get. */
    synchronized PoolGroup pools(Slot slot) {
        return pools.computeIfAbsent(ordinalOf(slot), ordinal -> new PoolGroup());
    }

    /** Held by the one slot that may use a GPU, in the diagnostic mode. */
    Lock turn() {
        return turn;
    }

    /** Returns a context of the slot's for the calling thread, made current. Closing {@code owner} gives up this use of it. */
    public synchronized Context acquire(Slot slot, ContextKind kind, Resources owner) {
        int ordinal = ordinalOf(slot);
        Entry entry = entries.computeIfAbsent(slot.id(), id -> new Entry(driver.createContext(ordinal, kind), ordinal));
        entry.users++;
        owner.add(() -> release(slot.id(), entry));
        return entry.context.forOneThread(owner);
    }

    /** CUDA's number for the GPU that the slot has, or would get. */
    public synchronized int ordinalOf(Slot slot) {
        Entry entry = entries.get(slot.id());
        return entry != null
                ? entry.ordinal
                : driver.ordinals(slot.gpus()).stream()
                        .min(Comparator.comparingLong(this::slotsOn))
                        .orElseThrow(() -> new DriverException("CUDA sees no GPU"));
    }

    private long slotsOn(int ordinal) {
        return entries.values().stream()
                .filter(entry -> entry.ordinal == ordinal)
                .count();
    }

    private synchronized void release(String slotId, Entry entry) {
        if (--entry.users == 0) {
            entries.remove(slotId);
            entry.context.close();
        }
    }
}
