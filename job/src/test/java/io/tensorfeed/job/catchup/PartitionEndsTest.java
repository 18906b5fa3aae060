package io.tensorfeed.job.catchup;

import static org.assertj.core.api.Assertions.assertThat;

import io.tensorfeed.convert.FrameInput;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Properties;
import java.util.Set;
import java.util.TreeSet;
import org.apache.kafka.common.TopicPartition;
import org.junit.jupiter.api.Test;

class PartitionEndsTest {
    private static final TopicPartition PARTITION = new TopicPartition("frames", 3);
    private static final long START = 1_000_000;

    /** One partition, in which the offsets that are not {@code records} are markers or aborted. */
    private static final class Log extends KafkaBrokers {
        final NavigableSet<Long> records = new TreeSet<>();
        long end;
        long openTransaction = Long.MAX_VALUE;
        boolean down;
        int searches;

        Log() {
            super(new Properties());
        }

        void append(int count) {
            for (int record = 0; record < count; record++) {
                records.add(end++);
            }
        }

        @Override
        public Map<TopicPartition, Long> ends(Set<TopicPartition> partitions, Duration patience) {
            return down ? Map.of() : Map.of(PARTITION, end);
        }

        @Override
        public Map<TopicPartition, Next> search(Map<TopicPartition, Long> from, Duration patience) {
            searches++;
            Long record = records.ceiling(from.get(PARTITION));
            return Map.of(
                    PARTITION,
                    record == null ? new Next(Math.min(end, openTransaction), false) : new Next(record, true));
        }
    }

    private final Log log = new Log();
    private long now = START - 1000;
    private final PartitionEnds progress =
            new PartitionEnds(log, Duration.ofSeconds(8), () -> Instant.ofEpochMilli(now));

    @Test
    void aReaderAtTheEndIsCaughtUpInEveryRound() throws Exception {
        log.append(5);

        assertThat(round(5)).containsExactly(caughtUp(START, START));
        assertThat(round(5)).containsExactly(caughtUp(START, START + 1000));
        assertThat(log.searches).isZero();
    }

    @Test
    void aReaderThatIsAlwaysBehindIsCaughtUpOnlyWithThePast() throws Exception {
        log.append(5);
        assertThat(round(0)).isEmpty();
        log.append(5);
        assertThat(round(4)).isEmpty();
        log.append(5);

        assertThat(round(8)).containsExactly(caughtUp(START, START));
    }

    @Test
    void aReaderThatIsHeldUpIsNeverCaughtUpAndCostsOneSearch() throws Exception {
        log.end = 2;
        log.append(1);
        for (int round = 0; round < 50; round++) {
            assertThat(round(0)).isEmpty();
        }

        assertThat(log.searches).isOne();
        assertThat(round(3)).containsExactly(caughtUp(START, now));
    }

    @Test
    void markersAtTheEndAreNoBacklogButAnOpenTransactionIs() throws Exception {
        log.append(1);
        log.end = 9;
        log.openTransaction = 4;
        for (int round = 0; round < 5; round++) {
            assertThat(round(1)).isEmpty();
        }

        log.openTransaction = Long.MAX_VALUE;
        assertThat(round(1)).containsExactly(caughtUp(START, now));
    }

    @Test
    void anOutageOfTheBrokersStartsTheCountAgain() throws Exception {
        round(0);
        log.down = true;
        for (int round = 0; round < 10; round++) {
            assertThat(round(0)).isEmpty();
        }
        log.down = false;

        assertThat(round(0)).containsExactly(caughtUp(now, now));
    }

    private List<FrameInput.CaughtUp> round(long reader) throws InterruptedException {
        now += progress.period.toMillis();
        return progress.round(Map.of(PARTITION, reader));
    }

    private static FrameInput.CaughtUp caughtUp(long since, long until) {
        return new FrameInput.CaughtUp("frames", 3, since, until);
    }
}
