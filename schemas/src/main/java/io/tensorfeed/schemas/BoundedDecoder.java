package io.tensorfeed.schemas;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import org.apache.avro.io.Decoder;
import org.apache.avro.util.Utf8;
import org.jspecify.annotations.Nullable;

/**
 * Lets Avro's schema resolution read through a {@link RecordReader}, and so within its bounds and with no copy of
 * {@code bytes}. A refusal travels as the cause of an {@link IOException}.
 */
final class BoundedDecoder extends Decoder {
    private static final String FIELD = "a field";

    /** Bounds the work on a schema that nests without an array, such as a linked list. */
    private static final int VALUES_IN_AN_ITEM = 16;

    private final RecordType type;
    private final RecordReader in;
    private long values;

    BoundedDecoder(RecordType type, RecordReader in) {
        this.type = type;
        this.in = in;
    }

    private <T> T read(RecordReader.Value<T> value) throws IOException {
        try {
            if (in.capped && ++values > (long) type.maxItems * VALUES_IN_AN_ITEM) {
                throw type.tooLarge("it has more than " + (values - 1) + " values");
            }
            return value.read(FIELD);
        } catch (UnreadableRecordException e) {
            throw new IOException(e);
        }
    }

    @Override
    public void readNull() {}

    @Override
    public boolean readBoolean() throws IOException {
        return read(in::bool);
    }

    @Override
    public int readInt() throws IOException {
        return read(in::int32);
    }

    @Override
    public long readLong() throws IOException {
        return read(in::int64);
    }

    @Override
    public float readFloat() throws IOException {
        return read(in::float32);
    }

    @Override
    public double readDouble() throws IOException {
        return read(in::float64);
    }

    @Override
    public Utf8 readString(Utf8 old) throws IOException {
        return new Utf8(readString());
    }

    @Override
    public String readString() throws IOException {
        return read(in::string);
    }

    @Override
    public void skipString() throws IOException {
        skipBytes();
    }

    /** Given a buffer, it reads the field {@code data}, as a window on the record. */
    @Override
    public ByteBuffer readBytes(@Nullable ByteBuffer old) throws IOException {
        if (old == null) {
            // Avro wants these bytes as a string, and takes a buffer's whole array for it.
            return ByteBuffer.wrap(readString().getBytes(StandardCharsets.UTF_8));
        }
        ByteSlice bytes = read(field -> in.data());
        return ByteBuffer.wrap(bytes.array(), bytes.offset(), bytes.length());
    }

    @Override
    public void skipBytes() throws IOException {
        read(in::bytes);
    }

    @Override
    public void readFixed(byte[] bytes, int start, int length) throws IOException {
        read(field -> in.fixed(field, length)).asBuffer().get(bytes, start, length);
    }

    @Override
    public void skipFixed(int length) throws IOException {
        read(field -> in.fixed(field, length));
    }

    @Override
    public int readEnum() throws IOException {
        return readInt();
    }

    @Override
    public int readIndex() throws IOException {
        return readInt();
    }

    @Override
    public long readArrayStart() throws IOException {
        return read(in::block);
    }

    @Override
    public long arrayNext() throws IOException {
        return readArrayStart();
    }

    @Override
    public long skipArray() throws IOException {
        return readArrayStart();
    }

    @Override
    public long readMapStart() throws IOException {
        return readArrayStart();
    }

    @Override
    public long mapNext() throws IOException {
        return readArrayStart();
    }

    @Override
    public long skipMap() throws IOException {
        return readArrayStart();
    }
}
