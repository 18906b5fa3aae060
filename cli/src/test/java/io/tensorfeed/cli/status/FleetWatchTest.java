package io.tensorfeed.cli.status;

import static io.tensorfeed.cli.status.Statuses.failing;
import static io.tensorfeed.cli.status.Statuses.faulty;
import static io.tensorfeed.cli.status.Statuses.healthy;
import static io.tensorfeed.cli.status.Statuses.slot;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import io.tensorfeed.cli.status.CameraRow.Health;
import io.tensorfeed.cli.status.Episodes.Episode;
import io.tensorfeed.schemas.status.Preview;
import io.tensorfeed.schemas.status.SlotStatus;
import io.tensorfeed.schemas.status.StatusCodec;
import io.tensorfeed.schemas.status.StreamStatus;
import io.tensorfeed.schemas.status.StreamStatus.Count;
import io.tensorfeed.schemas.status.StreamStatus.Reason;
import io.tensorfeed.schemas.status.StreamStatus.State;
import java.nio.charset.StandardCharsets;
import java.time.Instant;
import java.util.List;
import java.util.Map;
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
    void ingestsReasonWinsUntilItStopsAndFramesCome() {
        add(
                faulty(now - 1000, "gate", State.DOWN, "CAMERA_DOWN", "refused"),
                faulty(now, "gate", State.DOWN, "STREAM_SILENT", "silent"),
                faulty(now, "new", State.DOWN, "CAMERA_DOWN", "401"));
        assertThat(rows()).extracting(row -> row.lastReason().message()).containsExactly("refused", "401");

        now += 5000;
        add(healthy(now, "gate", 25));
        assertThat(rows())
                .as("a slot that lags still has frames")
                .extracting(CameraRow::state)
                .containsOnly(Health.DOWN);
        now += 5000;
        add(healthy(now, "gate", 25));
        assertThat(rows()).extracting(CameraRow::state).containsExactly(Health.DOWN, Health.OK);

        now += 11_000;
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

    @Test
    void theCopyThatAStreamLeftOnAnotherPartitionDoesNotCount() {
        add(faulty(now, "a", State.DOWN, "STREAM_SILENT", "old"), healthy(now - 1000, "a", 25));
        assertThat(rows()).extracting(CameraRow::state).containsExactly(Health.OK);
        add(healthy(now, "b", 25), faulty(now, "b", State.DOWN, "STREAM_SILENT", "old"));
        CameraWatch.Detail detail = fleet.camera("b").orElseThrow();
        assertThat(detail.camera().state()).isEqualTo(Health.OK);
        assertThat(detail.rate().values()).containsExactly(25f);
        assertThat(detail.episodes()).isEmpty();
        now += 21_000;
        add(faulty(now, "b", State.DOWN, "STREAM_SILENT", "old"));
        assertThat(rows()).extracting(CameraRow::state).containsExactly(Health.DOWN, Health.UNKNOWN);
    }

    @Test
    void aPreviewWithNoRecipesWaitsUntilOneWithThemIsOld() {
        long first = now;
        add(previewed(List.of(new Preview.RecipeView(null, List.of()))));
        now += 29_000;
        add(previewed(List.of()));
        assertThat(rows().get(0).previewMillis()).isEqualTo(first);
        now += 1000;
        add(previewed(List.of()));
        assertThat(rows().get(0).previewMillis()).isEqualTo(now);
    }

    @Test
    void aSlotThatLagsHasItsNotice() {
        add(loaded(25, 20), healthy(now, "a", 25));
        assertThat(notice()).isEmpty();
        add(loaded(25, 21));
        assertThat(notice()).contains(Notice.Kind.INCOMPLETE);
        assertThat(fleet.overview().notice().title()).endsWith("is 21 s behind");
    }

    @Test
    void anEmptyListSaysWhetherNothingCameOrAllIsRejectedOrHasEnded() {
        add(loaded(0, 0));
        assertThat(fleet.overview().notice()).isEqualTo(Notice.NO_CAMERAS);
        add(loaded(25, 0));
        assertThat(fleet.overview().notice()).isEqualTo(Notice.ALL_REJECTED);
        add(StatusCodec.encode(status(State.ENDED)));
        assertThat(rows()).isEmpty();
        assertThat(fleet.overview().notice()).isEqualTo(Notice.ALL_ENDED);
        add(faulty(now, "a", State.DOWN, "CAMERA_DOWN", "refused"));
        assertThat(rows()).extracting(CameraRow::state).containsExactly(Health.DOWN);
    }

    @Test
    void anotherJobsStatusesDoNotPassForThoseOfTheJobThatIsMeant() {
        add(slot(now, 0, 1), healthy(now, "a", 25));
        assertThat(fleet.overview().expecting("job").notice()).isNull();
        assertThat(fleet.overview().expecting("other").notice()).isEqualTo(Notice.jobDown("other"));
    }

    private StreamStatus status(State state) {
        return new StreamStatus(now, "a", state, now, now, 25, List.of(), List.of(), null, null);
    }

    private byte[] previewed(List<Preview.RecipeView> views) {
        return StatusCodec.encode(status(State.OK).with(new Preview(now, 8, 8, new byte[0], views)));
    }

    private byte[] loaded(double recordRate, double lagSeconds) {
        return StatusCodec.encode(
                new SlotStatus(now, "job", 0, 1, "cpu", null, recordRate, 0, lagSeconds, 0, 0, Map.of(), null, null));
    }
}
