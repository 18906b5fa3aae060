package io.tensorfeed.cuda;

import io.tensorfeed.settings.ContextKind;
import io.tensorfeed.settings.GpuSettings;
import io.tensorfeed.settings.Slot;
import io.tensorfeed.testing.QueuedEngine;
import java.util.Locale;

/** Opens CUDA engines with the kind of context that {@code -Dtensorfeed.test.context} names. */
final class TestEngines {
    static final ContextKind CONTEXT = ContextKind.valueOf(
            System.getProperty("tensorfeed.test.context", "green").toUpperCase(Locale.ROOT));

    private TestEngines() {}

    static QueuedEngine open(SlotContexts contexts, GpuSettings settings, Slot slot) {
        return new QueuedEngine(CudaStart.open(contexts, settings.withContext(CONTEXT), slot));
    }

    static QueuedEngine open(GpuSettings settings, Slot slot) {
        return open(SlotContexts.ofThisMachine(), settings, slot);
    }
}
