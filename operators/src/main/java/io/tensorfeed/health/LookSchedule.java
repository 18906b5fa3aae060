package io.tensorfeed.health;

import io.tensorfeed.schemas.status.Status;
import org.jspecify.annotations.Nullable;

/**
 * Says when a stream gets a look: about once in a status's period, by the job's clock, so that a backlog costs no more
 * looks than live streams do. A slot with very many streams looks at each less often. For one thread.
 */
public final class LookSchedule {
    /** Of the slot's time, for each look. */
    private static final long MILLIS_A_LOOK = 20;

    private static final long MOST_AT_ONCE = 50;

    /** One stream's place in the schedule. It is not saved. */
    public static final class Turn {
        private long dueMillis;
        private @Nullable Long chosenMillis;
    }

    private long periodMillis = Status.PERIOD.toMillis();

    /** The slot's looks so far have used up its time until then. */
    private long spentUntilMillis;

    /** Leaves a fifth of the looks spare, so that no stream is crowded out. */
    public void shareAmong(int streams) {
        periodMillis = Math.max(Status.PERIOD.toMillis(), streams * MILLIS_A_LOOK * 5 / 4);
    }

    /**
     * Whether this picture is to be looked at.
     *
     * @param chosen whether a recipe wants it; any other is taken only if none was chosen for a whole period
     */
    public boolean take(Turn turn, boolean chosen, long nowMillis) {
        if (chosen || turn.chosenMillis == null) {
            turn.chosenMillis = nowMillis;
        }
        boolean suits = chosen || nowMillis - turn.chosenMillis >= periodMillis;
        if (!suits || nowMillis < turn.dueMillis || nowMillis < spentUntilMillis) {
            return false;
        }
        spentUntilMillis = Math.max(spentUntilMillis, nowMillis - MOST_AT_ONCE * MILLIS_A_LOOK) + MILLIS_A_LOOK;
        // A stream that is on time keeps its beat, so that each status has a preview.
        turn.dueMillis = (nowMillis - turn.dueMillis < periodMillis / 2 ? turn.dueMillis : nowMillis) + periodMillis;
        return true;
    }
}
