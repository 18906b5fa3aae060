package io.tensorfeed.schemas.client.segments;

import io.tensorfeed.schemas.Finding;
import io.tensorfeed.schemas.FindingCode;
import io.tensorfeed.schemas.RecordHeaders;
import io.tensorfeed.schemas.UnreadableRecordException;
import java.io.Serializable;
import java.time.Duration;
import java.time.InstantSource;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.OptionalLong;
import java.util.Set;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.jspecify.annotations.Nullable;

/**
 * Joins the segments of one partition, and gives each record, whole or not, exactly one outcome. Whether a record is
 * given up depends on what the log holds, never on how slowly it is read. Not thread-safe.
 */
public final class Reassembler {
    /** How many finished records are remembered, so that their repeated segments are ignored. */
    public static final int REMEMBERED = 4096;

    /** More are remembered after many were given up, since their other segments may be still to come. */
    private static final int MOST_REMEMBERED = 1 << 17;

    private static final String SEND_ALL = "check that the producer sends every segment, under one key";

    /** Unfinished records allowed for one key. More than one, since a restarted producer may overlap the old one. */
    static final int MAX_OPEN_OF_A_KEY = 8;

    /**
     * What a partition may hold, and for how long.
     *
     * @param maxRecordBytes a record that claims more is refused at its first segment
     * @param maxPendingBytes of all open records together
     * @param timeout how long a record's next segment may take to reach the log
     */
    public record Bounds(long maxRecordBytes, long maxPendingBytes, Duration timeout) implements Serializable {}

    /**
     * A record that was given up.
     *
     * @param head its segment 0, if that came
     * @param cure what the producer or a job's settings can do about it
     */
    @SuppressWarnings("ArrayRecordComponent") // Kafka's own array, passed on and never compared.
    public record Incomplete(
            Origin origin,
            byte @Nullable [] head,
            String message,
            String cure,
            @Nullable Long length,
            long received) {}

    /** Takes the outcomes. If a method throws, its outcome is still owed, and comes when the call is repeated. */
    public interface Listener {
        void whole(Origin origin, byte @Nullable [] value);

        /** The segments' headers are wrong, or claim too much. */
        void refused(Origin origin, Finding error);

        void incomplete(Incomplete record);
    }

    private final Bounds bounds;
    private final InstantSource clock;

    private final OpenRecords open = new OpenRecords();

    private final Set<Long> finished = new LinkedHashSet<>();
    private int remembered;

    /** The offset after the last record read, which is below {@link #next} while restored records are read again. */
    private long cursor;

    private long next;
    private long logBytes;

    public Reassembler(Bounds bounds, Progress from, InstantSource clock) {
        this.bounds = bounds;
        this.clock = clock;
        cursor = from.resumeAt();
        next = from.next();
        finished.addAll(from.finished());
        remembered = Math.min(
                MOST_REMEMBERED,
                Math.max(REMEMBERED, finished.size()) + 2 * from.open().size());
        from.open().forEach(was -> open.put(new PartialRecord(was.id(), was.offset(), clock.millis())));
    }

    /** Takes the partition's next record, starting at {@link Progress#resumeAt}. */
    public void accept(ConsumerRecord<byte[], byte[]> record, Listener out) {
        if (record.offset() < cursor) {
            // The log was truncated or made anew, so these offsets hold other records than those passed on.
            while (!open.isEmpty()) {
                giveUp(
                        open.stalest(),
                        "the partition has started again at offset " + record.offset(),
                        "send it again",
                        out);
            }
            next = record.offset();
        }
        boolean again = record.offset() < next;
        if (SegmentHeaders.isSegment(record)) {
            segment(record, again, out);
        } else if (!again) {
            out.whole(Origin.of(record), record.value());
        }
        cursor = record.offset() + 1;
        next = Math.max(next, cursor);
        logBytes += record.value() == null ? 0 : record.value().length;
        if (!open.isEmpty() && !again) {
            enforceKeyBound(record.key(), out);
            enforceBounds(record.timestamp(), out);
        }
    }

    private void segment(ConsumerRecord<byte[], byte[]> record, boolean again, Listener out) {
        OptionalLong known = SegmentHeaders.idOf(record);
        if (known.isEmpty()) {
            if (!again) {
                String why = "lacks the header " + RecordHeaders.SEGMENT_ID;
                out.refused(Origin.of(record), SegmentHeaders.malformed(why).finding());
            }
            return;
        }
        long id = known.getAsLong();
        PartialRecord assembly = open.get(id);
        if (assembly == null) {
            if (again || finished.contains(id)) {
                finish(id);
                return;
            }
            assembly = new PartialRecord(id, record.offset(), clock.millis());
        }
        Finding error = add(assembly, record);
        if (error != null) {
            Origin origin = assembly.origin().offset() == record.offset() ? Origin.of(record) : assembly.origin();
            out.refused(origin, error);
            finish(id);
        } else if (assembly.isComplete()) {
            out.whole(assembly.origin(), assembly.join());
            finish(id);
        }
    }

    private @Nullable Finding add(PartialRecord assembly, ConsumerRecord<byte[], byte[]> record) {
        try {
            SegmentHeaders headers = SegmentHeaders.of(record);
            if (headers.length() > bounds.maxRecordBytes()) {
                return tooLarge(
                        headers.length(),
                        bounds.maxRecordBytes(),
                        "bytes; make it smaller, or raise limits.maxDataBytes and segments.maxPendingBytes");
            }
            if (headers.count() > Segments.MAX_COUNT) {
                return tooLarge(headers.count(), Segments.MAX_COUNT, "segments; make them larger");
            }
            if (assembly.add(record, headers)) {
                assembly.readAtMillis = clock.millis();
                assembly.logMillis = record.timestamp();
                assembly.logBytes = logBytes;
                open.put(assembly);
            }
            return null;
        } catch (UnreadableRecordException e) {
            return e.finding();
        }
    }

    private static Finding tooLarge(long claimed, long most, String advice) {
        return Finding.of(
                        FindingCode.TOO_LARGE,
                        "the record's segment headers claim " + claimed + ", and the most is " + most + " " + advice)
                .withNumbers(most, claimed);
    }

    private void enforceKeyBound(byte @Nullable [] key, Listener out) {
        List<PartialRecord> own = open.ofKey(key);
        if (own.size() > MAX_OPEN_OF_A_KEY) {
            giveUp(
                    own.get(0),
                    MAX_OPEN_OF_A_KEY + " later records of its key are unfinished too",
                    SEND_ALL + ", before the next record's",
                    out);
        }
    }

    private void enforceBounds(long logMillis, Listener out) {
        while (!open.isEmpty()) {
            PartialRecord stalest = open.stalest();
            if (open.heapBytes() > bounds.maxPendingBytes()) {
                giveUp(
                        stalest,
                        "its partition's " + open.size() + " unfinished records hold more than "
                                + bounds.maxPendingBytes() + " bytes",
                        "raise segments.maxPendingBytes, or add partitions",
                        out);
            } else if (logBytes - stalest.logBytes > bounds.maxPendingBytes()
                    && logMillis - stalest.logMillis > bounds.timeout().toMillis()) {
                // Producers set timestamps, so one camera's wrong clock must not be enough to expire another's record.
                expireStalest(out);
            } else {
                return;
            }
        }
    }

    /** Whether a record has waited out the timeout, so that it is worth finding out whether the log has more. */
    public boolean isOverdue() {
        return !open.isEmpty() && hasWaited(open.stalest().readAtMillis, clock.millis());
    }

    /**
     * Tells that all has been accepted that the log held at {@code untilMillis}, by this reader's clock. A record that
     * had waited out the timeout by then is given up.
     *
     * @param sinceMillis since when the brokers have been there to write to; time before it does not count
     */
    public void caughtUp(long sinceMillis, long untilMillis, Listener out) {
        while (!open.isEmpty() && hasWaited(Math.max(sinceMillis, open.stalest().readAtMillis), untilMillis)) {
            expireStalest(out);
        }
    }

    private boolean hasWaited(long fromMillis, long toMillis) {
        return toMillis - fromMillis >= bounds.timeout().toMillis();
    }

    private void expireStalest(Listener out) {
        giveUp(
                open.stalest(),
                "no more came in " + bounds.timeout().toMillis() + " ms",
                SEND_ALL + ", or raise segments.timeout",
                out);
    }

    private void giveUp(PartialRecord assembly, String why, String cure, Listener out) {
        out.incomplete(assembly.giveUp(why, cure));
        // Its id must outlast those of the records that are open with it.
        remembered = Math.min(MOST_REMEMBERED, Math.max(remembered + 1, REMEMBERED + open.size()));
        finish(assembly.id);
    }

    private void finish(long id) {
        open.remove(id);
        if (finished.add(id) && open.isEmpty()) {
            remembered = Math.max(REMEMBERED, remembered - 1);
        }
        while (finished.size() > remembered) {
            finished.remove(finished.iterator().next());
        }
    }

    /** The offset of the first segment that came of this one's record, or else its own. */
    public long startOf(ConsumerRecord<byte[], byte[]> record) {
        OptionalLong id = SegmentHeaders.idOf(record);
        PartialRecord assembly = id.isEmpty() ? null : open.get(id.getAsLong());
        return assembly == null ? record.offset() : assembly.origin().offset();
    }

    /** How many records lack segments. */
    public int openRecords() {
        return open.size();
    }

    public Progress progress() {
        return new Progress(next, open.saved(), List.copyOf(finished));
    }
}
