package io.tensorfeed.cpu;

import io.tensorfeed.engine.DecoderKind;
import io.tensorfeed.engine.Engine;
import io.tensorfeed.engine.EngineStats;
import io.tensorfeed.engine.Micros;
import io.tensorfeed.engine.Outcome;
import io.tensorfeed.engine.TensorArrays;
import io.tensorfeed.engine.Work;
import io.tensorfeed.layout.ImageFrame;
import io.tensorfeed.layout.RawFrame;
import io.tensorfeed.layout.RejectedFrameException;
import io.tensorfeed.settings.Backend;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Converts each frame on the calling thread, as it is offered. */
public final class CpuEngine implements Engine {
    private final TensorArrays arrays;
    private @Nullable Outcome ready;

    public CpuEngine(TensorArrays arrays) {
        this.arrays = arrays;
    }

    @Override
    public Backend backend() {
        return Backend.CPU;
    }

    @Override
    public @Nullable String device() {
        return null;
    }

    @Override
    public boolean offer(Work work) {
        if (ready != null) {
            return false;
        }
        try {
            ready = convert(work);
        } catch (RejectedFrameException e) {
            ready = new Outcome.Rejected(e.finding());
        } catch (OutOfMemoryError e) {
            ready = Outcome.noHeapFor(work, e);
        }
        return true;
    }

    @Override
    public @Nullable Outcome poll() {
        Outcome outcome = ready;
        ready = null;
        return outcome;
    }

    @Override
    public Outcome take() {
        return Objects.requireNonNull(poll(), "no frame is in flight");
    }

    @Override
    public EngineStats stats() {
        return EngineStats.NONE;
    }

    @Override
    public void close() {
        ready = null;
    }

    private Outcome convert(Work work) throws RejectedFrameException {
        Map<String, Long> timings = new LinkedHashMap<>();
        RawFrame frame;
        DecoderKind decoder = null;
        if (work.frame() instanceof ImageFrame image) {
            long start = System.nanoTime();
            frame = image.decodeOnHost();
            decoder = DecoderKind.HOST;
            timings.put("decode", Micros.since(start));
        } else {
            frame = (RawFrame) work.frame();
        }
        long start = System.nanoTime();
        PixelReader reader = new PixelReader(frame.raster(), frame.array(), frame::rowStart);
        List<byte[]> tensors = arrays.take(work);
        for (int task = 0; task < tensors.size(); task++) {
            Strip.render(
                    reader, frame.raster().sampling().isDeep(), work.tasks().get(task), tensors.get(task));
        }
        timings.put("convert", Micros.since(start));
        return new Outcome.Converted(tensors, decoder, timings);
    }
}
