package io.tensorfeed.cuda;

import io.tensorfeed.cuda.driver.DriverException;
import io.tensorfeed.engine.Engine;
import io.tensorfeed.engine.EngineStats;
import io.tensorfeed.engine.FatalDeviceException;
import io.tensorfeed.engine.Outcome;
import io.tensorfeed.engine.Work;
import io.tensorfeed.settings.Backend;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.locks.Lock;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Says where an engine was when the device failed. In the diagnostic mode it also sees each frame through before it
 * returns, while every other slot of the process waits: an error spoils all contexts, so only then is the blame sure.
 */
final class GuardedEngine implements Engine {
    private final CudaEngine engine;
    private final FailureRecord record;
    private final @Nullable Lock turn;
    private @Nullable Outcome ready;

    /** {@code turn} is null except in the diagnostic mode. */
    GuardedEngine(CudaEngine engine, FailureRecord record, @Nullable Lock turn) {
        this.engine = engine;
        this.record = record;
        this.turn = turn;
    }

    @Override
    public Backend backend() {
        return engine.backend();
    }

    @Override
    public String device() {
        return engine.device();
    }

    @Override
    public boolean offer(Work work) {
        if (turn == null) {
            return guarded(() -> engine.offer(work));
        }
        if (ready != null) {
            return false;
        }
        ready = guarded(() -> {
            engine.offer(work);
            return engine.take();
        });
        return true;
    }

    @Override
    public @Nullable Outcome poll() {
        if (turn == null) {
            return guarded(() -> Optional.ofNullable(engine.poll())).orElse(null);
        }
        Outcome outcome = ready;
        ready = null;
        return outcome;
    }

    @Override
    public Outcome take() {
        return turn == null ? guarded(engine::take) : Objects.requireNonNull(poll(), "no frame is in flight");
    }

    @Override
    public EngineStats stats() {
        return engine.stats();
    }

    @Override
    public void close() {
        ready = null;
        guarded(() -> {
            engine.close();
            return engine;
        });
    }

    private <T> T guarded(Supplier<T> call) {
        if (turn != null) {
            turn.lock();
        }
        try {
            return call.get();
        } catch (FatalDeviceException e) {
            throw record.report(e, place(), engine.suspects(), turn != null);
        } catch (DriverException e) {
            DriverException placed = new DriverException(FailureRecord.describe(e, place(), engine.suspects()));
            placed.addSuppressed(e);
            throw placed;
        } finally {
            if (turn != null) {
                turn.unlock();
            }
        }
    }

    private @Nullable String place() {
        return turn == null ? null : engine.place();
    }
}
