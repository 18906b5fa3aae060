package io.tensorfeed.job.catchup;

import io.tensorfeed.convert.FrameInput;
import java.time.Duration;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;

/**
 * Notes a partition's end offset and the time, as a "goal". Once the reader reaches that offset, it has read all that
 * was written by that time. No record's timestamp is used, so producers' clocks do not matter. For one thread.
 */
final class PartitionEnds {
    private static final Duration LONGEST_PERIOD = Duration.ofSeconds(5);
    private static final Duration SHORTEST_OUTAGE = Duration.ofSeconds(1);

    private record Goal(long end, FrameInput.CaughtUp news) {}

    private static final class Watch {
        long answeredAt;

        /** When the last broker outage ended. No camera can write during one, so silence counts only from here. */
        long since;

        /** Where the reader was in the last round. */
        long reader = -1;

        KafkaBrokers.Next next = new KafkaBrokers.Next(-1, false);

        @Nullable
        Goal goal;
    }

    /** The time to leave between rounds. */
    final Duration period;

    private final Map<TopicPartition, Watch> watches = new HashMap<>();
    private final KafkaBrokers brokers;
    private final InstantSource clock;
    private final Duration outage;

    PartitionEnds(KafkaBrokers brokers, Duration silence, InstantSource clock) {
        this.brokers = brokers;
        this.clock = clock;
        this.period = Duration.ofMillis(Math.min(silence.toMillis() / 8, LONGEST_PERIOD.toMillis()));
        this.outage = Duration.ofMillis(Math.max(silence.toMillis() / 2, SHORTEST_OUTAGE.toMillis()));
    }

    /** Given the offset that the reader is to read next in each partition, returns the goals that it has reached. */
    List<FrameInput.CaughtUp> round(Map<TopicPartition, Long> reader) throws InterruptedException {
        search(reader);
        long askedAt = clock.millis();
        Map<TopicPartition, Long> ends = brokers.ends(reader.keySet(), outage.dividedBy(3));
        long now = clock.millis();
        List<FrameInput.CaughtUp> reached = new ArrayList<>();
        ends.forEach((partition, end) -> {
            Watch watch = Objects.requireNonNull(watches.get(partition));
            if (now - watch.answeredAt > outage.toMillis()) {
                watch.since = now;
            }
            watch.answeredAt = now;
            Goal fresh = new Goal(
                    end, new FrameInput.CaughtUp(partition.topic(), partition.partition(), watch.since, askedAt));
            long position = Math.max(watch.reader, watch.next.offset());
            Goal goal = watch.goal == null || position >= end ? fresh : watch.goal;
            // An unreached goal is kept: on a busy partition the newest end is always ahead of the reader.
            watch.goal = position >= goal.end ? null : goal;
            if (position >= goal.end) {
                reached.add(goal.news);
            }
        });
        return reached;
    }

    /** A reader may stop short of its goal because only markers or aborted records remain. This looks past them. */
    private void search(Map<TopicPartition, Long> reader) {
        Map<TopicPartition, Long> stalled = new HashMap<>();
        reader.forEach((partition, offset) -> {
            Watch watch = watches.computeIfAbsent(partition, absent -> new Watch());
            boolean recordWaits = watch.next.isRecord() && watch.next.offset() >= offset;
            long position = Math.max(offset, watch.next.offset());
            if (watch.goal != null && position < watch.goal.end && watch.reader == offset && !recordWaits) {
                stalled.put(partition, position);
            }
            watch.reader = offset;
        });
        if (!stalled.isEmpty()) {
            brokers.search(stalled, period)
                    .forEach((partition, next) -> Objects.requireNonNull(watches.get(partition)).next = next);
        }
    }
}
