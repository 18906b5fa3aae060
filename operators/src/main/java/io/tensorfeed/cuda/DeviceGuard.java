package io.tensorfeed.cuda;

import io.tensorfeed.cuda.driver.Context;
import io.tensorfeed.cuda.driver.DriverException;
import io.tensorfeed.cuda.driver.Resources;
import io.tensorfeed.cuda.memory.BufferPool;
import io.tensorfeed.cuda.schedule.ScheduleRunner;
import io.tensorfeed.engine.FatalDeviceException;
import io.tensorfeed.engine.ImageDecoder;
import java.util.Objects;
import java.util.concurrent.locks.Lock;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Stands around each of an engine's calls to the driver. It makes the context current, and names the frames in flight
 * when the device fails. In the diagnostic mode every other slot of the process waits meanwhile: an error spoils all
 * contexts, so only then is the blame sure.
 */
final class DeviceGuard {
    /** Something that calls the driver. */
    interface Call<T extends @Nullable Object, E extends Exception> {
        @Nullable
        T run() throws E;
    }

    private final Context context;
    private final BufferPool pool;
    private final ScheduleRunner runner;
    private final FailureRecord failures;
    private final @Nullable Lock turn;
    private boolean decoding;
    private boolean closed;

    /** {@code turn} is null except in the diagnostic mode. */
    DeviceGuard(Context context, BufferPool pool, ScheduleRunner runner, FailureRecord failures, @Nullable Lock turn) {
        this.context = context;
        this.pool = pool;
        this.runner = runner;
        this.failures = failures;
        this.turn = turn;
    }

    <T, E extends Exception> @Nullable T call(Call<T, E> call) throws E {
        if (turn != null) {
            turn.lock();
        }
        try {
            context.makeCurrent();
            return call.run();
        } catch (FatalDeviceException e) {
            throw failures.report(e, place(), pool.inUse(), turn != null);
        } catch (DriverException e) {
            DriverException placed = new DriverException(FailureRecord.describe(e, place(), pool.inUse()));
            placed.addSuppressed(e);
            throw placed;
        } finally {
            if (turn != null) {
                turn.unlock();
            }
        }
    }

    void run(Runnable call) {
        call(() -> {
            call.run();
            return null;
        });
    }

    boolean holds(BooleanSupplier question) {
        return Objects.requireNonNull(call(question::getAsBoolean));
    }

    /** Guards a decoding that has just started. The diagnostic mode sees it through first. */
    ImageDecoder.Decoding watch(ImageDecoder.Decoding started) {
        if (turn != null) {
            started.await();
        }
        return new ImageDecoder.Decoding(started.done(), () -> {
            decoding = true;
            try {
                return Objects.requireNonNull(call(started.finisher()::finish));
            } finally {
                decoding = false;
            }
        });
    }

    /** Closes the engine's resources once, even if its context cannot be made current. */
    void close(Resources resources) {
        if (!closed) {
            closed = true;
            try (resources) {
                run(resources::close);
            }
        }
    }

    private @Nullable String place() {
        return turn != null && decoding ? "the decoding" : runner.place();
    }
}
