package io.tensorfeed.video;

import io.tensorfeed.layout.VideoFrame;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import java.util.zip.CRC32C;

/** Fingerprints of a stream's latest records, to tell one that is sent twice from a counter that has started again. */
final class RecentRecords {
    private static final int MOST_RECORDS = 64;

    /** Entry points and parameter sets are remembered for longer, since an unknown one starts the stream again. */
    private static final int MOST_STARTS = 256;

    enum Match {
        SAME,
        DIFFERENT,
        UNKNOWN
    }

    private final Map<Long, Integer> records = new LinkedHashMap<>();
    private final Map<Long, Integer> starts = new LinkedHashMap<>();

    void add(VideoFrame frame, boolean start) {
        Map<Long, Integer> kept = start ? starts : records;
        kept.put(frame.frame().sequence(), fingerprint(frame));
        if (kept.size() > (start ? MOST_STARTS : MOST_RECORDS)) {
            kept.remove(kept.keySet().iterator().next());
        }
    }

    /** Compares a record with the earlier one of the same sequence number. */
    Match compare(VideoFrame frame) {
        long sequence = frame.frame().sequence();
        Integer earlier = records.getOrDefault(sequence, starts.get(sequence));
        return earlier == null ? Match.UNKNOWN : earlier == fingerprint(frame) ? Match.SAME : Match.DIFFERENT;
    }

    void save(DataOutput out) throws IOException {
        save(records, out);
        save(starts, out);
    }

    void restore(DataInput in) throws IOException {
        restore(records, in);
        restore(starts, in);
    }

    private static void save(Map<Long, Integer> kept, DataOutput out) throws IOException {
        out.writeInt(kept.size());
        for (Map.Entry<Long, Integer> record : kept.entrySet()) {
            out.writeLong(record.getKey());
            out.writeInt(record.getValue());
        }
    }

    private static void restore(Map<Long, Integer> kept, DataInput in) throws IOException {
        for (int left = in.readInt(); left > 0; left--) {
            kept.put(in.readLong(), in.readInt());
        }
    }

    /** The time counts too, since a still scene or a looped file gives the same bytes for a new picture. */
    private static int fingerprint(VideoFrame frame) {
        CRC32C crc = new CRC32C();
        crc.update(frame.packet().asBuffer());
        return (int) crc.getValue() ^ Objects.hashCode(frame.frame().captureTimeMicros());
    }
}
