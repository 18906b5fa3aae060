package io.tensorfeed.stream;

import io.tensorfeed.layout.Utf8;
import io.tensorfeed.schemas.ByteSlice;
import io.tensorfeed.schemas.Finding;
import io.tensorfeed.schemas.FindingCode;
import io.tensorfeed.schemas.Frame;
import io.tensorfeed.schemas.Source;
import io.tensorfeed.settings.Limits;
import java.nio.charset.StandardCharsets;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Follows each stream's generations and sequence numbers, and warns of gaps and repeats. For one thread. */
public final class Continuity {
    /** After this many frames of an older generation with none of the present one, the older one is taken up. */
    private static final int MOST_STALE = 100;

    private final StreamTable table;
    private final int maxStreamIdBytes;

    public Continuity(StreamTable table, Limits limits) {
        this.table = table;
        this.maxStreamIdBytes = limits.maxStreamIdBytes();
    }

    /** Counts a frame, whatever is to become of it, so that a rejected one leaves no gap. */
    public List<Finding> count(Frame frame, @Nullable Source source) {
        if (Utf8.length(frame.streamId()) > maxStreamIdBytes) {
            return List.of();
        }
        Partition partition = Partition.of(source);
        StreamState known = table.streams(partition).get(frame.streamId());
        StreamState state = known == null ? new StreamState() : known;
        hear(partition, frame.streamId(), state, source);
        if (known != null && frame.generation() < state.generation && state.staleInARow < MOST_STALE) {
            state.staleInARow++;
            return List.of(staleGeneration(frame, state));
        }
        state.staleInARow = 0;
        List<Finding> warnings = List.of();
        if (known != null && frame.generation() == state.generation) {
            warnings = sequenceWarnings(frame, state);
            state.inStep = frame.sequence() > state.sequence
                    && (state.inStep || isNext(frame.sequence(), state.sequence, state));
            state.highest = Math.max(state.highest, frame.sequence());
        } else {
            state.generation = frame.generation();
            state.highest = frame.sequence();
            state.inStep = false;
            state.layout = null;
            state.colorAssumed = false;
            state.orientationIgnored = false;
        }
        state.sequence = frame.sequence();
        state.unread = 0;
        return warnings;
    }

    /** Counts a record that did not become a frame. It has had its own event, so its stream may skip a number. */
    public void countUnread(@Nullable ByteSlice key, @Nullable Source source) {
        Partition partition = Partition.of(source);
        String streamId = streamIdIn(key);
        if (streamId != null) {
            StreamState state = table.streams(partition).get(streamId);
            if (state != null) {
                hear(partition, streamId, state, source);
                state.unread++;
            }
        } else if (key == null && source == null) {
            // Outside Kafka no record has a key, so this one may have been anyone's.
            table.streams(partition).values().forEach(state -> state.unread++);
        }
    }

    /**
     * Counts a frame whose data never came whole. It may be given up long after it was sent, so it is no sign of life,
     * and excuses a number only if no later frame has come.
     *
     * @param head null if only the record's key names its stream
     */
    public void countUnfinished(@Nullable Frame head, @Nullable ByteSlice key, @Nullable Source source) {
        String streamId = head == null ? streamIdIn(key) : head.streamId();
        StreamState state =
                streamId == null ? null : table.streams(Partition.of(source)).get(streamId);
        if (state == null) {
            return;
        }
        boolean isLatest = head == null
                ? source == null || source.offset() > state.offset
                : head.generation() == state.generation && head.sequence() > state.sequence;
        if (isLatest) {
            state.unread++;
            state.change();
        }
    }

    /** The stream that a record's key names; null if it names none. */
    public @Nullable String streamIdIn(@Nullable ByteSlice key) {
        return key == null || key.length() > maxStreamIdBytes
                ? null
                : new String(key.array(), key.offset(), key.length(), StandardCharsets.UTF_8);
    }

    private void hear(Partition partition, String streamId, StreamState state, @Nullable Source source) {
        if (source != null) {
            state.offset = Math.max(state.offset, source.offset());
        }
        state.heardAtMillis = table.nowMillis();

        state.change();
        table.put(partition, streamId, state);
    }

    private static List<Finding> sequenceWarnings(Frame frame, StreamState state) {
        long sequence = frame.sequence();
        Long expected = state.sequence == Long.MAX_VALUE ? null : state.sequence + 1;
        if (sequence <= state.sequence) {
            return List.of(Finding.of(
                            FindingCode.SEQUENCE_REPEAT,
                            follows(frame, state.sequence)
                                    + "; send each frame once, and raise generation when the counter" + " starts again")
                    .withNumbers(expected, sequence));
        }
        // A frame that came late or twice leaves no gap behind it. Numbers below the highest can be missing only from a
        // counter that has started again.
        long last = sequence > state.highest ? state.highest : state.sequence;
        boolean seenBefore = sequence == state.highest || (sequence < state.highest && !state.inStep);
        if (seenBefore || isNext(sequence, last, state)) {
            return List.of();
        }
        long missing = sequence - last - 1;
        return List.of(Finding.of(
                        FindingCode.SEQUENCE_GAP,
                        follows(frame, last) + ", so " + Long.toUnsignedString(missing - state.unread)
                                + " frame(s) never came; check the producer's failed sends and the topic's retention")
                .withNumbers(last + 1, sequence));
    }

    /** Whether unread records explain all numbers between. Unsigned, since their count may not fit a long. */
    private static boolean isNext(long sequence, long last, StreamState state) {
        return Long.compareUnsigned(sequence - last - 1, state.unread) <= 0;
    }

    private static String follows(Frame frame, long last) {
        return "sequence " + frame.sequence() + " follows " + last + " in generation " + frame.generation();
    }

    private static Finding staleGeneration(Frame frame, StreamState state) {
        return Finding.of(
                        FindingCode.STALE_GENERATION,
                        "generation " + frame.generation() + " is older than " + state.generation
                                + ", which the stream has reached; stop the older producer, or raise its generation")
                .withNumbers(state.generation, frame.generation());
    }
}
