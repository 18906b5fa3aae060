package io.tensorfeed.bench;

import io.tensorfeed.cuda.driver.Resource;
import java.io.IOException;
import java.util.Locale;

/** Something to time, whose output has been checked by the time it is open. */
interface Contender extends Resource {
    /** Thrown where this machine lacks what a contender needs, which is no failure. */
    final class MissingException extends IOException {
        private static final long serialVersionUID = 1L;

        MissingException(String message) {
            super(message);
        }
    }

    TimedRound run(double seconds) throws Exception;

    /** Runs without being measured, so that code is compiled and buffers are made before the timed rounds. */
    default void warmUp(double seconds) throws Exception {
        run(seconds);
    }

    /** How far its worst checked tensor was from the CPU backend's, in levels of 255 on average; NaN if it makes none. */
    double levelsOff();

    @Override
    default void close() {}

    static double requireWithin(double levels, double tolerance) {
        if (!(levels <= tolerance)) {
            throw new IllegalStateException(
                    String.format(Locale.ROOT, "its output is %.2f levels from the CPU backend's", levels));
        }
        return levels;
    }
}
