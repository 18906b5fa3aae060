package io.tensorfeed.stream;

import java.util.Comparator;

/** The converter that saved a copy of a stream: number {@code index} of {@code count}. */
record Saver(int index, int count) {
    /** Of a copy that was not restored, or whose format does not say. */
    static final Saver UNKNOWN = new Saver(0, 0);

    static final Comparator<Saver> ORDER = Comparator.comparingInt(Saver::index);

    /**
     * Of {@code now} converters, the one that saves the copy again while none has changed it. Flink may restart one
     * task alone, and the others then do not get the copy, so the duty stays put. After a rescale all have it.
     */
    int keeper(Partition partition, int now) {
        return now == count ? index : Math.floorMod(partition.topic().hashCode() + partition.index(), now);
    }
}
