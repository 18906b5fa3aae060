package io.tensorfeed.video;

import io.tensorfeed.schemas.ByteSlice;
import io.tensorfeed.schemas.Source;
import io.tensorfeed.settings.VideoSettings;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Objects;
import java.util.zip.CRC32C;
import org.jspecify.annotations.Nullable;

/**
 * The packets that a decoder has had, in an unbroken row from an entry point. Past its bounds it forgets the oldest, and
 * is whole again once they are no longer needed.
 */
final class Journal {
    /**
     * One packet.
     *
     * @param index counts the packets given to the decoder
     * @param sets the parameter sets that it refers to
     * @param ownsSets whether they differ from those of the packet before, and so count towards the bound
     * @param packet null in {@link ReplayMode#OFFSETS}, where the offset and the checksum stand for it
     */
    record Entry(
            long index,
            boolean entryPoint,
            ByteSlice sets,
            boolean ownsSets,
            long offset,
            int checksum,
            @Nullable ByteSlice packet) {

        boolean matches(ByteSlice readAgain) {
            return checksum == checksumOf(readAgain);
        }

        private long bytes() {
            return (ownsSets ? sets.length() : 0L) + (packet == null ? 0 : packet.length());
        }
    }

    private static final int ENTRY_POINT = 1;
    private static final int OWNS_SETS = 2;

    private final ReplayMode mode;
    private final VideoSettings bounds;
    private final Deque<Entry> entries = new ArrayDeque<>();
    private long bytes;
    private String topic = "";
    private int partition;
    private String whyIncomplete = "";

    Journal(ReplayMode mode, VideoSettings bounds) {
        this.mode = mode;
        this.bounds = bounds;
    }

    ReplayMode mode() {
        return mode;
    }

    void add(long index, boolean entryPoint, ByteSlice sets, ByteSlice packet, @Nullable Source source) {
        if (mode == ReplayMode.OFFSETS && !followsInPartition(source)) {
            forgetBefore(Long.MAX_VALUE);
            whyIncomplete = "its records do not follow each other in one partition";
            if (source == null) {
                return;
            }
            topic = source.topic();
            partition = source.partition();
        }
        Entry last = entries.peekLast();
        if (last == null && !entryPoint) {
            return;
        }
        ByteSlice shared = last != null && !entryPoint && last.sets.equals(sets) ? last.sets : null;
        boolean byOffset = mode == ReplayMode.OFFSETS;
        append(new Entry(
                index,
                entryPoint,
                Objects.requireNonNullElse(shared, sets),
                shared == null,
                byOffset && source != null ? source.offset() : 0,
                byOffset ? checksumOf(packet) : 0,
                byOffset ? null : ByteSlice.of(packet.toArray())));
        while (entries.size() > bounds.maxReplayRecords() || bytes > bounds.maxReplayBytes()) {
            whyIncomplete = "its last entry point is further back than "
                    + (bytes > bounds.maxReplayBytes() ? "video.maxReplayBytes" : "video.maxReplayRecords") + " allows";
            forgetBefore(entries.getFirst().index + 1);
        }
    }

    /** Forgets all before the first entry point that has at least this index. */
    void forgetBefore(long index) {
        while (!entries.isEmpty() && (entries.getFirst().index < index || !entries.getFirst().entryPoint)) {
            bytes -= entries.removeFirst().bytes();
        }
    }

    /** Why the packets from this index on are not all here, or null if they are. */
    @Nullable
    String lacks(long index) {
        return !entries.isEmpty() && entries.getFirst().index <= index ? null : whyIncomplete;
    }

    List<Entry> entries() {
        return List.copyOf(entries);
    }

    Source sourceOf(Entry entry) {
        return new Source(topic, partition, entry.offset);
    }

    void save(DataOutput out) throws IOException {
        out.writeUTF(mode.name());
        out.writeUTF(topic);
        out.writeInt(partition);
        out.writeUTF(whyIncomplete);
        out.writeLong(entries.isEmpty() ? 0 : entries.getFirst().index);
        out.writeInt(entries.size());
        for (Entry entry : entries) {
            out.writeByte((entry.entryPoint ? ENTRY_POINT : 0) | (entry.ownsSets ? OWNS_SETS : 0));
            if (entry.ownsSets) {
                Saved.writeBytes(entry.sets, out);
            }
            if (entry.packet == null) {
                out.writeLong(entry.offset);
                out.writeInt(entry.checksum);
            } else {
                Saved.writeBytes(entry.packet, out);
            }
        }
    }

    void restore(DataInput in) throws IOException {
        ReplayMode savedMode = ReplayMode.valueOf(in.readUTF());
        topic = in.readUTF();
        partition = in.readInt();
        whyIncomplete = in.readUTF();
        long index = in.readLong();
        for (int left = in.readInt(); left > 0; left--) {
            int flags = in.readByte();
            boolean entryPoint = (flags & ENTRY_POINT) != 0;
            boolean ownsSets = (flags & OWNS_SETS) != 0;
            ByteSlice sets = ownsSets ? Saved.readBytes(in) : entries.getLast().sets;
            append(
                    savedMode == ReplayMode.OFFSETS
                            ? new Entry(index++, entryPoint, sets, ownsSets, in.readLong(), in.readInt(), null)
                            : new Entry(index++, entryPoint, sets, ownsSets, 0, 0, Saved.readBytes(in)));
        }
        if (savedMode != mode) {
            forgetBefore(Long.MAX_VALUE);
            whyIncomplete = "its state was saved with another kind of source";
        }
    }

    private boolean followsInPartition(@Nullable Source source) {
        return source != null
                && source.partition() == partition
                && source.topic().equals(topic)
                && (entries.isEmpty() || source.offset() > entries.getLast().offset);
    }

    private void append(Entry entry) {
        entries.addLast(entry);
        bytes += entry.bytes();
    }

    private static int checksumOf(ByteSlice packet) {
        CRC32C crc = new CRC32C();
        crc.update(packet.asBuffer());
        return (int) crc.getValue();
    }
}
