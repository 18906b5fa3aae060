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

    /** How many of its stream's recipes want a picture. */
    public enum ChosenBy {
        NONE,
        SOME,
        ALL
    }

    /** One stream's place in the schedule. It is not saved. */
    public static final class Turn {
        private long dueMillis;
        private @Nullable Long chosenMillis;
        private long chosenByAllMillis;

        /** Whether the last look was at a picture that some recipe had passed over. */
        private boolean lacking;
    }

    private long periodMillis = Status.PERIOD.toMillis();

    /** The slot's looks so far have used up its time until then. */
    private long spentUntilMillis;

    /** Leaves a fifth of the looks spare, so that no stream is crowded out. */
    public void shareAmong(int streams) {
        periodMillis = Math.max(Status.PERIOD.toMillis(), streams * MILLIS_A_LOOK * 5 / 4);
    }

    /**
     * Whether this picture is to be looked at. It is passed over if more recipes chose another within the last period,
     * since they are likely to do so again. After a look that lacked a recipe, one that all chose is taken early.
     */
    public boolean take(Turn turn, ChosenBy chosen, long nowMillis) {
        if (chosen != ChosenBy.NONE || turn.chosenMillis == null) {
            turn.chosenMillis = nowMillis;
        }
        boolean whole = chosen == ChosenBy.ALL;
        if (whole) {
            turn.chosenByAllMillis = nowMillis;
        }
        long betterMillis = chosen == ChosenBy.NONE ? turn.chosenMillis : turn.chosenByAllMillis;
        boolean suits = whole || nowMillis - betterMillis >= periodMillis;
        boolean due = nowMillis >= turn.dueMillis || (whole && turn.lacking);
        if (!suits || !due || nowMillis < spentUntilMillis) {
            return false;
        }
        turn.lacking = !whole;
        spentUntilMillis = Math.max(spentUntilMillis, nowMillis - MOST_AT_ONCE * MILLIS_A_LOOK) + MILLIS_A_LOOK;
        // A stream that is on time keeps its beat, so that each status has a preview.
        turn.dueMillis = (nowMillis - turn.dueMillis < periodMillis / 2 ? turn.dueMillis : nowMillis) + periodMillis;
        return true;
    }
}
