package io.tensorfeed.testing;

import io.tensorfeed.cpu.CpuEngine;
import io.tensorfeed.engine.Conversion;
import io.tensorfeed.engine.Engine;
import io.tensorfeed.engine.EngineStats;
import io.tensorfeed.engine.ImageDecoder;
import io.tensorfeed.engine.Surface;
import io.tensorfeed.engine.Work;
import io.tensorfeed.layout.RejectedFrameException;
import io.tensorfeed.schemas.ByteSlice;
import io.tensorfeed.settings.Backend;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.function.IntFunction;
import java.util.stream.IntStream;

/** The CPU's engine, with a test's hand on what goes in, what comes out, and when. */
public final class PlantedEngine implements Engine {
    private final Engine real = new CpuEngine();
    private final List<CompletableFuture<Void>> started = new ArrayList<>();
    private int finished;

    public Consumer<Work> before = work -> {};
    public Consumer<byte[]> after = tensor -> {};
    /** Whether a frame is done only when {@link #complete} says so, or when it is waited for. */
    public boolean late;

    public int depth = Integer.MAX_VALUE;
    public RuntimeException failure;
    public RuntimeException closeFailure;
    public int waits;
    public int closes;

    public int offered() {
        return started.size();
    }

    /** Ends the work of the oldest frame that is not done. */
    public void complete() {
        started.stream()
                .filter(done -> !done.isDone())
                .findFirst()
                .orElseThrow()
                .complete(null);
    }

    public void failIfBroken() {
        if (failure != null) {
            throw failure;
        }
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
    public ImageDecoder images() {
        return real.images();
    }

    @Override
    public Conversion start(Surface surface, Work work) throws RejectedFrameException {
        failIfBroken();
        if (started.size() - finished == depth) {
            return null;
        }
        CompletableFuture<Void> done = late ? new CompletableFuture<>() : CompletableFuture.completedFuture(null);
        started.add(done);
        before.accept(work);
        Conversion conversion = real.start(surface, work);
        return new Conversion() {
            @Override
            public boolean isDone() {
                failIfBroken();
                return done.isDone();
            }

            @Override
            public void await() {
                waits++;
                done.complete(null);
            }

            @Override
            public void whenDone(Runnable wake) {
                done.thenRun(wake);
            }

            @Override
            public Map<String, Long> finish(IntFunction<ByteSlice> buffers) {
                finished++;
                Map<String, Long> timings = conversion.finish(buffers);
                IntStream.range(0, work.tasks().size())
                        .forEach(task -> after.accept(buffers.apply(task).array()));
                return timings;
            }
        };
    }

    @Override
    public EngineStats stats() {
        return new EngineStats(5, 6, 7, 8, 9, 10, 11, 12, 13);
    }

    @Override
    public void close() {
        closes++;
        if (closeFailure != null) {
            throw closeFailure;
        }
    }
}
