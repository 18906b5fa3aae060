package io.tensorfeed.flink;

import io.tensorfeed.convert.Envelope;
import io.tensorfeed.schemas.ByteSlice;
import io.tensorfeed.schemas.Source;
import io.tensorfeed.schemas.UnreadableRecordException;
import java.io.IOException;
import org.apache.flink.core.memory.DataInputView;
import org.apache.flink.core.memory.DataOutputView;
import org.apache.flink.types.StringValue;
import org.jspecify.annotations.Nullable;

/**
 * Serializes an immutable value: a version byte, its envelope, then its records as their codecs write them. The bytes
 * reach users' savepoints, so every version that was released must stay readable.
 */
abstract class ValueSerializer<T> extends ImmutableSerializer<T> {
    private static final long serialVersionUID = 1L;
    private static final int VERSION = 1;

    Envelope envelope(T value) {
        return Envelope.NONE;
    }

    abstract void writeRecords(T value, DataOutputView out) throws IOException;

    abstract T readRecords(Envelope envelope, DataInputView in) throws IOException, UnreadableRecordException;

    @Override
    public final void serialize(T value, DataOutputView out) throws IOException {
        out.writeByte(VERSION);
        writeEnvelope(envelope(value), out);
        writeRecords(value, out);
    }

    @Override
    public final T deserialize(DataInputView in) throws IOException {
        int version = in.readUnsignedByte();
        if (version != VERSION) {
            throw new IOException("a value has the serializer version " + version + ", and this release reads "
                    + VERSION + "; restore with the Tensorfeed release that wrote it, or a later one");
        }
        try {
            return readRecords(readEnvelope(in), in);
        } catch (UnreadableRecordException e) {
            throw new IOException(e.getMessage(), e);
        }
    }

    static void writeBytes(byte[] bytes, DataOutputView out) throws IOException {
        out.writeInt(bytes.length);
        out.write(bytes);
    }

    static byte[] readBytes(DataInputView in) throws IOException {
        byte[] bytes = new byte[in.readInt()];
        in.readFully(bytes);
        return bytes;
    }

    private static void writeEnvelope(Envelope envelope, DataOutputView out) throws IOException {
        Source source = envelope.source();
        out.writeBoolean(source != null);
        if (source != null) {
            StringValue.writeString(source.topic(), out);
            out.writeInt(source.partition());
            out.writeLong(source.offset());
        }
        writeOptional(envelope.key(), out);
        Long timestamp = envelope.timestampMicros();
        out.writeBoolean(timestamp != null);
        if (timestamp != null) {
            out.writeLong(timestamp);
        }
        writeOptional(envelope.traceparent(), out);
    }

    private static Envelope readEnvelope(DataInputView in) throws IOException {
        return new Envelope(
                in.readBoolean() ? new Source(StringValue.readString(in), in.readInt(), in.readLong()) : null,
                readOptional(in),
                in.readBoolean() ? in.readLong() : null,
                readOptional(in));
    }

    private static void writeOptional(@Nullable ByteSlice bytes, DataOutputView out) throws IOException {
        out.writeBoolean(bytes != null);
        if (bytes != null) {
            writeBytes(bytes.toArray(), out);
        }
    }

    private static @Nullable ByteSlice readOptional(DataInputView in) throws IOException {
        return in.readBoolean() ? ByteSlice.of(readBytes(in)) : null;
    }
}
