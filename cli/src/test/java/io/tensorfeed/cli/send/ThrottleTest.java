package io.tensorfeed.cli.send;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class ThrottleTest implements Throttle.Timer {
    private static final long MILLI = 1_000_000;

    private long now;

    @Override
    public long nanos() {
        return now;
    }

    @Override
    public void sleep(long nanos) {
        now += nanos;
    }

    /** Each admitted picture as INDEX@MILLISECOND, where reading a picture takes {@code readMillis}. */
    private List<String> admitted(Throttle throttle, int pictures, long periodNanos, long readMillis) throws Exception {
        List<String> admitted = new ArrayList<>();
        for (int index = 0; index < pictures; index++, now += readMillis * MILLI) {
            if (throttle.admit(periodNanos)) {
                admitted.add(index + "@" + Math.round(now / (double) MILLI));
            }
        }
        return admitted;
    }

    @Test
    void aRateLimitThinsARecordingEvenlyWithoutSlowingIt() throws Exception {
        assertThat(admitted(new Throttle(10.0, false, true, this), 10, 33_333_333, 0))
                .containsExactly("0@0", "3@0", "6@0", "9@0");
    }

    @Test
    void paceSendsAPictureWhenItMustBeDecodedAndDoesNotWaitOutAJump() throws Exception {
        Throttle throttle = new Throttle(null, true, false, this);
        List<Long> sent = new ArrayList<>();
        for (long[] shownAndLead : new long[][] {{0, 0}, {120, 80}, {80, 0}, {900_000, 0}, {900_040, 0}}) {
            throttle.admitAt(5_000_000 + shownAndLead[0] * 1000, shownAndLead[1] * 1000);
            sent.add(now / MILLI);
        }
        assertThat(sent).containsExactly(0L, 40L, 80L, 80L, 120L);
    }

    @Test
    void paceFollowsTheRecordingWhateverReadingCosts() throws Exception {
        assertThat(admitted(new Throttle(null, true, false, this), 3, 50 * MILLI, 7))
                .containsExactly("0@0", "1@50", "2@100");
    }

    @Test
    void imagesAreAllSentAtTheRateThatIsAsked() throws Exception {
        assertThat(admitted(new Throttle(2.0, false, false, this), 3, 0, 1)).containsExactly("0@0", "1@500", "2@1000");
    }

    @Test
    void aPipeWithNoTimesIsThinnedByArrival() throws Exception {
        assertThat(admitted(new Throttle(5.0, false, true, this), 9, 0, 50)).containsExactly("0@0", "4@200", "8@400");
    }

    @Test
    void aHoldUpIsNotMadeUpForInABurst() throws Exception {
        Throttle throttle = new Throttle(null, true, false, this);
        throttle.admit(0);
        now += 5_000 * MILLI;

        assertThat(admitted(throttle, 3, 0, 0)).containsExactly("0@5000", "1@5040", "2@5080");
    }
}
