package io.tensorfeed.engine;

import io.tensorfeed.layout.HeapShortage;
import io.tensorfeed.layout.RejectedFrameException;
import io.tensorfeed.output.TensorBuffers;
import io.tensorfeed.schemas.ByteSlice;
import io.tensorfeed.schemas.Finding;
import io.tensorfeed.schemas.Internal;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Takes one frame through an engine: decode if it is an image, convert, and finish. For the engine's thread. */
@Internal
public final class EngineRun {
    /** The last step of a frame that cannot be converted. */
    private record Failed(Finding error) implements Step {}

    private final Engine engine;
    private final Work work;
    private final Map<String, Long> timings = new LinkedHashMap<>();
    private @Nullable DecoderKind decoder;
    private @Nullable Finding warning;
    private Surface surface;
    private Step step;

    private EngineRun(Engine engine, Work work, Step first) {
        this.engine = engine;
        this.work = work;
        this.surface = work.surface();
        this.step = first;
    }

    /** Returns null if an earlier frame must be finished first. */
    public static @Nullable EngineRun start(Engine engine, Work work) {
        Step first;
        try {
            first = work.surface() instanceof Surface.Encoded encoded
                    ? engine.images().start(encoded.image(), work)
                    : engine.start(work.surface(), work);
        } catch (RejectedFrameException e) {
            first = new Failed(e.finding());
        }
        return first == null ? null : new EngineRun(engine, work, first);
    }

    /** Starts to convert an image that has been decoded. Never waits. */
    public void advance() {
        if (step instanceof ImageDecoder.Decoding decoding && decoding.isDone()) {
            try {
                ImageDecoder.Decoded image = decoding.finisher().finish();
                decoder = image.decoder();
                warning = image.warning();
                timings.put("decode", image.micros());
                surface = image.surface() instanceof Surface.OnHost ? image.surface() : surface;
                step = Objects.requireNonNull(engine.start(image.surface(), work));
            } catch (RejectedFrameException e) {
                step = new Failed(e.finding());
            }
        }
    }

    /** What the frame waits for now. */
    public Step step() {
        return step;
    }

    /** Whether {@link #finish} may be called. Never waits. */
    public boolean isDone() {
        return !(step instanceof ImageDecoder.Decoding) && step.isDone();
    }

    /** Once it is done, what decoding found amiss in an image that it could still decode. */
    public @Nullable Finding warning() {
        return warning;
    }

    /** Writes each tensor that goes to the host to the buffer that was claimed for it. */
    public Outcome finish(List<TensorBuffers.Claim> claims) {
        if (step instanceof Failed failed) {
            return new Outcome.Rejected(failed.error());
        }
        long bytes = work.tasks().stream()
                .mapToLong(task -> task.plan().tensorBytes())
                .sum();
        try {
            timings.putAll(HeapShortage.outlast(
                    bytes,
                    "of tensors",
                    () -> ((Conversion) step).finish(task -> claims.get(task).buffer())));
            List<ByteSlice> onHost = IntStream.range(0, claims.size())
                    .filter(task -> !work.tasks().get(task).onDevice())
                    .mapToObj(task -> claims.get(task).buffer())
                    .toList();
            return new Outcome.Converted(onHost, decoder, timings);
        } catch (RejectedFrameException e) {
            return new Outcome.Rejected(e.finding());
        }
    }

    /** After {@link #finish}, where a task's tensor lies that stays on the device. */
    public long addressOf(int task) {
        return ((Conversion) step).addressOf(task);
    }

    /** The pixels for another run: the decoded ones if they are on the host, and otherwise those that this one was given. */
    public Surface surface() {
        return surface;
    }

    /** After {@link #finish}, gives up the engine's buffers. */
    public void release() {
        if (step instanceof Conversion conversion) {
            conversion.release();
        }
    }
}
