package io.tensorfeed.cli.status;

import static io.tensorfeed.cli.status.Statuses.failing;
import static io.tensorfeed.cli.status.Statuses.faulty;
import static io.tensorfeed.cli.status.Statuses.healthy;
import static io.tensorfeed.cli.status.Statuses.slot;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import io.tensorfeed.cli.status.CameraRow.Health;
import io.tensorfeed.cli.status.Episodes.Episode;
import io.tensorfeed.schemas.status.StreamStatus.Count;
import io.tensorfeed.schemas.status.StreamStatus.Reason;
import io.tensorfeed.schemas.status.StreamStatus.State;
import java.nio.charset.StandardCharsets;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class FleetWatchTest {
    private long now = 1_800_000_000_000L;
    private final FleetWatch fleet = new FleetWatch(() -> Instant.ofEpochMilli(now));

    private void add(byte[]... records) {
        Stream.of(records).forEach(record -> fleet.add(record, 0));
    }

    private List<CameraRow> rows() {
        return fleet.overview().cameras();
    }

    private Optional<Notice.Kind> notice() {
        return Optional.ofNullable(fleet.overview().notice()).map(Notice::kind);
    }

    @Test
    void theWorstComeFirstWithTheirCommonestFinding() {
        add(
                slot(now, 0, 1),
                healthy(now, "a", 25),
                faulty(now, "b", State.WARNING, "DARK", "dark"),
                failing(now, "c", new Count("SEQUENCE_GAP", "gap", 1), new Count("CORRUPT_IMAGE", "cut", 20)),
                faulty(now, "d", State.DOWN, "STREAM_SILENT", "silent"));

        assertThat(rows()).extracting(CameraRow::id).containsExactly("d", "c", "b", "a");
        assertThat(rows().get(1).problems()).extracting(Reason::code).containsExactly("CORRUPT_IMAGE", "SEQUENCE_GAP");
        assertThat(notice()).isEmpty();
    }

    @Test
    void eachWayOfKnowingTooLittleHasItsNotice() {
        assertThat(notice()).contains(Notice.Kind.EMPTY);
        add(slot(now, 0, 2));
        assertThat(notice()).contains(Notice.Kind.INCOMPLETE);
        add(slot(now, 1, 2));
        assertThat(notice()).contains(Notice.Kind.NO_CAMERAS);
        add(healthy(now, "a", 25));
        assertThat(notice()).isEmpty();

        now += 21_000;
        assertThat(notice()).contains(Notice.Kind.JOB_DOWN);
        assertThat(rows()).extracting(CameraRow::state, CameraRow::rate).containsExactly(tuple(Health.UNKNOWN, null));

        add(slot(now, 0, 1), healthy(now, "a", 25));
        assertThat(notice()).isEmpty();
    }

    @Test
    void aWrongClockNeitherKillsAJobNorKeepsOneAlive() {
        fleet.add(slot(now - 600_000, 0, 1), now - 500);
        assertThat(notice()).contains(Notice.Kind.NO_CAMERAS);
        add(slot(now + 600_000, 0, 1));
        now += 21_000;
        assertThat(notice()).contains(Notice.Kind.JOB_DOWN);
    }

    @Test
    void ingestsReasonWinsUntilAFrameComes() {
        add(
                faulty(now - 1000, "gate", State.DOWN, "CAMERA_DOWN", "refused"),
                faulty(now, "gate", State.DOWN, "STREAM_SILENT", "silent"),
                faulty(now, "new", State.DOWN, "CAMERA_DOWN", "401"));
        assertThat(rows()).extracting(row -> row.lastReason().message()).containsExactly("refused", "401");

        now += 5000;
        add(healthy(now, "gate", 25));
        assertThat(rows()).extracting(CameraRow::state).containsExactly(Health.DOWN, Health.OK);

        now += 16_000;
        assertThat(rows()).extracting(CameraRow::id).containsExactly("gate");
    }

    @Test
    void historyThatIsReadBackwardsLeavesThePresentAlone() {
        Count cut = new Count("CORRUPT_IMAGE", "cut", 10);
        add(healthy(now, "a", 25), failing(now - 20_000, "a", cut), failing(now - 25_000, "a", cut));
        add(failing(now - 100_000, "a", cut), healthy(now - 3_600_000, "a", 99));

        CameraWatch.Detail detail = fleet.camera("a").orElseThrow();
        assertThat(detail.camera().state()).isEqualTo(Health.OK);
        assertThat(detail.episodes())
                .containsExactly(
                        new Episode("CORRUPT_IMAGE", "cut", now - 30_000, now - 20_000, 20),
                        new Episode("CORRUPT_IMAGE", "cut", now - 105_000, now - 100_000, 10));
        assertThat(detail.rate().startMillis()).isEqualTo(now - 100_000);
        assertThat(detail.rate().values()).hasSize(21).startsWith(5f, 5f, null).endsWith(5f, null, null, 25f);
    }

    @Test
    void aJobsRatesAddUpAndItsLagIsTheWorst() {
        add(slot(now, 0, 2), slot(now - 5000, 1, 2));

        JobWatch.History history = fleet.job("job").orElseThrow();
        assertThat(history.records().values()).endsWith(20f);
        assertThat(history.lag().values()).endsWith(2f);
    }

    @Test
    void memoryIsBoundedAndTheBoundIsTold() {
        add(slot(now, 0, 1));
        IntStream.rangeClosed(0, FleetWatch.MAX_CAMERAS).forEach(i -> add(healthy(now, "c" + i, 1)));
        IntStream.range(0, 100).forEach(i -> add(failing(now, "c0", new Count("CODE_" + i, "", 1))));
        assertThat(rows()).hasSize(FleetWatch.MAX_CAMERAS);
        assertThat(fleet.overview().notice().title()).contains("Only 10000");
        assertThat(fleet.camera("c0").orElseThrow().episodes()).hasSize(Episodes.MAX);

        now += 30_000;
        add(healthy(now, "late", 1));
        assertThat(rows()).extracting(CameraRow::id).containsExactly("late");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "",
                "null",
                "{}",
                "{'kind': 'later'}",
                "{'kind': 'slot'}",
                "{'kind': 'stream', 'streamId': 'a', 'state': 'OK', 'faults': [null], 'findings': []}",
                "{'kind': 'stream', 'streamId': 'a', 'state': 'OK', 'faults': [], 'findings': [{}]}"
            })
    void whatIsNoStatusIsSkipped(String json) {
        add(json.replace('\'', '"').getBytes(StandardCharsets.UTF_8));

        assertThat(rows()).isEmpty();
        assertThat(fleet.overview().notice().title()).contains("not statuses");
    }
}
