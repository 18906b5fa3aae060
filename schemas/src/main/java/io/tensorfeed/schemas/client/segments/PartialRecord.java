package io.tensorfeed.schemas.client.segments;

import io.tensorfeed.schemas.UnreadableRecordException;
import java.util.NavigableMap;
import java.util.TreeMap;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.jspecify.annotations.Nullable;

/** The segments of one record so far. It holds only what has come, and allocates nothing for what is claimed. */
final class PartialRecord {
    /** The heap that a segment takes beside its bytes, rounded up. */
    private static final int SEGMENT_OVERHEAD = 96;

    /** The same for the record itself, so that a bound on bytes also bounds the number of records. */
    private static final int RECORD_OVERHEAD = 512;

    final long id;

    private final NavigableMap<Long, byte[]> segments = new TreeMap<>();
    private Origin origin;

    /** Null in a record that was restored, until one of its segments has been read again. */
    private @Nullable SegmentHeaders claim;

    private long received;

    /** When its latest segment was read, by the reader's clock, the log's clock, and the partition's bytes. */
    long readAtMillis;

    long logMillis = -1;
    long logBytes;

    PartialRecord(long id, long offset, long nowMillis) {
        this.id = id;
        this.origin = new Origin(offset, -1, null, null, false);
        this.readAtMillis = nowMillis;
    }

    /** Returns whether the segment is new. Of two with one index, the first stays. */
    boolean add(ConsumerRecord<byte[], byte[]> record, SegmentHeaders headers) throws UnreadableRecordException {
        if (claim == null) {
            claim = headers;
            Origin first = Origin.of(record);
            origin = new Origin(
                    origin.offset(), first.timestamp(), first.key(), first.traceparent(), first.schemaInHeader());
        } else if (headers.count() != claim.count() || headers.length() != claim.length()) {
            throw SegmentHeaders.malformed("claims " + headers.count() + " segments and " + headers.length()
                    + " bytes, and an earlier one " + claim.count() + " and " + claim.length()
                    + "; give each record an id of its own");
        }
        if (segments.putIfAbsent(headers.index(), record.value()) != null) {
            return false;
        }
        received += record.value().length;
        if (received > claim.length() || (isComplete() && received < claim.length())) {
            throw SegmentHeaders.malformed("claims a length of " + claim.length() + " bytes, but " + segments.size()
                    + " of its " + claim.count() + " segments hold " + received + "; give the whole value's length");
        }
        return true;
    }

    boolean isComplete() {
        return claim != null && segments.size() == claim.count();
    }

    byte[] join() {
        byte[] whole = new byte[Math.toIntExact(received)];
        int at = 0;
        for (byte[] segment : segments.values()) {
            System.arraycopy(segment, 0, whole, at, segment.length);
            at += segment.length;
        }
        return whole;
    }

    Origin origin() {
        return origin;
    }

    long heapBytes() {
        return RECORD_OVERHEAD + received + origin.bytes() + (long) segments.size() * SEGMENT_OVERHEAD;
    }

    Reassembler.Incomplete giveUp(String why, String cure) {
        if (claim == null) {
            return new Reassembler.Incomplete(
                    origin, null, "the record's first segments have left the topic, and " + why, cure, null, 0);
        }
        long missing = 0;
        while (segments.containsKey(missing)) {
            missing++;
        }
        return new Reassembler.Incomplete(
                origin,
                segments.get(0L),
                "only " + segments.size() + " of the record's " + claim.count() + " segments came (" + received + " of "
                        + claim.length() + " bytes; the first one missing has the index " + missing + "), and " + why,
                cure,
                claim.length(),
                received);
    }
}
