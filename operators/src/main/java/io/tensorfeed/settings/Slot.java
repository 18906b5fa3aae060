package io.tensorfeed.settings;

import java.util.List;

/**
 * Where a converter runs. Converters with the same id share one CUDA context, and slots spread over the GPUs.
 *
 * @param gpus the {@code nvidia-smi} indexes of the GPUs that may be used; empty for all that CUDA sees
 */
public record Slot(String id, List<Integer> gpus) {
    public Slot {
        gpus = List.copyOf(gpus);
    }

    /** A slot that may use any GPU. */
    public static Slot named(String id) {
        return new Slot(id, List.of());
    }
}
