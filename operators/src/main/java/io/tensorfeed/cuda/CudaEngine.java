package io.tensorfeed.cuda;

import io.tensorfeed.cuda.driver.Context;
import io.tensorfeed.cuda.driver.DriverException;
import io.tensorfeed.cuda.driver.OutOfGpuMemoryException;
import io.tensorfeed.cuda.driver.Resources;
import io.tensorfeed.engine.BackendUnavailableException;
import io.tensorfeed.engine.Decoder;
import io.tensorfeed.engine.Engine;
import io.tensorfeed.engine.EngineStats;
import io.tensorfeed.engine.Micros;
import io.tensorfeed.engine.Outcome;
import io.tensorfeed.engine.TensorArrays;
import io.tensorfeed.engine.Work;
import io.tensorfeed.layout.ImageFrame;
import io.tensorfeed.layout.Raster;
import io.tensorfeed.layout.RawFrame;
import io.tensorfeed.layout.RejectedFrameException;
import io.tensorfeed.recipe.BoundedCache;
import io.tensorfeed.recipe.Cut;
import io.tensorfeed.schemas.Finding;
import io.tensorfeed.settings.Backend;
import io.tensorfeed.settings.GpuSettings;
import io.tensorfeed.settings.Slot;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import org.jspecify.annotations.Nullable;

/** Converts on a GPU, in its slot's context, which it makes current on whichever thread calls. */
public final class CudaEngine implements Engine {
    private static final long SCHEDULE_CACHE_BYTES = 32 << 20;

    /** A raw frame's schedule depends on its raster; a decoded frame's only on its depth. */
    private record Shape(@Nullable Raster raster, boolean deep, List<Cut> cuts) {}

    /** A frame from {@link #offer} until its outcome is taken. */
    private sealed interface Flight {}

    private record Refused(Finding error) implements Flight {}

    private record AtDecoder(Decoding decoding, Schedule schedule) implements Flight {}

    private record OnStreams(
            Lane lane, Schedule schedule, @Nullable Decoder decoder, Map<String, Long> timings) implements Flight {}

    private final GpuSettings settings;
    private final TensorArrays arrays;
    private final Resources resources;
    private final Context context;
    private final LanePool lanes;
    private final Conveyor conveyor;
    private final DecoderChain decoders;
    private final DecodeThread decodeThread;
    private final BoundedCache<Shape, Schedule> schedules =
            new BoundedCache<>(SCHEDULE_CACHE_BYTES, Schedule::heapBytes);
    private final List<Flight> flights = new ArrayList<>();
    private boolean closed;

    /** Closing goes backwards: the decoding thread stops and the streams finish before any lane is freed. */
    private CudaEngine(
            SlotContexts contexts, GpuSettings settings, Slot slot, TensorArrays arrays, Resources resources) {
        this.settings = settings;
        this.arrays = arrays;
        this.resources = resources;
        context = contexts.acquire(slot, resources);
        lanes = resources.add(new LanePool(context, settings.maxMemoryBytes()));
        conveyor = new Conveyor(context, resources);
        decoders = resources.add(new DecoderChain(context, settings.jpegBatch()));
        decodeThread = resources.add(new DecodeThread(decoders, settings.jpegBatch()));
    }

    /**
     * Opens an engine on one of this machine's GPUs.
     *
     * @throws BackendUnavailableException saying why there is none to use
     */
    public static Engine open(GpuSettings settings, Slot slot, TensorArrays arrays) {
        return open(SlotContexts.ofThisMachine(), settings, slot, arrays);
    }

    static Engine open(SlotContexts contexts, GpuSettings settings, Slot slot, TensorArrays arrays) {
        Resources resources = new Resources();
        try {
            return resources.orClose(() -> new CudaEngine(contexts, settings, slot, arrays, resources));
        } catch (OutOfGpuMemoryException e) {
            throw new BackendUnavailableException(
                    "the GPU has no room for another slot's context; run fewer slots on it: " + e.getMessage(), e);
        } catch (DriverException e) {
            throw new BackendUnavailableException("CUDA cannot be used: " + e.getMessage(), e);
        }
    }

    @Override
    public Backend backend() {
        return Backend.CUDA;
    }

    @Override
    public String device() {
        return context.deviceName();
    }

    @Override
    public boolean offer(Work work) {
        context.makeCurrent();
        Flight flight;
        try {
            flight = work.frame() instanceof RawFrame raw
                    ? startRaw(raw, work.cuts())
                    : startImage((ImageFrame) work.frame(), work.cuts());
        } catch (RejectedFrameException e) {
            flight = new Refused(e.finding());
        }
        return flight != null && flights.add(flight);
    }

    @Override
    public @Nullable Outcome poll() {
        context.makeCurrent();
        startDecoded();
        Flight oldest = flights.isEmpty() ? null : flights.get(0);
        boolean ready = oldest instanceof Refused
                || (oldest instanceof OnStreams running && running.lane.done().isComplete());
        return ready ? finishOldest() : null;
    }

    @Override
    public Outcome take() {
        context.makeCurrent();
        if (flights.get(0) instanceof AtDecoder waiting) {
            resultOf(waiting.decoding);
        }
        startDecoded();
        if (flights.get(0) instanceof OnStreams running) {
            running.lane.done().await();
        }
        return finishOldest();
    }

    @Override
    public EngineStats stats() {
        return new EngineStats(0, 0, decoders.fallbacks(), 0, 0, 0, 0, 0, 0);
    }

    @Override
    public void close() {
        if (!closed) {
            closed = true;
            flights.clear();
            try (resources) {
                context.makeCurrent();
            }
        }
    }

    private @Nullable Flight startRaw(RawFrame frame, List<Cut> cuts) throws RejectedFrameException {
        if (flights.size() - imagesInFlight() >= settings.depth()) {
            return null;
        }
        long start = System.nanoTime();
        Raster raster = frame.raster();
        Schedule schedule = schedules.get(
                new Shape(raster, raster.sampling().isDeep(), cuts),
                () -> Schedule.ofRaw(raster, cuts, settings.chunkBytes()));
        Lane lane = lanes.acquire(schedule.hostBytes(), schedule.deviceBytes());
        if (lane == null) {
            return null;
        }
        conveyor.run(schedule, frame, schedule.stagedSurface(raster), lane);
        return new OnStreams(lane, schedule, null, Map.of("stage", Micros.since(start)));
    }

    private @Nullable Flight startImage(ImageFrame frame, List<Cut> cuts) throws RejectedFrameException {
        // One batch is decoded while the next gathers.
        if (imagesInFlight() >= 2L * settings.jpegBatch()) {
            return null;
        }
        boolean deep = frame.file().isDeep();
        Schedule schedule = schedules.get(new Shape(null, deep, cuts), () -> Schedule.ofDecoded(deep, cuts));
        ImageRoom room = ImageRoom.of(frame.file(), schedule);
        Lane lane = lanes.acquire(room.hostBytes(), room.deviceBytes());
        if (lane == null) {
            return null;
        }
        Decoding decoding = new Decoding(frame, room, lane, new CompletableFuture<>());
        decodeThread.submit(decoding);
        return new AtDecoder(decoding, schedule);
    }

    private long imagesInFlight() {
        return flights.stream()
                .filter(flight ->
                        flight instanceof AtDecoder || (flight instanceof OnStreams running && running.decoder != null))
                .count();
    }

    /** Puts each frame that the decoder has finished on the streams. */
    private void startDecoded() {
        for (int index = 0; index < flights.size(); index++) {
            if (flights.get(index) instanceof AtDecoder waiting
                    && waiting.decoding.result().isDone()) {
                Lane lane = waiting.decoding.lane();
                Decoding.Result result = resultOf(waiting.decoding);
                if (result instanceof Decoding.Decoded decoded) {
                    conveyor.run(waiting.schedule, waiting.decoding.frame(), decoded.surface(), lane);
                    flights.set(
                            index,
                            new OnStreams(
                                    lane, waiting.schedule, decoded.decoder(), Map.of("decode", decoded.micros())));
                } else {
                    lanes.release(lane);
                    flights.set(index, new Refused(((Decoding.Corrupt) result).error()));
                }
            }
        }
    }

    /** Waits, and throws what the decoding thread met as itself: callers tell a lost device by its type. */
    private static Decoding.Result resultOf(Decoding decoding) {
        try {
            return decoding.result().join();
        } catch (CompletionException e) {
            if (e.getCause() instanceof Error error) {
                throw error;
            }
            throw e.getCause() instanceof RuntimeException cause ? cause : e;
        }
    }

    /** The oldest frame must be refused, or complete. */
    private Outcome finishOldest() {
        Flight oldest = flights.remove(0);
        if (oldest instanceof Refused refused) {
            return new Outcome.Rejected(refused.error);
        }
        OnStreams done = (OnStreams) oldest;
        long start = System.nanoTime();
        List<byte[]> tensors = done.schedule.collect(done.lane.host().bytes(), arrays);
        lanes.release(done.lane);
        Map<String, Long> timings = new LinkedHashMap<>(done.timings);
        timings.put("collect", Micros.since(start));
        return new Outcome.Converted(tensors, done.decoder, timings);
    }
}
