package io.tensorfeed.cuda;

import io.tensorfeed.cuda.driver.DriverException;
import io.tensorfeed.cuda.driver.OutOfGpuMemoryException;
import io.tensorfeed.cuda.driver.Resources;
import io.tensorfeed.engine.BackendUnavailableException;
import io.tensorfeed.engine.Engine;
import io.tensorfeed.engine.FatalDeviceException;
import io.tensorfeed.settings.GpuSettings;
import io.tensorfeed.settings.Slot;
import java.util.List;
import java.util.concurrent.locks.Lock;
import java.util.function.Supplier;

/** Opens an engine, or says why it cannot be opened. */
final class CudaStart {
    private CudaStart() {}

    static Engine open(SlotContexts contexts, GpuSettings settings, Slot slot) {
        Lock turn = settings.diagnostics() ? contexts.turn() : null;
        if (turn != null) {
            turn.lock();
        }
        try {
            return openMakingRoom(contexts, settings, slot);
        } catch (FatalDeviceException e) {
            throw contexts.failures().report(e, null, List.of(), false);
        } catch (OutOfGpuMemoryException e) {
            throw new BackendUnavailableException(
                    "the GPU has no room for another slot's context: " + e.getMessage(), e);
        } catch (DriverException e) {
            throw new BackendUnavailableException("CUDA cannot be used: " + e.getMessage(), e);
        } finally {
            if (turn != null) {
                turn.unlock();
            }
        }
    }

    /** While a slot restarts, its neighbours' pools can grow into the room that its context had. */
    private static Engine openMakingRoom(SlotContexts contexts, GpuSettings settings, Slot slot) {
        Supplier<Engine> open = () -> {
            Resources resources = new Resources();
            return resources.orClose(() -> new CudaEngine(contexts, settings, slot, resources));
        };
        try {
            return open.get();
        } catch (OutOfGpuMemoryException first) {
            Engine engine = contexts.pools(slot).claim(() -> {
                try {
                    return open.get();
                } catch (OutOfGpuMemoryException again) {
                    return null;
                }
            });
            if (engine == null) {
                throw first;
            }
            return engine;
        }
    }
}
