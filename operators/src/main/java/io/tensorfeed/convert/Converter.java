package io.tensorfeed.convert;

import io.tensorfeed.engine.BackendUnavailableException;
import io.tensorfeed.engine.Engine;
import io.tensorfeed.engine.EngineStats;
import io.tensorfeed.engine.FatalDeviceException;
import io.tensorfeed.engine.Surface;
import io.tensorfeed.finish.Finishers;
import io.tensorfeed.layout.ValidFrame;
import io.tensorfeed.layout.VideoFrame;
import io.tensorfeed.output.TensorBuffers;
import io.tensorfeed.recipe.Recipe;
import io.tensorfeed.schemas.Finding;
import io.tensorfeed.schemas.FrameEvent;
import io.tensorfeed.schemas.Internal;
import io.tensorfeed.settings.Backend;
import io.tensorfeed.settings.InvalidSettingException;
import io.tensorfeed.settings.Slot;
import io.tensorfeed.settings.Spelling;
import io.tensorfeed.stream.HealthWatch;
import io.tensorfeed.stream.Partition;
import io.tensorfeed.stream.StreamNews;
import io.tensorfeed.stream.StreamTable;
import io.tensorfeed.video.DecoderPool;
import java.io.IOException;
import java.time.InstantSource;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Takes frames through the stages: admit, choose and plan, decode, convert, finish and publish, several frames at a time.
 *
 * <p>Each record gets one result. Results reach the consumer in the inputs' order, except that a video stream's come in display
 * order, when its decoder lets them go. They come on the calling thread, inside the methods that move frames; what the consumer throws, they throw. A frame's data must not change
 * until its result has come. Use a converter from one thread at a time, unless a method says otherwise. Any method that
 * moves frames, and {@link #close}, may throw {@link FatalDeviceException}.
 */
public final class Converter implements AutoCloseable {
    private final ConverterSettings settings;
    private final OpenEngine backend;
    private final Publisher publisher;
    private final @Nullable Runnable wake;
    private final StreamTable streams;
    private final Monitor monitor;
    private final Policy policy;
    private final ConversionQueue queue;
    private final VideoStage video;
    private final InstantSource clock;
    private RecipeStages stages;
    private boolean closed;

    /** Takes over the engine. */
    @Internal
    public Converter(ConverterSettings settings, OpenEngine backend, ConverterHost host) {
        this.settings = settings;
        this.backend = backend;
        publisher = host.publisher();
        wake = host.wake();
        clock = host.clock();
        policy = new Policy(settings.checks(), clock);
        streams = new StreamTable(clock);
        monitor = new Monitor(new HealthWatch(streams, settings.checks()), backend.engine(), host);
        Engine engine = backend.engine();
        try {
            stages = RecipeStages.of(settings, load(settings.recipes()), engine, policy, streams, publisher, monitor);
        } catch (RuntimeException e) {
            try (engine) {
                throw e;
            }
        }
        queue = new ConversionQueue(stages, publisher, settings.gpu().depth());
        video = new VideoStage(
                settings, streams, queue, new DecodedVideo(engine, policy, queue), engine.videoDevice(), host);
    }

    /**
     * Opens a converter whose results are the consumer's to keep. The caller must close it.
     *
     * @throws BackendUnavailableException if the settings ask for CUDA and it cannot run here
     * @throws InvalidSettingException if a model is missing or corrupt, or does not fit its recipe
     */
    public static Converter open(ConverterSettings settings, Slot slot, Consumer<FrameResult> out) {
        return publishingTo(
                Publisher.to(TensorBuffers.fresh(), (ticket, result) -> out.accept(result)), settings, slot);
    }

    /** As {@link #open}, but faster: a tensor's data is valid only until the consumer returns, and is not to be written. */
    public static Converter openRecycling(ConverterSettings settings, Slot slot, Consumer<FrameResult> out) {
        return publishingTo(
                Publisher.to(TensorBuffers.recycled(), (ticket, result) -> out.accept(result)), settings, slot);
    }

    /** As {@link #open}, for a publisher. */
    @Internal
    public static Converter publishingTo(Publisher publisher, ConverterSettings settings, Slot slot) {
        return new Converter(settings, OpenEngine.of(settings, slot), ConverterHost.of(publisher));
    }

    /**
     * Takes an input, waiting for older ones while the engine is full. A bad frame gets a rejection, not an exception.
     *
     * @throws IllegalStateException if the converter is closed
     */
    public void submit(FrameInput input) {
        accept(input, Ticket.NONE);
    }

    /** As {@link #submit}. The ticket comes back with the input's result. */
    @Internal
    public void accept(FrameInput input, Ticket ticket) {
        if (closed) {
            throw new IllegalStateException("the converter is closed");
        }
        if (input instanceof FrameInput.Parsed parsed) {
            begin(new Passage(ticket, parsed.envelope(), parsed.frame()));
        } else if (input instanceof FrameInput.Refused refused) {
            Passage passage = stages.admission().refuse(refused, ticket);
            video.keepOrder(passage, false, () -> queue.add(passage));
        } else {
            caughtUp((FrameInput.CaughtUp) input);
        }
        poll();
    }

    /** Delivers what is finished, and moves the rest along. Call it while frames are in flight, and now and then while video streams
     * are open, so that silent ones give up their decoders. */
    public void poll() {
        video.poll(clock.millis());
        queue.poll();
        if (wake != null) {
            queue.wakeWhenReady(wake);
        }
    }

    /** Waits until every input has had its result. Video streams give up the pictures that they hold back. */
    public void drain() {
        video.releaseAll();
        queue.drain();
    }

    /** As {@link #drain}, but pictures that are held back stay so, and {@link #saveStreams} covers them. */
    public void settle() {
        video.settle();
        queue.drain();
    }

    /**
     * What this converter, number {@code index} of {@code count} that share an input, must keep of the streams'
     * continuity and of video's decoding. It holds no pixels, and is the caller's to keep. {@link #settle} first, or it runs ahead of the results.
     */
    public List<byte[]> saveStreams(int index, int count) throws IOException {
        video.save();
        return streams.save(index, count);
    }

    /**
     * Before the first input, takes what all of the converters saved, however many they were.
     *
     * @throws IOException if the bytes are damaged, or a later release wrote them
     */
    public void restoreStreams(Iterable<byte[]> saved) throws IOException {
        streams.restore(saved);
    }

    /**
     * After {@link #restoreStreams}, takes up the video streams that converter {@code index} of the same {@code count} had.
     * Any other is taken up with its next record, or with news that its partition is caught up.
     */
    @Internal
    public void resumeAs(int index, int count) {
        video.adopt(streams.claimVideoSavedBy(index, count));
    }

    /**
     * Loads the models of recipes for {@link #change}. Any thread may call it. Close the result before the converter.
     *
     * @throws InvalidSettingException if a model is missing or corrupt, or does not fit its recipe
     */
    @Internal
    public Finishers load(List<Recipe> recipes) {
        return new Finishers(recipes, backend.finishing(), settings.backend() == Backend.AUTO);
    }

    /**
     * Finishes the pictures in hand, and gives all others to these recipes. Those that a decoder holds back stay there.
     *
     * @return the models that ran until now, which the caller must close in place of {@code next}
     */
    @Internal
    public Finishers change(Finishers next) {
        settle();
        Finishers old = stages.finishers();
        RecipeStages changed = RecipeStages.of(settings, next, backend.engine(), policy, streams, publisher, monitor);
        queue.changeTo(changed);
        video.changeTo(next.recipes());
        stages.pictures().choosers().forgetChangedIn(next.recipes());
        stages = changed;
        return old;
    }

    /** The hash that each running recipe's records carry, by its name. */
    @Internal
    public Map<String, String> recipeHashes() {
        return stages.finishers().hashes();
    }

    /** Publishes news that is of no one stream. */
    @Internal
    public void announce(Finding news, Map<String, String> attributes) {
        FrameEvent event = new FrameEvent(
                FrameEvent.KIND_STREAM,
                null,
                null,
                null,
                clock.millis() * 1000,
                attributes,
                null,
                FrameEvent.ACCEPTED,
                List.of(news),
                List.of(),
                backend(),
                device(),
                null,
                Map.of());
        publisher.commit(Ticket.NONE, new FrameResult(event, List.of(), Envelope.NONE));
    }

    /** How many results are yet to be delivered. */
    public int inFlight() {
        return queue.size() + video.inFlight();
    }

    /** Whether {@link #poll} has video streams to look after. */
    @Internal
    public boolean hasVideo() {
        return video.hasStreams();
    }

    /** How often {@link #poll} should be called while there are video streams. */
    @Internal
    public long tickMillis() {
        return video.tickMillis();
    }

    @Internal
    public Monitor monitor() {
        return monitor;
    }

    /** For its figures, which any thread may ask. */
    @Internal
    public DecoderPool decoders() {
        return video.decoders();
    }

    /** {@code cpu} or {@code cuda}. */
    public String backend() {
        return Spelling.of(backend.engine().backend());
    }

    /** The GPU's name and number; null on the CPU. */
    public @Nullable String device() {
        return backend.engine().device();
    }

    /** Why {@link Backend#AUTO} took the CPU; otherwise null. */
    public @Nullable String cudaProblem() {
        return backend.cudaProblem();
    }

    /** How many JPEG frames have not had the backend's best decoder. Any thread may ask. */
    public long decoderFallbacks() {
        return stats().decoderFallbacks();
    }

    /** Whether a frame waits for GPU memory that something else holds. Any thread may ask. */
    @Internal
    public boolean isWaitingForMemory() {
        return backend.engine().isWaitingForMemory();
    }

    /** What the backend has moved, and what it holds. Any thread may ask. */
    public EngineStats stats() {
        return backend.engine().stats();
    }

    /** Releases everything, once. Inputs still in flight get no result: {@link #drain} first. */
    @Override
    public void close() {
        if (!closed) {
            closed = true;
            try (Engine engine = backend.engine();
                    video;
                    Finishers finishers = stages.finishers()) {
                queue.abandon();
            }
        }
    }

    private void begin(Passage passage) {
        ValidFrame frame = stages.admission().admit(passage);
        if (frame instanceof VideoFrame packet && stages.matches(packet.frame().streamId())) {
            video.decode(passage, packet);
        } else {
            video.keepOrder(passage, frame != null, () -> convert(passage, passage.isAccepted() ? frame : null));
        }
    }

    /** Video comes here only if no recipe matches it. It is not decoded, and so has no pixels. */
    private void convert(Passage passage, @Nullable ValidFrame frame) {
        if (frame == null) {
            queue.add(passage);
        } else {
            queue.convert(passage, frame.picture(), () -> frame instanceof VideoFrame ? null : Surface.of(frame));
        }
    }

    /** News of a stream comes after the results of its frames. */
    private void caughtUp(FrameInput.CaughtUp news) {
        Partition partition = Partition.of(news.topic(), news.partition());
        video.adopt(streams.claimVideo(partition));
        for (StreamNews found : monitor.caughtUp(partition, news)) {
            video.release(partition, found.streamId());
            queue.drain();
            monitor.publish(found);
        }
    }
}
