package io.tensorfeed.health;

import io.tensorfeed.schemas.Finding;
import io.tensorfeed.schemas.FrameEvent;
import io.tensorfeed.schemas.status.StreamStatus;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What a stream's records and their events have said since its last status. */
final class Tally {
    long records;
    private long results;
    private long declined;
    private long wanted;
    private long wantedDeclined;
    private boolean failedBefore;
    private final Map<String, StreamStatus.Count> findings = new LinkedHashMap<>();

    /** An empty one, which knows how the last wanted pictures fared. */
    Tally next() {
        Tally next = new Tally();
        next.failedBefore = failsWhatIsWanted();
        return next;
    }

    /** Under {@code fps} and the like most frames are accepted unseen, which says nothing of those that are wanted. */
    boolean failsWhatIsWanted() {
        return wanted == 0 ? failedBefore : 2 * wantedDeclined > wanted;
    }

    void add(FrameEvent event, boolean isWanted) {
        int failure = event.status().equals(FrameEvent.ACCEPTED) ? 0 : 1;
        results++;
        declined += failure;
        if (isWanted) {
            wanted++;
            wantedDeclined += failure;
        }
        if (event.findings().isEmpty()) {
            return;
        }
        Set<String> counted = new HashSet<>();
        for (Finding finding : event.findings()) {
            if (counted.add(finding.code())) {
                StreamStatus.Count before = findings.get(finding.code());
                findings.put(
                        finding.code(),
                        new StreamStatus.Count(
                                finding.code(), finding.message(), before == null ? 1 : before.frames() + 1));
            }
        }
    }

    /** The state that these events alone would give; null if there were none. */
    StreamStatus.@Nullable State verdict() {
        if (results == 0) {
            return null;
        }
        if (2 * declined > results || failsWhatIsWanted()) {
            return StreamStatus.State.FAILING;
        }
        return findings.isEmpty() ? StreamStatus.State.OK : StreamStatus.State.WARNING;
    }

    /** The most frequent first. */
    List<StreamStatus.Count> findings() {
        return findings.values().stream()
                .sorted(Comparator.comparingLong(StreamStatus.Count::frames).reversed())
                .toList();
    }
}
