package io.tensorfeed.convert;

import io.tensorfeed.engine.Engine;
import io.tensorfeed.engine.EngineStats;
import io.tensorfeed.engine.Outcome;
import io.tensorfeed.engine.Work;
import io.tensorfeed.settings.Backend;
import java.util.function.Consumer;

/** A real engine, with a test's hand on what goes in and what comes out. */
record PlantedEngine(Engine real, Faults faults) implements Engine {
    static final class Faults {
        Consumer<Work> before = work -> {};
        Consumer<byte[]> after = tensor -> {};
        int offered;
    }

    @Override
    public Backend backend() {
        return real.backend();
    }

    @Override
    public String device() {
        return "GPU 7";
    }

    @Override
    public boolean offer(Work work) {
        faults.offered++;
        faults.before.accept(work);
        return real.offer(work);
    }

    @Override
    public Outcome poll() {
        return planted(real.poll());
    }

    @Override
    public Outcome take() {
        return planted(real.take());
    }

    @Override
    public EngineStats stats() {
        return real.stats();
    }

    @Override
    public void close() {
        real.close();
    }

    private Outcome planted(Outcome outcome) {
        if (outcome instanceof Outcome.Converted converted) {
            converted.tensors().forEach(faults.after);
        }
        return outcome;
    }
}
