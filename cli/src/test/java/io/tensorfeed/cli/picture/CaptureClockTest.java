package io.tensorfeed.cli.picture;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Clock;
import java.time.Instant;
import java.time.InstantSource;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Times are in milliseconds here. */
class CaptureClockTest {
    private static final PictureLayout LAYOUT = new PictureLayout("h264", 0, 0, null, null);

    private long now;
    private final Clock clock = ((InstantSource) () -> Instant.ofEpochMilli(now)).withZone(ZoneOffset.UTC);
    private final CaptureClock times = new CaptureClock(clock);

    private long read(long arrival, long shown, boolean mayPrecede, boolean live, Long cameraOffset) {
        now = arrival;
        Timing timing =
                new Timing(shown * 1000, 0, mayPrecede, live, cameraOffset == null ? null : cameraOffset * 1000);
        return times.micros(new Picture(LAYOUT, Orientation.UPRIGHT, timing, new byte[0]));
    }

    private long camera(long arrival, long shown, Long cameraOffset) {
        return Math.round(read(arrival, shown, false, true, cameraOffset) / 1000.0);
    }

    @Test
    void aRecordingKeepsItsIntervalsAndEachPassFollowsTheLast() {
        List<Long> captured = new ArrayList<>();
        for (int pass = 0; pass < 2; pass++) {
            times.restart();
            for (long shown : new long[] {500, 800, 600, 700}) {
                captured.add(read(9000, shown, shown != 500, false, null) / 1000);
            }
        }
        assertThat(captured).containsExactly(9000L, 9300L, 9100L, 9200L, 9400L, 9700L, 9500L, 9600L);
    }

    @Test
    void aCamerasIntervalsSurviveTheNetworksDelays() {
        assertThat(List.of(camera(1000, 0, null), camera(1340, 40, null), camera(1341, 80, null)))
                .containsExactly(1000L, 1040L, 1080L);
    }

    @Test
    void aStreamsClockThatRunsSlowDoesNotFallBehind() {
        long last = 0;
        for (long second = 0; second <= 10_000; second++) {
            last = camera(second * 1000 + second / 10, second * 1000, null);
        }
        assertThat(last).isEqualTo(now);
    }

    @Test
    void theCamerasOwnTimeIsReachedAtOnceForwardsAndAtHalfSpeedBackwards() {
        camera(1000, 0, null);
        assertThat(camera(1040, 40, 3000L)).isEqualTo(3040);
        assertThat(List.of(camera(1080, 80, 2970L), camera(1120, 120, 2970L), camera(1160, 160, 2970L)))
                .containsExactly(3060L, 3090L, 3130L);
    }

    @Test
    void aClockThatWasNeverSetIsNotBelieved() {
        long today = 1_800_000_000_000L;
        assertThat(camera(today, 0, 5000L)).isEqualTo(today);
    }

    @Test
    void aJumpOfTheStreamsClockEitherWayIsNotFollowed() {
        camera(1000, 0, null);
        assertThat(camera(2000, 3_600_000, null)).isEqualTo(2000);
        assertThat(camera(3000, 7, null)).isEqualTo(3000);
        assertThat(camera(60_000, 47, null)).isEqualTo(60_000);
    }

    @Test
    void timesRiseInDisplayOrderWhateverTheNetworkAndTheCamerasClockDo() {
        Random random = new Random(16);
        TreeMap<Long, Long> byPlace = new TreeMap<>();
        for (long group = 0; group < 5000; group++) {
            for (long place : new long[] {4 * group + 3, 4 * group + 1, 4 * group, 4 * group + 2}) {
                Long offset = random.nextInt(4) == 0 ? null : random.nextLong(-20_000, 20_000);
                byPlace.put(place, read(group * 160 + random.nextInt(900), place * 40, true, true, offset));
            }
        }
        assertThat(new ArrayList<>(byPlace.values())).isSorted().doesNotHaveDuplicates();
    }

    @ParameterizedTest
    @CsvSource({"1244, false", "1000, false", "1244, true", "900, true"})
    void picturesShownBeforeTheFirstAfterAJumpStillFollowThoseBeforeIt(long arrival, boolean reconnects) {
        long earlier = read(1000, 3_600_000, false, true, null);
        if (reconnects) {
            times.restart();
        }

        TreeMap<Long, Long> byPlace = new TreeMap<>(Map.of(0L, earlier));
        for (long shown : new long[] {400, 200, 100, 300}) {
            byPlace.put(shown, read(arrival, shown, true, true, null));
        }

        assertThat(new ArrayList<>(byPlace.values())).isSorted().doesNotHaveDuplicates();
    }

    @Test
    void aClockThatStepsBackFurtherThanPicturesAreReorderedIsNotFollowed() {
        long last = 0;
        for (long shown = 0; shown < 8000; shown += 40) {
            last = read(1000 + shown, shown, true, true, null);
        }

        assertThat(read(9000, 3000, true, true, null)).isGreaterThan(last);
    }
}
