package io.tensorfeed.stream;

import io.tensorfeed.schemas.ByteSlice;
import java.io.IOException;
import java.time.Duration;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.BinaryOperator;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * The streams of each partition, and how they pass from one set of converters to the next.
 *
 * <p>A converter cannot know which partitions it will be given, so each restores what all have saved. It saves a stream
 * again only if it has changed it, or is its {@link Saver#keeper}. So a stream is saved at least once and at most twice,
 * however often tasks restart or are rescaled, and the next restore takes the later copy.
 */
public final class StreamTable {
    static final int MAX_STREAMS_OF_A_PARTITION = 10_000;

    /** A stream is forgotten once it has been gone for this long, beyond its {@code silence}. */
    static final Duration MEMORY = Duration.ofDays(7);

    /** Every converter must choose the same copy, to agree on its keeper. */
    private static final BinaryOperator<StreamState> LATER =
            BinaryOperator.maxBy(StreamState.AGE.thenComparing(state -> state.saver, Saver.ORDER));

    /** Each partition's streams, the one heard longest ago first. */
    private final Map<Partition, Map<String, StreamState>> partitions = new HashMap<>();

    /** The restored video streams that no decoder here has taken up. */
    private final Map<Partition, Map<String, StreamState>> unclaimed = new HashMap<>();

    private final InstantSource clock;

    /** A video stream as it was saved. */
    public record SavedVideo(Partition partition, String streamId, ByteSlice state) {}

    public StreamTable(InstantSource clock) {
        this.clock = clock;
    }

    long nowMillis() {
        return clock.millis();
    }

    Map<String, StreamState> streams(Partition partition) {
        return partitions.getOrDefault(partition, Map.of());
    }

    /** Makes the stream its partition's newest, and forgets the oldest if there are now too many. */
    void put(Partition partition, String streamId, StreamState state) {
        Map<String, StreamState> streams = partitions.computeIfAbsent(partition, absent -> new LinkedHashMap<>());
        streams.remove(streamId);
        streams.put(streamId, state);
        // Twice, so that the table shrinks again after it has had to pass over a pinned stream.
        for (int tries = 0; tries < 2 && streams.size() > MAX_STREAMS_OF_A_PARTITION; tries++) {
            String oldest = streams.keySet().iterator().next();
            StreamState forgotten = Objects.requireNonNull(streams.remove(oldest));
            if (forgotten.pinned) {
                streams.put(oldest, forgotten);
            }
        }
    }

    void forget(Partition partition, String streamId) {
        Objects.requireNonNull(partitions.get(partition)).remove(streamId);
        unclaimed.getOrDefault(partition, new HashMap<>()).remove(streamId);
    }

    public @Nullable LastChosen lastChosen(Partition partition, String streamId, String chooser) {
        StreamState state = streams(partition).get(streamId);
        return state == null ? null : state.chosen.get(chooser);
    }

    /** Nothing is kept for a stream that has been forgotten since its frame was counted. */
    public void keepChosen(Partition partition, String streamId, String chooser, LastChosen chosen) {
        StreamState state = streams(partition).get(streamId);
        if (state != null) {
            state.chosen.put(chooser, chosen);
            state.change();
        }
    }

    public void forgetChosen(Set<String> choosers) {
        partitions
                .values()
                .forEach(streams ->
                        streams.values().forEach(state -> state.chosen.keySet().removeAll(choosers)));
    }

    /** Keeps a stream that has just been counted or claimed, until {@link #forgetVideo}. */
    public void pin(Partition partition, String streamId) {
        stateOf(partition, streamId).pinned = true;
    }

    /** Sets what is saved of a pinned stream's decoding. */
    public void keepVideo(Partition partition, String streamId, ByteSlice video) {
        StreamState state = stateOf(partition, streamId);
        state.video = video;
        state.change();
    }

    /** The stream is still saved as one that has ended, so that no older copy brings it back. */
    public void forgetVideo(Partition partition, String streamId) {
        keepVideo(partition, streamId, ByteSlice.of(new byte[0]));
        stateOf(partition, streamId).pinned = false;
    }

    /** Hands over, once, a restored video stream whose record has come here. */
    public List<SavedVideo> claimVideo(Partition partition, String streamId) {
        Map<String, StreamState> streams = unclaimed.get(partition);
        StreamState state = streams == null ? null : streams.remove(streamId);
        if (state == null || state.video == null) {
            return List.of();
        }
        put(partition, streamId, state);
        return List.of(new SavedVideo(partition, streamId, state.video));
    }

    /** Hands over, once, the restored video streams of a partition that is read here. */
    public List<SavedVideo> claimVideo(Partition partition) {
        return claimVideo(partition, state -> true);
    }

    /** Hands over, once, the restored video streams that this converter decoded before, if there are as many as then. */
    public List<SavedVideo> claimVideoSavedBy(int index, int count) {
        Saver self = new Saver(index, count);
        return unclaimed.keySet().stream()
                .flatMap(partition ->
                        claimVideo(partition, state -> state.savedByReader && state.saver.equals(self)).stream())
                .toList();
    }

    private List<SavedVideo> claimVideo(Partition partition, Predicate<StreamState> wanted) {
        List<String> ids = unclaimed.getOrDefault(partition, Map.of()).entrySet().stream()
                .filter(stream -> wanted.test(stream.getValue()))
                .map(Map.Entry::getKey)
                .toList();
        return ids.stream().flatMap(id -> claimVideo(partition, id).stream()).toList();
    }

    private StreamState stateOf(Partition partition, String streamId) {
        return Objects.requireNonNull(streams(partition).get(streamId));
    }

    /** Streams with no source start afresh, unless a decoder or a chooser needs their past. */
    public List<byte[]> save(int index, int count) throws IOException {
        List<byte[]> saved = new ArrayList<>();
        for (Map.Entry<Partition, Map<String, StreamState>> entry : partitions.entrySet()) {
            Partition partition = entry.getKey();
            Map<String, StreamState> streams = new LinkedHashMap<>(entry.getValue());
            streams.values()
                    .removeIf(state ->
                            !state.changed && (state.saver.keeper(partition, count) != index || isObsolete(state)));
            streams.values()
                    .removeIf(
                            state -> partition.equals(Partition.NONE) && state.video == null && state.chosen.isEmpty());
            if (!streams.isEmpty()) {
                saved.add(new SavedStreams(partition, streams).encode(new Saver(index, count)));
            }
        }
        return saved;
    }

    /** Its reader has forgotten such a stream, or saves it itself. A kept copy would only bring it back. */
    private boolean isObsolete(StreamState state) {
        return clock.millis() - state.vitals.lastFrameMillis() >= MEMORY.toMillis() && !state.awaitsDecoder();
    }

    public void restore(Iterable<byte[]> saved) throws IOException {
        Map<Partition, Map<String, StreamState>> latest = new HashMap<>();
        for (byte[] bytes : saved) {
            SavedStreams copy = SavedStreams.decode(bytes);
            Map<String, StreamState> streams = latest.computeIfAbsent(copy.partition(), absent -> new HashMap<>());
            copy.streams().forEach((id, state) -> streams.merge(id, state, LATER));
        }
        // Oldest first, so that what a partition's reader had forgotten, but its keeper had not, is forgotten again.
        latest.forEach((partition, streams) -> streams.entrySet().stream()
                .sorted(Map.Entry.comparingByValue(StreamState.AGE))
                .forEachOrdered(stream -> {
                    stream.getValue().resume(clock.millis());
                    put(partition, stream.getKey(), stream.getValue());

                    if (stream.getValue().awaitsDecoder()) {
                        unclaimed
                                .computeIfAbsent(partition, absent -> new HashMap<>())
                                .put(stream.getKey(), stream.getValue());
                    }
                }));
    }
}
