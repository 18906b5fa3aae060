package io.tensorfeed.health;

import io.tensorfeed.schemas.FindingCode;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.time.Duration;
import java.util.Locale;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Learns a stream's rate from windows of its records' times, and notices when it falls to under a third. A stream that
 * sends in bursts never has a usual rate.
 */
final class UsualRate {
    private static final long LEAST_WINDOW_MILLIS = 10_000;
    private static final int LEAST_RECORDS_A_WINDOW = 10;
    private static final int WINDOWS_TO_LEARN = 6;

    /** Two, so that one hiccup is no fault. */
    private static final int WINDOWS_TO_WARN = 2;

    private static final Duration TO_ACCEPT = Duration.ofDays(1);

    /** Records a second. */
    private double usual;

    private int steadyWindows;
    private int lowWindows;
    private long lowMillis;

    // The present window is not saved.
    private @Nullable Long startMillis;
    private long records;

    /** Leaves out the time since the last window, such as an outage. */
    void restartAt(long millis) {
        startMillis = millis;
        records = 0;
    }

    Optional<Verdict> count(long millis) {
        if (startMillis == null || millis < startMillis) {
            restartAt(millis);
            return Optional.empty();
        }
        records++;
        long length = millis - startMillis;
        if (length < LEAST_WINDOW_MILLIS
                || (records < LEAST_RECORDS_A_WINDOW && usual * length < LEAST_RECORDS_A_WINDOW * 1e3)) {
            return Optional.empty();
        }
        double rate = records * 1e3 / length;
        restartAt(millis);
        return judge(rate, length);
    }

    private Optional<Verdict> judge(double rate, long millis) {
        boolean isLow = rate < usual / (lowWindows < WINDOWS_TO_WARN ? 3 : 2);
        if (isLow && steadyWindows == WINDOWS_TO_LEARN && lowMillis < TO_ACCEPT.toMillis()) {
            lowWindows = Math.min(WINDOWS_TO_WARN, lowWindows + 1);
            lowMillis += millis;
            return lowWindows < WINDOWS_TO_WARN
                    ? Optional.empty()
                    : Optional.of(Verdict.found(
                            FindingCode.RATE_LOW,
                            String.format(
                                    Locale.ROOT,
                                    "the stream sends %.3g frames a second, and usually %.3g; check the camera's link and its producer's load",
                                    rate,
                                    usual)));
        }
        if (rate > usual / 2 && rate < usual * 2) {
            usual += (rate - usual) / 8;
            steadyWindows = Math.min(WINDOWS_TO_LEARN, steadyWindows + 1);
        } else if (isLow || steadyWindows < WINDOWS_TO_LEARN) {
            usual = rate;
            steadyWindows = 0;
        } else {
            // A burst, such as a producer's catching up, must not make the old rate look low.
            usual *= rate > usual ? 1.05 : 0.95;
        }
        lowWindows = 0;
        lowMillis = 0;
        return Optional.of(Verdict.free(FindingCode.RATE_LOW));
    }

    void save(DataOutputStream out) throws IOException {
        out.writeDouble(usual);
        out.writeByte(steadyWindows);
        out.writeByte(lowWindows);
        out.writeLong(lowMillis);
    }

    void restore(DataInputStream in) throws IOException {
        usual = in.readDouble();
        steadyWindows = in.readByte();
        lowWindows = in.readByte();
        lowMillis = in.readLong();
    }
}
