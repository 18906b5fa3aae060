package io.tensorfeed.stream;

import io.tensorfeed.schemas.ByteSlice;
import io.tensorfeed.schemas.Plane;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Streams of one partition as a savepoint holds them. Every version that was released must stay readable. */
record SavedStreams(Partition partition, Map<String, StreamState> streams) {
    private static final int VERSION = 3;

    /** It knows nothing of video. */
    private static final int SECOND_VERSION = 2;

    /** It does not name its saver. */
    private static final int FIRST_VERSION = 1;

    byte[] encode(Saver saver) throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        DataOutputStream out = new DataOutputStream(bytes);
        out.writeByte(VERSION);
        out.writeInt(saver.index());
        out.writeInt(saver.count());
        writeText(partition.topic(), out);
        out.writeInt(partition.index());
        out.writeInt(streams.size());
        for (Map.Entry<String, StreamState> stream : streams.entrySet()) {
            writeText(stream.getKey(), out);
            writeState(stream.getValue(), out);
        }
        return bytes.toByteArray();
    }

    static SavedStreams decode(byte[] bytes) throws IOException {
        DataInputStream in = new DataInputStream(new ByteArrayInputStream(bytes));
        int version = in.readUnsignedByte();
        if (version < FIRST_VERSION || version > VERSION) {
            throw new IOException("the streams' state has version " + version + ", and this release reads up to "
                    + VERSION + "; restore with the Tensorfeed release that wrote it, or a later one");
        }
        Saver saver = version == FIRST_VERSION ? Saver.UNKNOWN : new Saver(in.readInt(), in.readInt());
        Partition partition = new Partition(readText(in), in.readInt());
        Map<String, StreamState> streams = new LinkedHashMap<>();
        for (int left = in.readInt(); left > 0; left--) {
            streams.put(readText(in), readState(version, saver, in));
        }
        return new SavedStreams(partition, streams);
    }

    private static void writeState(StreamState state, DataOutputStream out) throws IOException {
        out.writeLong(state.offset);
        out.writeLong(state.revision);
        out.writeLong(state.generation);
        out.writeLong(state.sequence);
        out.writeLong(state.unread);
        out.writeBoolean(state.colorAssumed);
        out.writeBoolean(state.silent);
        out.writeBoolean(state.fingerprint != null);
        if (state.fingerprint != null) {
            out.writeLong(state.fingerprint);
        }
        out.writeBoolean(state.layout != null);
        if (state.layout != null) {
            writeLayout(state.layout, out);
        }
        out.writeLong(state.highest);
        out.writeBoolean(state.inStep);
        out.writeBoolean(state.orientationIgnored);
        out.writeBoolean(state.changed);
        out.writeByte(state.staleInARow);
        state.vitals.save(out);
        writeOptional(state.video, out);
        out.writeInt(state.chosen.size());
        for (Map.Entry<String, LastChosen> recipe : state.chosen.entrySet()) {
            writeText(recipe.getKey(), out);
            recipe.getValue().save(out);
        }
    }

    private static StreamState readState(int version, Saver saver, DataInputStream in) throws IOException {
        StreamState state = new StreamState();
        state.saver = saver;
        state.offset = in.readLong();
        state.revision = in.readLong();
        state.generation = in.readLong();
        state.sequence = in.readLong();
        state.unread = in.readLong();
        state.colorAssumed = in.readBoolean();
        state.silent = in.readBoolean();
        state.fingerprint = in.readBoolean() ? in.readLong() : null;
        state.layout = in.readBoolean() ? readLayout(in) : null;
        state.highest = state.sequence;
        if (version > SECOND_VERSION) {
            state.highest = in.readLong();
            state.inStep = in.readBoolean();
            state.orientationIgnored = in.readBoolean();
            state.savedByReader = in.readBoolean();
            state.staleInARow = in.readUnsignedByte();
            state.vitals.restore(in);
            state.video = readOptional(in);
            for (int left = in.readInt(); left > 0; left--) {
                state.chosen.put(readText(in), LastChosen.restore(in));
            }
        }
        return state;
    }

    private static void writeLayout(StreamLayout layout, DataOutputStream out) throws IOException {
        writeText(layout.format(), out);
        out.writeInt(layout.width());
        out.writeInt(layout.height());
        out.writeByte(layout.planes().size());
        for (Plane plane : layout.planes()) {
            out.writeLong(plane.offset());
            out.writeInt(plane.pitch());
            out.writeByte(plane.pixelStride());
        }
    }

    private static StreamLayout readLayout(DataInputStream in) throws IOException {
        String format = readText(in);
        int width = in.readInt();
        int height = in.readInt();
        List<Plane> planes = new ArrayList<>();
        for (int left = in.readByte(); left > 0; left--) {
            planes.add(new Plane(in.readLong(), in.readInt(), in.readByte(), null));
        }
        return new StreamLayout(format, width, height, planes);
    }

    /** Not {@code writeUTF}, whose limit a stream id may pass. */
    private static void writeText(String text, DataOutputStream out) throws IOException {
        byte[] bytes = text.getBytes(StandardCharsets.UTF_8);
        out.writeInt(bytes.length);
        out.write(bytes);
    }

    private static String readText(DataInputStream in) throws IOException {
        return new String(in.readNBytes(in.readInt()), StandardCharsets.UTF_8);
    }

    static void writeOptional(@Nullable ByteSlice bytes, DataOutputStream out) throws IOException {
        out.writeInt(bytes == null ? -1 : bytes.length());
        if (bytes != null) {
            out.write(bytes.array(), bytes.offset(), bytes.length());
        }
    }

    static @Nullable ByteSlice readOptional(DataInputStream in) throws IOException {
        int length = in.readInt();
        return length < 0 ? null : ByteSlice.of(in.readNBytes(length));
    }
}
