package io.tensorfeed.cpu;

import io.tensorfeed.engine.Conversion;
import io.tensorfeed.engine.DecoderKind;
import io.tensorfeed.engine.Engine;
import io.tensorfeed.engine.EngineStats;
import io.tensorfeed.engine.ImageDecoder;
import io.tensorfeed.engine.Micros;
import io.tensorfeed.engine.Surface;
import io.tensorfeed.engine.Work;
import io.tensorfeed.layout.ImageFrame;
import io.tensorfeed.layout.RawFrame;
import io.tensorfeed.settings.Backend;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** Does a frame's work on the calling thread, in the call that finishes it. */
public final class CpuEngine implements Engine {
    @Override
    public Backend backend() {
        return Backend.CPU;
    }

    @Override
    public @Nullable String device() {
        return null;
    }

    @Override
    public ImageDecoder images() {
        return (image, work) -> new ImageDecoder.Decoding(CompletableFuture.completedFuture(image), () -> {
            long start = System.nanoTime();
            ImageFrame.Pixels pixels = image.decodeOnHost();
            return new ImageDecoder.Decoded(
                    new Surface.OnHost(pixels.frame()), DecoderKind.HOST, Micros.since(start), pixels.warning());
        });
    }

    @Override
    public Conversion start(Surface surface, Work work) {
        RawFrame frame = ((Surface.OnHost) surface).frame();
        return buffers -> {
            long start = System.nanoTime();
            PixelReader reader = new PixelReader(frame.raster(), frame.array(), frame::rowStart);

            for (int task = 0; task < work.tasks().size(); task++) {
                Strip.render(
                        reader, frame.raster().sampling().isDeep(), work.tasks().get(task), buffers.apply(task));
            }
            return Map.of("convert", Micros.since(start));
        };
    }

    @Override
    public EngineStats stats() {
        return EngineStats.NONE;
    }

    @Override
    public void close() {}
}
