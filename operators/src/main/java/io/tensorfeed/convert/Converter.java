package io.tensorfeed.convert;

import io.tensorfeed.cpu.CpuEngine;
import io.tensorfeed.cuda.CudaEngine;
import io.tensorfeed.engine.BackendUnavailableException;
import io.tensorfeed.engine.Engine;
import io.tensorfeed.engine.EngineStats;
import io.tensorfeed.engine.FatalDeviceException;
import io.tensorfeed.engine.Micros;
import io.tensorfeed.engine.Outcome;
import io.tensorfeed.engine.TensorArrays;
import io.tensorfeed.engine.Work;
import io.tensorfeed.layout.RejectedFrameException;
import io.tensorfeed.schemas.Finding;
import io.tensorfeed.schemas.FindingCode;
import io.tensorfeed.settings.Backend;
import io.tensorfeed.settings.Slot;
import io.tensorfeed.settings.Spelling;
import io.tensorfeed.stream.Continuity;
import java.io.IOException;
import java.time.InstantSource;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Validates frames and converts them, several at a time.
 *
 * <p>Each record gets one result. Results reach the consumer in the inputs' order, on the calling thread, inside
 * {@link #submit}, {@link #poll} and {@link #drain}. A frame's data must not change until its result has come. Use a
 * converter from one thread at a time; any method may throw {@link FatalDeviceException}.
 */
public final class Converter implements AutoCloseable {
    /** Bounds the results that need no engine and only wait for their turn. */
    private static final int MAX_PENDING = 256;

    private static final Outcome.Converted NO_TENSORS = new Outcome.Converted(List.of(), null, Map.of());

    private sealed interface Pending {}

    private record Finished(FrameResult result) implements Pending {}

    private record InEngine(Admitted admitted, @Nullable Work auditCopy) implements Pending {}

    private final Engine engine;
    private final TensorArrays arrays;
    private final boolean recycling;
    private final @Nullable String cudaProblem;
    private final Consumer<FrameResult> out;
    private final Continuity continuity;
    private final Admission admission;
    private final Audit audit;
    private final Results results;
    private final Deque<Pending> pending = new ArrayDeque<>();
    private boolean closed;

    Converter(
            ConverterSettings settings,
            Engine engine,
            TensorArrays arrays,
            boolean recycling,
            @Nullable String cudaProblem,
            InstantSource clock,
            Consumer<FrameResult> out) {
        this.engine = engine;
        this.arrays = arrays;
        this.recycling = recycling;
        this.cudaProblem = cudaProblem;
        this.out = out;
        this.continuity = new Continuity(settings.checks(), settings.limits(), clock);
        this.admission = new Admission(settings, continuity, clock);
        this.audit = new Audit(settings);
        this.results = new Results(settings.limits(), Spelling.of(engine.backend()), engine.device());
    }

    /**
     * Opens a converter whose results are the consumer's to keep.
     *
     * @throws BackendUnavailableException if the settings ask for CUDA and it cannot run here
     */
    public static Converter open(ConverterSettings settings, Slot slot, Consumer<FrameResult> out) {
        return start(settings, slot, false, out);
    }

    /** As {@link #open}, but faster: a tensor's data is valid only until the consumer returns, and is not to be written. */
    public static Converter openRecycling(ConverterSettings settings, Slot slot, Consumer<FrameResult> out) {
        return start(settings, slot, true, out);
    }

    private static Converter start(
            ConverterSettings settings, Slot slot, boolean recycling, Consumer<FrameResult> out) {
        TensorArrays arrays = new TensorArrays();
        InstantSource clock = InstantSource.system();
        String cudaProblem = null;
        if (settings.backend() != Backend.CPU) {
            try {
                return new Converter(
                        settings, CudaEngine.open(settings.gpu(), slot, arrays), arrays, recycling, null, clock, out);
            } catch (BackendUnavailableException e) {
                if (settings.backend() == Backend.CUDA) {
                    throw e;
                }
                cudaProblem = e.getMessage();
            }
        }
        return new Converter(settings, new CpuEngine(arrays), arrays, recycling, cudaProblem, clock, out);
    }

    /** Takes an input, waiting for older ones while the engine is full. A bad frame gets a rejection, not an exception. */
    public void submit(FrameInput input) {
        if (closed) {
            throw new IllegalStateException("the converter is closed");
        }
        if (input instanceof FrameInput.Parsed parsed) {
            pending.add(begin(parsed));
        } else if (input instanceof FrameInput.CaughtUp news) {
            continuity
                    .silences(news.topic(), news.partition(), news.sinceMillis(), news.untilMillis())
                    .forEach(silence -> pending.add(new Finished(results.silent(silence))));
        } else {
            pending.add(refuse((FrameInput.Refused) input));
        }
        poll();
        while (pending.size() > MAX_PENDING) {
            deliverOldest(true);
            poll();
        }
    }

    /** Delivers what is finished, and moves the rest along. Never waits; call it while frames are in flight. */
    public void poll() {
        boolean delivered = true;
        while (delivered && !pending.isEmpty()) {
            delivered = deliverOldest(false);
        }
    }

    /** Waits until every input has had its result. */
    public void drain() {
        while (!pending.isEmpty()) {
            deliverOldest(true);
        }
    }

    /**
     * What this converter, number {@code index} of {@code count} that share an input, must keep of the streams'
     * continuity. It holds no pixels. {@link #drain} first, or it runs ahead of the results.
     */
    public List<byte[]> saveStreams(int index, int count) throws IOException {
        return continuity.save(index, count);
    }

    /** Before the first input, takes what all of the converters saved, however many they were. */
    public void restoreStreams(Iterable<byte[]> saved) throws IOException {
        continuity.restore(saved);
    }

    /** How many results are yet to be delivered. */
    public int inFlight() {
        return pending.size();
    }

    /** {@code cpu} or {@code cuda}. */
    public String backend() {
        return Spelling.of(engine.backend());
    }

    /** The GPU's name and number; null on the CPU. */
    public @Nullable String device() {
        return engine.device();
    }

    /** Why {@link Backend#AUTO} took the CPU; otherwise null. */
    public @Nullable String cudaProblem() {
        return cudaProblem;
    }

    /** How many JPEG frames have not had the backend's best decoder. Any thread may ask. */
    public long decoderFallbacks() {
        return engine.stats().decoderFallbacks();
    }

    /** What the backend has moved, and what it holds. Any thread may ask. */
    public EngineStats stats() {
        return engine.stats();
    }

    /** Releases everything. Inputs still in flight get no result: {@link #drain} first. */
    @Override
    public void close() {
        if (!closed) {
            closed = true;
            pending.clear();
            engine.close();
        }
    }

    private Pending refuse(FrameInput.Refused input) {
        Envelope envelope = input.envelope();
        if (input.head() != null || input.error().code().equals(FindingCode.INCOMPLETE_FRAME.name())) {
            continuity.countUnfinished(input.head(), envelope.key(), envelope.source());
        } else {
            continuity.countUnread(envelope.key(), envelope.source());
        }
        return new Finished(results.rejected(input, input.error(), List.of()));
    }

    private Pending begin(FrameInput.Parsed input) {
        Verdict verdict = admission.admit(input);
        if (verdict instanceof Verdict.Declined declined) {
            return new Finished(results.declined(input, declined));
        }
        Admitted admitted = (Admitted) verdict;
        if (admitted.targets().isEmpty()) {
            return new Finished(results.accepted(admitted, NO_TENSORS, null));
        }
        Work auditCopy;
        try {
            auditCopy = audit.copyIfDue(admitted);
        } catch (RejectedFrameException e) {
            // The caller has written to the data since it passed its checksum.
            return new Finished(results.rejected(input, e.finding(), admitted.warnings()));
        }
        // With room in front, a sink can make a recycled tensor's record without copying the tensor.
        Work work = recycling ? admitted.work().withHeadroom(results.headroom(admitted)) : admitted.work();
        while (!engine.offer(work)) {
            deliverOldest(true);
        }
        return new InEngine(admitted, auditCopy);
    }

    private boolean deliverOldest(boolean wait) {
        if (pending.getFirst() instanceof Finished finished) {
            pending.removeFirst();
            out.accept(finished.result());
            return true;
        }
        Outcome outcome = wait ? engine.take() : engine.poll();
        if (outcome == null) {
            return false;
        }
        InEngine frame = (InEngine) pending.removeFirst();
        if (outcome instanceof Outcome.Converted converted) {
            deliver(frame, converted);
        } else {
            reject(frame.admitted(), ((Outcome.Rejected) outcome).error());
        }
        return true;
    }

    private void deliver(InEngine frame, Outcome.Converted converted) {
        Admitted admitted = frame.admitted();
        Work auditCopy = frame.auditCopy();
        Long auditMicros = null;
        if (auditCopy != null) {
            long start = System.nanoTime();
            Finding mismatch = Audit.check(
                            admitted, auditCopy, converted.tensors(), Objects.requireNonNullElse(device(), "the CPU"))
                    .orElse(null);
            if (mismatch != null) {
                // Its arrays are not used again, since their padding may be what is wrong.
                reject(admitted, mismatch);
                return;
            }
            auditMicros = Micros.since(start);
        }
        out.accept(results.accepted(admitted, converted, auditMicros));
        for (int index = 0; recycling && index < converted.tensors().size(); index++) {
            arrays.giveBack(
                    admitted.work().tasks().get(index).plan(),
                    converted.tensors().get(index));
        }
    }

    private void reject(Admitted admitted, Finding error) {
        out.accept(results.rejected(admitted.input(), error, admitted.warnings()));
    }
}
