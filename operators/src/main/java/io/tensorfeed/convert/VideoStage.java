package io.tensorfeed.convert;

import io.tensorfeed.layout.VideoFrame;
import io.tensorfeed.recipe.Recipe;
import io.tensorfeed.schemas.ByteSlice;
import io.tensorfeed.schemas.FindingCode;
import io.tensorfeed.schemas.Source;
import io.tensorfeed.stream.Partition;
import io.tensorfeed.stream.StreamTable;
import io.tensorfeed.video.DecoderPool;
import io.tensorfeed.video.ReplayMode;
import io.tensorfeed.video.VideoDevice;
import io.tensorfeed.video.VideoListener;
import io.tensorfeed.video.VideoStream;
import io.tensorfeed.video.libav.LibavDecoders;
import io.tensorfeed.video.threads.DecodingThreads;
import io.tensorfeed.video.threads.StreamWorker;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.BooleanSupplier;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * The decoding stage for video. Records go in in their streams' order, and pictures come out in display order, now or
 * after later records. For the converter's thread.
 */
final class VideoStage implements AutoCloseable {
    /** libavcodec waits for each picture, so it takes several threads to keep a GPU's decoding engines busy. */
    private static final int MOST_THREADS = 8;
    /** Silence is counted in ticks and not by the clock, so that a task that was held up finds no stream silent. */
    private static final int TICKS_TO_SUSPEND = 10;

    private static final int TICKS_TO_FORGET = 20 * TICKS_TO_SUSPEND;

    private record Key(Partition partition, String streamId) {}

    private final ConverterSettings settings;
    private final StreamTable table;
    private final ConversionQueue queue;
    private final VideoListener<Passage> next;
    private final DecoderPool decoders;
    private final DecodingThreads threads;
    private final @Nullable VideoReplay replay;
    private final Map<Key, DecodedStream> streams = new LinkedHashMap<>();
    private List<Recipe> recipes;
    private long nextTickMillis;

    VideoStage(
            ConverterSettings settings,
            StreamTable table,
            ConversionQueue queue,
            VideoListener<Passage> next,
            @Nullable VideoDevice device,
            ConverterHost host) {
        this.settings = settings;
        this.table = table;
        this.queue = queue;
        this.next = next;
        recipes = settings.recipes();
        decoders = new DecoderPool(settings.video(), new LibavDecoders(device));
        threads = new DecodingThreads(
                device == null ? Math.min(MOST_THREADS, Runtime.getRuntime().availableProcessors()) : MOST_THREADS,
                Objects.requireNonNullElse(host.wake(), () -> {}));
        replay = host.archive() == null
                ? null
                : new VideoReplay(host.archive(), settings.limits(), () -> waitUntil(() -> !threads.isFull()));
    }

    /** How often {@link #poll} should be called while there are streams. */
    long tickMillis() {
        return settings.video().idleTimeout().toMillis() / TICKS_TO_SUSPEND;
    }

    void decode(Passage passage, VideoFrame frame) {
        Source source = passage.envelope.source();
        DecodedStream stream = Objects.requireNonNullElseGet(
                find(passage), () -> open(Partition.of(source), frame.frame().streamId()));
        stream.quietTicks = 0;
        if (stream.suspended) {
            replayIf(stream, video -> video.needsReplayBefore(frame));
        }
        waitUntil(() -> !threads.isFull());
        String hint =
                passage.warnings.stream().anyMatch(warning -> warning.code().equals(FindingCode.KEY_MISMATCH.name()))
                        ? "the record's Kafka key is not its stream id, which can split a stream across slots"
                        : null;
        stream.worker.submit(
                frame.packet().length(),
                video -> {
                    video.hint(hint);
                    video.accept(frame, source, passage);
                },
                micros -> passage.timings.put("decode", micros));
        stream.suspended = stream.suspended && stillWantsReplay(stream);
    }

    /** A record that needed no replay may have been turned away, and the next one then needs it. */
    private boolean stillWantsReplay(DecodedStream stream) {
        if (replay == null) {
            return false;
        }
        waitUntil(stream.worker::isIdle);
        return !stream.worker.stream().wantedRecords().isEmpty();
    }

    /**
     * Runs the rest of the way of a record that is not decoded here, once its stream's earlier records have gone ahead.
     *
     * @param isPicture whether it is a raw frame or an image, which pictures that are held back must not come after
     */
    void keepOrder(Passage passage, boolean isPicture, Runnable rest) {
        DecodedStream stream = find(passage);
        if (stream != null && isPicture) {
            suspend(stream);
        }
        if (stream == null || stream.worker.isIdle()) {
            rest.run();
        } else {
            waitUntil(() -> !threads.isFull());
            stream.worker.submit(passage.frame().data().length(), video -> {}, micros -> rest.run());
        }
    }

    /** Takes up restored streams, which are now known to be this converter's. */
    void adopt(List<StreamTable.SavedVideo> saved) {
        for (StreamTable.SavedVideo video : saved) {
            DecodedStream stream = open(video.partition(), video.streamId());
            stream.suspended = true;
            try {
                stream.worker.stream()
                        .restore(
                                new DataInputStream(
                                        new ByteArrayInputStream(video.state().toArray())),
                                PassageCodec.INSTANCE);
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }
    }

    /** Releases the pictures that a silent stream holds back. */
    void release(Partition partition, String streamId) {
        DecodedStream stream = streams.get(new Key(partition, streamId));
        if (stream != null) {
            suspend(stream);
            waitUntil(stream.worker::isIdle);
        }
    }

    /** Releases the pictures that any stream holds back. */
    void releaseAll() {
        settle();
        streams.values().stream()
                .filter(stream -> stream.worker.inside() > 0)
                .toList()
                .forEach(this::suspend);
        settle();
    }

    /** Waits until the decoders have given all that they can without further records. */
    void settle() {
        waitUntil(threads::isIdle);
    }

    /** Decodes what these recipes need from now on. {@link #settle} first. */
    void changeTo(List<Recipe> recipes) {
        this.recipes = recipes;
        streams.values().forEach(this::chooseRecords);
    }

    /** Hands on what has been decoded, and looks after silent streams. */
    void poll(long nowMillis) {
        threads.collect();
        if (hasStreams() && nowMillis >= nextTickMillis) {
            nextTickMillis = nowMillis + tickMillis();
            List.copyOf(streams.values()).forEach(this::tick);
            threads.execute(decoders::discardIdle);
        }
    }

    boolean hasStreams() {
        return !streams.isEmpty();
    }

    /** The records that have not yet come out. */
    int inFlight() {
        return streams.values().stream()
                .mapToInt(stream -> stream.worker.inside())
                .sum();
    }

    /** Puts each stream's state into the table. */
    void save() throws IOException {
        settle();
        for (DecodedStream stream : streams.values()) {
            ByteArrayOutputStream bytes = new ByteArrayOutputStream();
            stream.worker.stream().save(new DataOutputStream(bytes), PassageCodec.INSTANCE);
            table.keepVideo(stream.partition, stream.id, ByteSlice.of(bytes.toByteArray()));
        }
    }

    DecoderPool decoders() {
        return decoders;
    }

    @Override
    public void close() {
        threads.close();
        streams.values().forEach(stream -> stream.worker.close());
        streams.clear();
        decoders.close();
    }

    private @Nullable DecodedStream find(Passage passage) {
        if (passage.frame == null) {
            return null;
        }
        Partition partition = Partition.of(passage.envelope.source());
        adopt(table.claimVideo(partition, passage.frame.streamId()));
        return streams.get(new Key(partition, passage.frame.streamId()));
    }

    private DecodedStream open(Partition partition, String id) {
        ReplayMode mode = replay == null ? ReplayMode.PACKETS : ReplayMode.OFFSETS;
        DecodedStream stream = new DecodedStream(
                partition,
                id,
                new StreamWorker<>(threads, listener -> new VideoStream<>(id, decoders, mode, listener), next));
        chooseRecords(stream);
        streams.put(new Key(partition, id), stream);
        table.pin(partition, id);
        return stream;
    }

    private void chooseRecords(DecodedStream stream) {
        if (recipes.stream()
                .filter(recipe -> recipe.matches(stream.id) && recipe.parts().regionsFrom() == null)
                .allMatch(recipe -> recipe.choice().keyframes())) {
            stream.worker.stream().decodeOnlyEntryPoints();
        } else {
            stream.worker.stream().decodeAll();
        }
    }

    private void tick(DecodedStream stream) {
        stream.quietTicks++;
        if (stream.worker.isIdle() && stream.worker.stream().isBlank() && !stream.worker.hasOpenPictures()) {
            streams.remove(new Key(stream.partition, stream.id));
            stream.worker.close();
            table.forgetVideo(stream.partition, stream.id);

        } else if (stream.quietTicks == TICKS_TO_SUSPEND + 1) {
            suspend(stream);

        } else if (stream.quietTicks == TICKS_TO_FORGET) {
            stream.worker.submit(VideoStream::end);
        }
    }

    private void suspend(DecodedStream stream) {
        if (stream.suspended) {
            waitUntil(stream.worker::isIdle);
            if (stream.worker.stream().heldTickets().isEmpty()) {
                return;
            }
            replayIf(stream, VideoStream::needsReplayToFlush);
        }
        stream.suspended = true;
        stream.worker.submit(VideoStream::suspend);
    }

    private void replayIf(DecodedStream stream, Predicate<VideoStream<Passage>> needed) {
        if (replay != null) {
            waitUntil(stream.worker::isIdle);
            if (needed.test(stream.worker.stream())) {
                replay.run(stream, streams.values());
            }
        }
    }

    /** A stream may be paused until its pictures have been converted, so waiting has to move those along too. */
    private void waitUntil(BooleanSupplier reached) {
        while (!reached.getAsBoolean()) {
            if (!threads.collect() && !queue.awaitProgress()) {
                threads.awaitOne();
            }
        }
    }
}
