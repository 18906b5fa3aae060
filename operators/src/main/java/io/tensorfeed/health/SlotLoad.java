package io.tensorfeed.health;

import java.util.Collection;

/** How much a slot takes and gives, and how far it is behind. For one thread. */
public final class SlotLoad {
    /** Rates are a second. */
    public record Figures(double recordRate, double outputRate, double lagSeconds) {}

    /** How far behind one partition is. */
    public static final class Lag {
        private long waitedMillis;
        private long arrivedMillis;
        private long readUntilMillis;

        /** A record cannot have waited since before the partition was last read to its end, whatever its stamp says. */
        public void arrive(long nowMillis, long recordMillis) {
            arrivedMillis = nowMillis;
            waitedMillis = Math.max(0, nowMillis - Math.max(recordMillis, readUntilMillis));
        }

        public void readUntil(long untilMillis) {
            readUntilMillis = untilMillis;
            waitedMillis = untilMillis >= arrivedMillis ? 0 : waitedMillis;
        }
    }

    private long records;
    private long outputs;

    /** Counts a record's result. */
    public void count(int tensorsAndPredictions) {
        records++;
        outputs += tensorsAndPredictions;
    }

    /** The counts then start again. */
    public Figures take(double seconds, Collection<Lag> partitions) {
        long lagMillis =
                partitions.stream().mapToLong(lag -> lag.waitedMillis).max().orElse(0);
        Figures figures = new Figures(records / seconds, outputs / seconds, lagMillis / 1e3);
        records = 0;
        outputs = 0;
        return figures;
    }
}
