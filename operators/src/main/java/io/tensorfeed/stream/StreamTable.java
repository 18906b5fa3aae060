package io.tensorfeed.stream;

import java.io.IOException;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BinaryOperator;

/**
 * The streams of each partition, and how they pass from one set of converters to the next.
 *
 * <p>A converter cannot know which partitions it will be given, so each restores what all have saved. It saves a stream
 * again only if it has changed it, or is its {@link Saver#keeper}. So a stream is saved at least once and at most twice,
 * however often tasks restart or are rescaled, and the next restore takes the later copy.
 */
public final class StreamTable {
    static final int MAX_STREAMS_OF_A_PARTITION = 10_000;

    /** Every converter must choose the same copy, to agree on its keeper. */
    private static final BinaryOperator<StreamState> LATER =
            BinaryOperator.maxBy(StreamState.AGE.thenComparing(state -> state.saver, Saver.ORDER));

    /** Each partition's streams, the one heard longest ago first. */
    private final Map<Partition, Map<String, StreamState>> partitions = new HashMap<>();

    private final InstantSource clock;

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
        if (streams.size() > MAX_STREAMS_OF_A_PARTITION) {
            streams.remove(streams.keySet().iterator().next());
        }
    }

    /** Frames with no source have no offset to tell a later copy by, so their streams start afresh. */
    public List<byte[]> save(int index, int count) throws IOException {
        List<byte[]> saved = new ArrayList<>();
        for (Map.Entry<Partition, Map<String, StreamState>> entry : partitions.entrySet()) {
            Partition partition = entry.getKey();
            Map<String, StreamState> streams = new LinkedHashMap<>(entry.getValue());
            streams.values().removeIf(state -> !state.changed && state.saver.keeper(partition, count) != index);
            if (!streams.isEmpty() && !partition.equals(Partition.NONE)) {
                saved.add(new SavedStreams(partition, streams).encode(new Saver(index, count)));
            }
        }
        return saved;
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
                    stream.getValue().heardAtMillis = clock.millis();
                    put(partition, stream.getKey(), stream.getValue());
                }));
    }
}
