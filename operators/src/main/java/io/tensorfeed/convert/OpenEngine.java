package io.tensorfeed.convert;

import io.tensorfeed.cpu.CpuEngine;
import io.tensorfeed.cuda.CudaEngine;
import io.tensorfeed.engine.BackendUnavailableException;
import io.tensorfeed.engine.Engine;
import io.tensorfeed.finish.FinishingDevice;
import io.tensorfeed.schemas.Internal;
import io.tensorfeed.settings.Backend;
import io.tensorfeed.settings.Slot;
import org.jspecify.annotations.Nullable;

/**
 * An engine, and why it is not the one that would have been best.
 *
 * @param cudaProblem why {@link Backend#AUTO} took the CPU; otherwise null
 */
@Internal
public record OpenEngine(Engine engine, @Nullable String cudaProblem) {
    /**
     * Opens the backend that the settings ask for.
     *
     * @throws BackendUnavailableException if that is CUDA, and it cannot run here
     */
    public static OpenEngine of(ConverterSettings settings, Slot slot) {
        if (settings.backend() == Backend.CPU) {
            return new OpenEngine(new CpuEngine(), null);
        }
        try {
            return new OpenEngine(CudaEngine.open(settings.gpu(), slot), null);
        } catch (BackendUnavailableException e) {
            if (settings.backend() == Backend.CUDA) {
                throw e;
            }
            return new OpenEngine(new CpuEngine(), e.getMessage());
        }
    }

    /** Null where tensors are made on the host. */
    @Nullable
    FinishingDevice finishing() {
        return engine instanceof CudaEngine cuda ? cuda.finishing() : null;
    }
}
