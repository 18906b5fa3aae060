package io.tensorfeed.flink;

import io.tensorfeed.convert.Converter;
import io.tensorfeed.convert.ConverterSettings;
import io.tensorfeed.convert.FrameInput;
import io.tensorfeed.convert.FrameResult;
import io.tensorfeed.engine.EngineStats;
import io.tensorfeed.settings.Slot;
import java.io.IOException;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The real pipeline. */
record ConverterPipeline(Converter converter) implements Pipeline {
    private static final Logger LOG = LoggerFactory.getLogger(ConverterPipeline.class);

    record Opener(ConverterSettings settings, boolean recycling) implements Pipeline.Opener {
        @Override
        public Pipeline open(Slot slot, Consumer<FrameResult> out) {
            Converter converter =
                    recycling ? Converter.openRecycling(settings, slot, out) : Converter.open(settings, slot, out);
            if (converter.cudaProblem() == null) {
                LOG.info(
                        "Slot {} converts on {}", slot.id(), Objects.requireNonNullElse(converter.device(), "the CPU"));
            } else {
                LOG.warn("Slot {} converts on the CPU, since CUDA cannot run: {}", slot.id(), converter.cudaProblem());
            }
            return new ConverterPipeline(converter);
        }
    }

    @Override
    public void submit(FrameInput input) {
        converter.submit(input);
    }

    @Override
    public void poll() {
        converter.poll();
    }

    @Override
    public void drain() {
        converter.drain();
    }

    @Override
    public List<byte[]> saveStreams(int index, int count) throws IOException {
        return converter.saveStreams(index, count);
    }

    @Override
    public void restoreStreams(Iterable<byte[]> saved) throws IOException {
        converter.restoreStreams(saved);
    }

    @Override
    public EngineStats stats() {
        return converter.stats();
    }

    @Override
    public void close() {
        converter.close();
    }
}
