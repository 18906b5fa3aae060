package io.tensorfeed.inspect.layout;

import io.tensorfeed.inspect.content.Flatness;
import io.tensorfeed.inspect.sampling.CheckBudget;
import io.tensorfeed.layout.RawFrame;
import io.tensorfeed.plan.BoundedCache;
import io.tensorfeed.schemas.Finding;
import io.tensorfeed.schemas.Frame;
import io.tensorfeed.schemas.Plane;
import java.util.List;
import java.util.function.Function;

/**
 * Runs the layout checks (a "look") on only some of a stream's frames, and repeats their findings for the others. A new
 * layout is checked at once, then at growing gaps, so a verdict from one dark or odd picture is soon corrected.
 */
public final class LayoutVerdicts {
    static final int LONGEST_GAP = 512;

    private static final int GROWTH = 4;
    private static final long MEMORY_BYTES = 8 << 20;
    private static final int ENTRY_BYTES = 512;

    private record Key(String streamId, long generation, String format, int width, int height, List<Plane> planes) {}

    private static final class Verdict {
        final int weight;
        List<Finding> findings = List.of();

        /** Frames from the last look to the next; 0 before the first. */
        int gap;

        int framesLeft;
        int entryBytes;

        Verdict(Key key) {
            weight = ENTRY_BYTES + 2 * (key.streamId.length() + key.format.length());
        }
    }

    private final BoundedCache<Key, Verdict> verdicts = new BoundedCache<>(MEMORY_BYTES, verdict -> verdict.weight);
    private final Function<RawFrame, List<Finding>> look;

    // Two budgets, so that a flood of new stream ids cannot use up the looks of established streams.
    private final CheckBudget firstLooks = new CheckBudget();
    private final CheckBudget laterLooks = new CheckBudget();

    public LayoutVerdicts(Function<RawFrame, List<Finding>> look) {
        this.look = look;
    }

    /** The findings on the frame's layout. A blank frame cannot be judged, so a due check waits for the next. */
    public List<Finding> on(Frame frame, RawFrame raw, boolean blank) {
        firstLooks.earn();
        laterLooks.earn();
        Key key = new Key(
                frame.streamId(), frame.generation(), frame.format(), frame.width(), frame.height(), frame.planes());
        Verdict verdict = verdicts.get(key, () -> new Verdict(key));
        verdict.framesLeft = Math.max(0, verdict.framesLeft - 1);
        boolean due =
                verdict.framesLeft == 0 || verdict.entryBytes != raw.entry().length();
        if (due && !blank && (verdict.gap == 0 ? firstLooks : laterLooks).take()) {
            renew(verdict, raw);
        }
        return verdict.findings;
    }

    private void renew(Verdict verdict, RawFrame raw) {
        List<Finding> found = look.apply(raw);
        // A dark frame hides a wrong layout, so it does not clear an earlier warning.
        if (found.isEmpty() && !verdict.findings.isEmpty() && Flatness.isDim(raw)) {
            found = verdict.findings;
        }
        verdict.gap = found.equals(verdict.findings) ? Math.max(1, Math.min(LONGEST_GAP, GROWTH * verdict.gap)) : 1;
        verdict.framesLeft = verdict.gap;
        verdict.entryBytes = raw.entry().length();
        verdict.findings = found;
    }
}
