package io.tensorfeed.cli.bench;

import io.tensorfeed.convert.Converter;
import io.tensorfeed.convert.ConverterSettings;
import io.tensorfeed.convert.FrameInput;
import io.tensorfeed.convert.FrameResult;
import io.tensorfeed.cuda.NaiveBaseline;
import io.tensorfeed.layout.RejectedFrameException;
import io.tensorfeed.recipe.Recipe;
import io.tensorfeed.schemas.ByteSlice;
import io.tensorfeed.schemas.Frame;
import io.tensorfeed.settings.Slot;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One way to turn frames on the heap into tensors on the heap, from one thread. */
interface Contender extends AutoCloseable {
    /** Converts {@code count} frames, going round the list, and returns once each one's tensor has been given out. */
    void convert(List<Frame> frames, int count, Consumer<ByteSlice> tensors);

    /** What did the work, as far as that is known. */
    String details();

    @Override
    void close();

    static Contender tensorfeed(ConverterSettings settings, boolean reusesArrays) {
        return new OfConverter(settings, reusesArrays);
    }

    static Contender naive(Frame sample, Recipe recipe, boolean reusesArrays) throws RejectedFrameException {
        NaiveBaseline naive = NaiveBaseline.open(sample, recipe, Slot.named("naive"));
        byte[] reused = new byte[3 * 640 * 640 * 2];
        return new Contender() {
            @Override
            public void convert(List<Frame> frames, int count, Consumer<ByteSlice> tensors) {
                for (int index = 0; index < count; index++) {
                    byte[] tensor = reusesArrays ? reused : new byte[3 * 640 * 640 * 2];
                    naive.convert(frames.get(index % frames.size()), ByteSlice.of(tensor));
                    tensors.accept(ByteSlice.of(tensor));
                }
            }

            @Override
            public String details() {
                return "";
            }

            @Override
            public void close() {
                naive.close();
            }
        };
    }

    /** The whole converter, with its validation and its events. */
    final class OfConverter implements Contender {
        private final Converter converter;
        private Consumer<ByteSlice> tensors = tensor -> {};
        private @Nullable String decoder;

        private OfConverter(ConverterSettings settings, boolean reusesArrays) {
            Slot slot = Slot.named("bench");
            converter = reusesArrays
                    ? Converter.openRecycling(settings, slot, this::accept)
                    : Converter.open(settings, slot, this::accept);
        }

        @Override
        public void convert(List<Frame> frames, int count, Consumer<ByteSlice> tensors) {
            this.tensors = tensors;
            for (int index = 0; index < count; index++) {
                converter.submit(FrameInput.of(frames.get(index % frames.size())));
            }
            converter.drain();
        }

        @Override
        public String details() {
            return Stream.of(converter.device(), decoder)
                    .filter(Objects::nonNull)
                    .collect(Collectors.joining(", "));
        }

        @Override
        public void close() {
            converter.close();
        }

        private void accept(FrameResult result) {
            if (result.tensors().isEmpty()) {
                throw new IllegalStateException(
                        "a benchmark frame was rejected: " + result.event().findings());
            }
            decoder = result.event().decoder();
            tensors.accept(result.tensors().get(0).data());
        }
    }
}
