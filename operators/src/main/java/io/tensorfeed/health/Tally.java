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
    private final Map<String, StreamStatus.Count> findings = new LinkedHashMap<>();

    void add(FrameEvent event) {
        results++;
        declined += event.status().equals(FrameEvent.ACCEPTED) ? 0 : 1;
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
        if (2 * declined > results) {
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
