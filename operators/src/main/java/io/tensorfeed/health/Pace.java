package io.tensorfeed.health;

import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.util.Optional;

/** How often a stream sends. It goes by the records' own times, so a backlog has the pace at which it was written. */
public final class Pace {
    private static final long LEAST_PATIENCE_MILLIS = 10_000;

    /** For a stream of which only one record has come. */
    private static final long FIRST_PATIENCE_MILLIS = 60_000;

    private static final int GAPS_OF_PATIENCE = 3;

    /** One outage may not teach that outages are usual. */
    private static final int MOST_GAP_GROWTH = 3;

    /** A long gap counts for half after ten times its length, and after five minutes at the soonest. */
    private static final int GAPS_TO_HALVE = 10;

    private static final long LEAST_MILLIS_TO_HALVE = 300_000;

    private final UsualRate rate = new UsualRate();
    private long records;
    private long lastMillis;

    /** The longest recent time between two records. */
    private double gapMillis;

    /** Now and then a record brings a verdict on the stream's rate. */
    Optional<Verdict> count(long millis) {
        boolean afterOutage = millis - lastMillis >= patienceMillis();
        if (records > 0) {
            double gap = Math.max(0, (double) millis - lastMillis);
            double halving = Math.max(LEAST_MILLIS_TO_HALVE, GAPS_TO_HALVE * gapMillis);
            double most = Math.max(LEAST_PATIENCE_MILLIS, MOST_GAP_GROWTH * gapMillis);
            // The first gap may follow a trial frame or the setting of a clock, so the second replaces it.
            gapMillis = records <= 2 ? gap : Math.max(gapMillis * Math.pow(0.5, gap / halving), Math.min(gap, most));
        }
        records++;
        lastMillis = millis;
        if (afterOutage) {
            rate.restartAt(millis);
            return Optional.empty();
        }
        return rate.count(millis);
    }

    /** For how long the stream may send nothing and still be thought alive. */
    public long patienceMillis() {
        return records < 2
                ? FIRST_PATIENCE_MILLIS
                : Math.max(LEAST_PATIENCE_MILLIS, (long) (GAPS_OF_PATIENCE * gapMillis));
    }

    void save(DataOutputStream out) throws IOException {
        out.writeLong(records);
        out.writeLong(lastMillis);
        out.writeDouble(gapMillis);
        rate.save(out);
    }

    void restore(DataInputStream in) throws IOException {
        records = in.readLong();
        lastMillis = in.readLong();
        gapMillis = in.readDouble();
        rate.restore(in);
    }
}
