package io.tensorfeed.stream;

import io.tensorfeed.inspect.content.Fingerprint;
import io.tensorfeed.layout.Family;
import io.tensorfeed.layout.RawFrame;
import io.tensorfeed.layout.Utf8;
import io.tensorfeed.layout.ValidFrame;
import io.tensorfeed.schemas.ByteSlice;
import io.tensorfeed.schemas.Finding;
import io.tensorfeed.schemas.FindingCode;
import io.tensorfeed.schemas.Frame;
import io.tensorfeed.schemas.Source;
import io.tensorfeed.schemas.Text;
import io.tensorfeed.settings.Checks;
import io.tensorfeed.settings.Limits;
import io.tensorfeed.settings.WarningAction;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Warns of what shows only from one frame of a stream to the next. For one thread. */
public final class Continuity {
    /** From here up, cameras mostly use BT.709. */
    private static final int HD_ROWS = 720;

    /** A stream that has just been found silent, with the numbers of its last frame. */
    public record Silence(String streamId, long generation, long sequence, Finding warning) {}

    private final StreamTable table = new StreamTable();
    private final Freezes freezes = new Freezes(Fingerprint::ofAll);
    private final Checks checks;
    private final int maxStreamIdBytes;
    private final InstantSource clock;

    public Continuity(Checks checks, Limits limits, InstantSource clock) {
        this.checks = checks;
        this.maxStreamIdBytes = limits.maxStreamIdBytes();
        this.clock = clock;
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
        if (known != null && frame.generation() < state.generation) {
            return List.of(staleGeneration(frame, state));
        }
        List<Finding> warnings = List.of();
        if (known != null && frame.generation() == state.generation) {
            warnings = sequenceWarnings(frame, state);
        } else {
            state.generation = frame.generation();
            state.layout = null;
            state.colorAssumed = false;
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

    /** Compares a valid frame, which has just been counted, with its stream's last valid one. */
    public List<Finding> compare(Frame frame, ValidFrame valid, @Nullable Source source) {
        List<Finding> warnings = new ArrayList<>();
        boolean assumed = assumesColor(frame, valid);
        StreamState state = table.streams(Partition.of(source)).get(frame.streamId());
        // Said once, a rejection would let all of the generation's other frames through.
        boolean sayColor = assumed && checks.action(FindingCode.COLOR_ASSUMED) == WarningAction.REJECT;
        if (state != null && frame.generation() == state.generation) {
            StreamLayout layout = StreamLayout.of(frame, valid);
            if (checks.action(FindingCode.FROZEN) == WarningAction.OFF) {
                state.fingerprint = null;
            }
            boolean frozen = checks.action(FindingCode.FROZEN) != WarningAction.OFF && freezes.repeats(state, valid);
            if (state.layout != null && !state.layout.equals(layout)) {
                warnings.add(layoutChanged(frame, state.layout, layout));
            } else if (frozen) {
                warnings.add(Finding.of(
                        FindingCode.FROZEN,
                        "frame " + frame.sequence() + " has the same pixels as the stream's last frame; check that"
                                + " the camera still captures, and that the producer does not send an old buffer"));
            }
            sayColor |= assumed && !state.colorAssumed;
            state.colorAssumed |= assumed;
            state.layout = layout;
        }
        if (sayColor) {
            warnings.add(Finding.of(
                    FindingCode.COLOR_ASSUMED,
                    "the frame is YUV of " + frame.height() + " rows with no colorMatrix, which means bt601, but"
                            + " cameras of this size mostly use bt709; set colorMatrix"));
        }
        return warnings;
    }

    /**
     * The streams of a partition that are now known to be silent, each only once until it is heard again.
     *
     * @param topic null for frames that have no source
     * @param sinceMillis silence before this time does not count
     * @param untilMillis every record that the partition had by this time has been counted
     */
    public List<Silence> silences(@Nullable String topic, int partition, long sinceMillis, long untilMillis) {
        Duration allowed = checks.silence();
        if (allowed == null || checks.action(FindingCode.STREAM_SILENT) == WarningAction.OFF) {
            return List.of();
        }
        List<Silence> silences = new ArrayList<>();
        table.streams(topic == null ? Partition.NONE : new Partition(topic, partition))
                .forEach((streamId, state) -> {
                    long millis = untilMillis - Math.max(sinceMillis, state.heardAtMillis);
                    if (!state.silent && millis >= allowed.toMillis()) {
                        state.silent = true;
                        state.change();
                        Finding warning = silent(streamId, state, allowed.toMillis(), millis);
                        silences.add(new Silence(streamId, state.generation, state.sequence, warning));
                    }
                });
        return silences;
    }

    /** This one's share of the state, as number {@code index} of {@code count} that run side by side. */
    public List<byte[]> save(int index, int count) throws IOException {
        return table.save(index, count);
    }

    /** Takes what all of them saved. */
    public void restore(Iterable<byte[]> saved) throws IOException {
        table.restore(saved, clock.millis());
    }

    private @Nullable String streamIdIn(@Nullable ByteSlice key) {
        return key == null || key.length() > maxStreamIdBytes
                ? null
                : new String(key.array(), key.offset(), key.length(), StandardCharsets.UTF_8);
    }

    private void hear(Partition partition, String streamId, StreamState state, @Nullable Source source) {
        if (source != null) {
            state.offset = Math.max(state.offset, source.offset());
        }
        state.heardAtMillis = clock.millis();
        state.silent = false;
        state.change();
        table.put(partition, streamId, state);
    }

    private static List<Finding> sequenceWarnings(Frame frame, StreamState state) {
        long sequence = frame.sequence();
        Long expected = state.sequence == Long.MAX_VALUE ? null : state.sequence + 1;
        if (sequence <= state.sequence) {
            return List.of(Finding.of(
                            FindingCode.SEQUENCE_REPEAT,
                            follows(frame, state) + "; send each frame once, and raise generation when the counter"
                                    + " starts again")
                    .withNumbers(expected, sequence));
        }
        // Unsigned, since two longs can lie further apart than a long holds.
        long missing = sequence - state.sequence - 1;
        if (Long.compareUnsigned(missing, state.unread) <= 0) {
            return List.of();
        }
        return List.of(Finding.of(
                        FindingCode.SEQUENCE_GAP,
                        follows(frame, state) + ", so " + Long.toUnsignedString(missing - state.unread)
                                + " frame(s) never came; check the producer's failed sends and the topic's retention")
                .withNumbers(expected, sequence));
    }

    private static String follows(Frame frame, StreamState state) {
        return "sequence " + frame.sequence() + " follows " + state.sequence + " in generation " + state.generation;
    }

    private static Finding staleGeneration(Frame frame, StreamState state) {
        return Finding.of(
                        FindingCode.STALE_GENERATION,
                        "generation " + frame.generation() + " is older than " + state.generation
                                + ", which the stream has reached; stop the older producer, or raise its generation")
                .withNumbers(state.generation, frame.generation());
    }

    private static Finding layoutChanged(Frame frame, StreamLayout before, StreamLayout now) {
        return Finding.of(
                FindingCode.LAYOUT_CHANGED,
                "the layout changed from " + before.describe() + " to " + now.describe() + " within generation "
                        + frame.generation() + "; raise generation with each change, and give each camera its own"
                        + " stream id");
    }

    private static Finding silent(String streamId, StreamState state, long allowedMillis, long millis) {
        return Finding.of(
                        FindingCode.STREAM_SILENT,
                        "stream " + Text.quote(streamId) + " has sent nothing after frame " + state.sequence + " for "
                                + millis + " ms, and silence is " + allowedMillis
                                + " ms; check the camera and its producer")
                .withNumbers(allowedMillis, millis);
    }

    private static boolean assumesColor(Frame frame, ValidFrame valid) {
        return frame.colorMatrix() == null
                && frame.height() >= HD_ROWS
                && valid instanceof RawFrame raw
                && raw.raster().sampling().family() == Family.YUV;
    }
}
