package io.tensorfeed.model;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.MINUTES;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class SteadyBatchTest {
    private final SteadyBatch batch = new SteadyBatch();

    @Test
    void theSizeRisesAtOnceAndHalvesOnceAMinute() {
        assertThat(batch.sizeFor(5, MINUTES.toNanos(-1))).isEqualTo(8);

        assertThat(IntStream.range(0, 5).map(minute -> batch.sizeFor(1, MINUTES.toNanos(minute))))
                .containsExactly(4, 2, 1, 1, 1);
    }

    @Test
    void manyRunsDoNotBringAHalvingSooner() {
        batch.sizeFor(16, 0);

        assertThat(IntStream.range(0, 60_000).map(millis -> batch.sizeFor(1, MILLISECONDS.toNanos(millis))))
                .containsOnly(16);
    }

    @Test
    void aBatchThatNeedsTheSizeStartsTheWaitAgain() {
        batch.sizeFor(16, 0);
        batch.sizeFor(9, SECONDS.toNanos(59));

        assertThat(batch.sizeFor(8, SECONDS.toNanos(118))).isEqualTo(16);
        assertThat(batch.sizeFor(8, SECONDS.toNanos(119))).isEqualTo(8);
    }

    @Test
    void halvingsThatAreUndoneBecomeHourly() {
        List<Integer> halvedAt = new ArrayList<>();
        batch.sizeFor(16, 0);
        for (int minute = 0; minute <= 180; minute++) {
            if (batch.sizeFor(2, MINUTES.toNanos(minute)) < 16) {
                halvedAt.add(minute);
                batch.sizeFor(16, MINUTES.toNanos(minute));
            }
        }

        assertThat(halvedAt).containsExactly(1, 5, 21, 81, 141);
    }

    @Test
    void aHalvingThatHoldsMakesTheWaitShortAgain() {
        batch.sizeFor(16, 0);
        batch.sizeFor(2, MINUTES.toNanos(1));
        batch.sizeFor(16, MINUTES.toNanos(1));
        assertThat(batch.sizeFor(2, MINUTES.toNanos(4))).isEqualTo(16);
        assertThat(batch.sizeFor(2, MINUTES.toNanos(5))).isEqualTo(8);

        batch.sizeFor(16, MINUTES.toNanos(6));

        assertThat(batch.sizeFor(2, MINUTES.toNanos(7))).isEqualTo(8);
    }
}
