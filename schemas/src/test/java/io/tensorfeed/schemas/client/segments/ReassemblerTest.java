package io.tensorfeed.schemas.client.segments;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.tensorfeed.schemas.Finding;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.header.internals.RecordHeaders;
import org.apache.kafka.common.record.TimestampType;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ReassemblerTest implements Reassembler.Listener {
    private static final int TIMEOUT = 1000;
    private static final Reassembler.Bounds BOUNDS = new Reassembler.Bounds(5000, 10_000, Duration.ofMillis(TIMEOUT));

    /** One line for each outcome: the offset, then the value or the code. */
    private final List<String> outcomes = new ArrayList<>();

    private final List<ConsumerRecord<byte[], byte[]>> log = new ArrayList<>();
    private long now;
    private long logTime;
    private boolean failing;
    private Reassembler reassembler = from(Progress.at(-2));

    @Override
    public void whole(Origin origin, byte[] value) {
        if (failing) {
            throw new IllegalStateException("not now");
        }
        outcomes.add(origin.offset() + " " + new String(value, UTF_8));
    }

    @Override
    public void refused(Origin origin, Finding error) {
        outcomes.add(origin.offset() + " " + error.code());
    }

    @Override
    public void incomplete(Reassembler.Incomplete record) {
        outcomes.add(record.origin().offset() + " incomplete");
    }

    private Reassembler from(Progress progress) {
        return new Reassembler(BOUNDS, progress, () -> Instant.ofEpochMilli(now));
    }

    /** {@code claims} are the id, index, count and length, of which "-" is left out. */
    private void append(String key, String value, String... claims) {
        RecordHeaders headers = new RecordHeaders();
        List<String> names = List.of("id", "index", "count", "length");
        for (int i = 0; i < claims.length; i++) {
            if (!claims[i].equals("-")) {
                headers.add("tensorfeed.segment." + names.get(i), claims[i].getBytes(UTF_8));
            }
        }
        log.add(new ConsumerRecord<>(
                "t",
                0,
                log.size(),
                logTime,
                TimestampType.CREATE_TIME,
                0,
                0,
                key.getBytes(UTF_8),
                value.getBytes(UTF_8),
                headers,
                Optional.empty()));
        reassembler.accept(log.get(log.size() - 1), this);
    }

    private void restore(long oldestLeft) {
        Progress saved = reassembler.progress();
        reassembler = from(saved);
        log.stream().skip(Math.max(oldestLeft, saved.resumeAt())).forEach(record -> reassembler.accept(record, this));
    }

    @Test
    void eachRecordHasOneOutcomeWhateverIsInterleavedRepeatedLostOrRestored() {
        for (int seed = 0; seed < 300; seed++) {
            Random random = new Random(seed);
            outcomes.clear();
            log.clear();
            reassembler = from(Progress.at(-2));
            List<Deque<String[]>> streams = new ArrayList<>();
            Map<String, String> fates = new HashMap<>();
            for (int stream = 0; stream < 3; stream++) {
                streams.add(script("s" + stream, random, fates));
            }
            Map<String, Integer> firstOffsets = new HashMap<>();
            List<String[]> sent = new ArrayList<>();
            while (!streams.isEmpty()) {
                boolean repeat = !sent.isEmpty() && random.nextInt(4) == 0;
                String[] piece = repeat
                        ? sent.get(random.nextInt(sent.size()))
                        : streams.get(random.nextInt(streams.size())).remove();
                streams.removeIf(Deque::isEmpty);
                firstOffsets.putIfAbsent(piece[2], log.size());
                if (piece.length == 3) {
                    append(piece[0], piece[1]);
                } else {
                    append(piece[0], piece[1], piece[2], piece[3], piece[4], piece[4]);
                    sent.add(piece);
                }
                if (random.nextInt(3) == 0) {
                    restore(0);
                }
            }
            reassembler.caughtUp(0, now + TIMEOUT, this);
            restore(0);

            assertThat(outcomes)
                    .as("seed %d", seed)
                    .containsExactlyInAnyOrderElementsOf(fates.keySet().stream()
                            .map(id -> firstOffsets.get(id) + " " + fates.get(id))
                            .toList());
            assertThat(reassembler.progress().resumeAt()).isEqualTo(log.size());
        }
    }

    /** A stream's records as key, value, id, and for a segment its index and count. A segment is one letter. */
    private static Deque<String[]> script(String key, Random random, Map<String, String> fates) {
        Deque<String[]> script = new ArrayDeque<>();
        for (int record = 0; record < 6; record++) {
            String id = key + "-" + record;
            String value = "abcdefghij".substring(record, record + 1 + random.nextInt(4));
            List<String[]> pieces = new ArrayList<>();
            for (int index = 0; index < value.length(); index++) {
                pieces.add(new String[] {key, value.substring(index, index + 1), id, "" + index, "" + value.length()});
            }
            Collections.shuffle(pieces, random);
            int fate = random.nextInt(4);
            boolean lost = fate == 0 && pieces.size() > 1;
            script.addAll(
                    fate == 1
                            ? List.<String[]>of(new String[] {key, value, id})
                            : pieces.subList(lost ? 1 : 0, pieces.size()));
            fates.put(id, lost ? "incomplete" : value);
        }
        return script;
    }

    @Test
    void onlyTimeAtTheLogsEndWithTheBrokersUpExpiresARecord() {
        append("cam", "a", "x", "0", "3", "3");
        now = 100 * TIMEOUT;
        append("other", "plain");
        append("cam", "b", "x", "1", "3", "3");
        reassembler.caughtUp(0, now + TIMEOUT - 1, this);
        reassembler.caughtUp(now + 5 * TIMEOUT, now + 6 * TIMEOUT - 1, this);
        assertThat(outcomes).containsExactly("1 plain");

        reassembler.caughtUp(0, now + TIMEOUT, this);
        append("cam", "c", "x", "2", "3", "3");
        assertThat(outcomes).containsExactly("1 plain", "0 incomplete");
    }

    @Test
    void inABacklogARecordExpiresOnceTheLogHasPassedItByBothTimeAndBytes() {
        append("cam", "a", "x", "0", "2", "2");
        logTime = 100 * TIMEOUT;
        append("clock-ahead", "plain");
        logTime = 0;
        append("busy", "p".repeat(20_000));
        assertThat(reassembler.openRecords()).isOne();

        logTime = TIMEOUT + 1;
        append("busy", "plain");
        assertThat(outcomes).endsWith("0 incomplete");
    }

    @Test
    void theRecordThatHasWaitedLongestMakesRoom() {
        String third = "s".repeat(1880);
        for (String key : List.of("a", "b", "c", "d")) {
            append(key, third, "id", "0", "3", "5000");
        }
        assertThat(outcomes).isEmpty();
        append("a", third, "id", "1", "3", "5000");

        assertThat(outcomes).containsExactly("1 incomplete");
    }

    @Test
    void emptySegmentsAndOneKeysRecordsAreBoundedToo() {
        for (int record = 0; record <= Reassembler.MAX_OPEN_OF_A_KEY; record++) {
            append("cam", "", "id" + record, "0", "60000", "5000");
        }
        assertThat(outcomes).containsExactly("0 incomplete");
        for (int index = 1; index < 200; index++) {
            append("cam", "", "id8", "" + index, "60000", "5000");
        }
        assertThat(reassembler.openRecords()).isZero();
        assertThat(outcomes).hasSize(9).doesNotHaveDuplicates();
    }

    @ParameterizedTest
    @CsvSource({"268435456, false, 6000", "620000, false, 1000", "620000, true, 1000"})
    void thousandsOfStreamsWithHalfARecordOpenLoseOnlyWhatDoesNotFitAndEachHasOneOutcome(
            long room, boolean reversed, int leastWhole) {
        Reassembler.Bounds bounds = new Reassembler.Bounds(5000, room, Duration.ofMillis(TIMEOUT));
        reassembler = new Reassembler(bounds, Progress.at(0), () -> Instant.EPOCH);
        for (int stream = 0; stream < 6000; stream++) {
            append("cam" + stream, "a", "x", "0", "2", "2");
        }
        reassembler = new Reassembler(bounds, reassembler.progress(), () -> Instant.EPOCH);
        log.stream().skip(reassembler.progress().resumeAt()).forEach(record -> reassembler.accept(record, this));
        for (int stream = 0; stream < 6000; stream++) {
            append("cam" + (reversed ? 5999 - stream : stream), "b", "x", "1", "2", "2");
        }

        assertThat(reassembler.openRecords()).isZero();
        assertThat(outcomes.stream().map(outcome -> outcome.split(" ", 2)[0]))
                .hasSize(6000)
                .doesNotHaveDuplicates();
        assertThat(outcomes).filteredOn(outcome -> outcome.endsWith(" ab")).hasSizeGreaterThanOrEqualTo(leastWhole);
    }

    @Test
    void onlyTheLatestIdsAreRemembered() {
        for (int record = 0; record < Reassembler.REMEMBERED + 10; record++) {
            append("cam", "a", "id" + record, "0", "1", "1");
        }
        assertThat(reassembler.progress().finished()).hasSize(Reassembler.REMEMBERED);
    }

    @ParameterizedTest
    @CsvSource({
        "-, 2, 4, UNREADABLE_RECORD",
        "one, 2, 4, UNREADABLE_RECORD",
        "-1, 2, 4, UNREADABLE_RECORD",
        "2, 2, 4, UNREADABLE_RECORD",
        "1, 0, 4, UNREADABLE_RECORD",
        "1, 3, 4, UNREADABLE_RECORD",
        "1, 2, 5, UNREADABLE_RECORD",
        "1, 2, 99999999999999999999, UNREADABLE_RECORD",
        "1, 2, 999999999999, TOO_LARGE",
        "1, 999999999999, 4, TOO_LARGE"
    })
    void wrongHeadersRefuseTheirRecordOnceAtItsFirstOffset(String index, String count, String length, String code) {
        append("cam", "ab", "x", "0", "2", "4");
        append("cam", "cd", "x", index, count, length);
        append("cam", "cd", "x", "1", "2", "4");

        assertThat(outcomes).containsExactly("0 " + code);
    }

    @Test
    void segmentsThatDoNotAddUpOrHaveNoIdAreRefusedButSpacesAreNot() {
        append("cam", "a", "short", "0", "1", "2");
        append("cam", "abc", "long", "0", "2", "2");
        append("cam", "a", "-", "0", "1", "1");
        append("cam", "a", "spaced", " 0", "1\n", "01");

        assertThat(outcomes)
                .containsExactly("0 UNREADABLE_RECORD", "1 UNREADABLE_RECORD", "2 UNREADABLE_RECORD", "3 a");
    }

    @Test
    void anOutcomeThatTheListenerRefusesIsStillOwedAfterARestore() {
        append("cam", "a", "x", "0", "2", "2");
        failing = true;
        assertThatThrownBy(() -> append("cam", "b", "x", "1", "2", "2")).hasMessage("not now");
        failing = false;
        restore(0);

        assertThat(outcomes).containsExactly("0 ab");
    }

    @Test
    void aRecordWhoseFirstSegmentRetentionDeletedGetsOneOutcome() {
        append("cam", "a", "x", "0", "3", "3");
        append("cam", "b", "x", "1", "3", "3");
        restore(1);
        append("cam", "c", "x", "2", "3", "3");
        reassembler.caughtUp(0, TIMEOUT, this);

        assertThat(outcomes).containsExactly("0 incomplete");
    }

    @Test
    void aTopicThatWasMadeAnewIsNotTakenForWhatWasRead() {
        reassembler = from(new Progress(50, List.of(new Progress.Open(1, 40)), List.of()));
        append("cam", "fresh");

        assertThat(outcomes).containsExactly("40 incomplete", "0 fresh");
    }

    /** Savepoints hold this number. */
    @Test
    void anIdsDigestIsAsReleased() {
        append("cam", "a", "x", "0", "1", "1");

        assertThat(reassembler.progress().finished()).containsExactly(0xA13B4729B22D6663L);
    }
}
