package io.tensorfeed.schemas;

import java.io.ByteArrayInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.avro.io.BinaryDecoder;
import org.apache.avro.io.DecoderFactory;
import org.jspecify.annotations.Nullable;

/**
 * Reads one untrusted record. Avro decodes the numbers; every length and count is checked here against the bytes that
 * remain and the record type's caps, before anything is allocated for it. Each method takes the field's name, for the
 * message.
 */
final class RecordReader {
    /** Reads one value of the named field. */
    interface Value<T> {
        T read(String field) throws UnreadableRecordException;
    }

    private interface Primitive<T> {
        T read() throws IOException;
    }

    /** Whether the record type's caps apply. */
    final boolean capped;

    private final RecordType type;
    private final byte[] bytes;
    private final @Nullable ByteSlice data;
    private final ByteArrayInputStream rest;
    private final BinaryDecoder decoder;
    private long items;
    private long textBytes;

    /**
     * Reads the body that begins at {@code start}.
     *
     * @param data if not null, it stands in for the {@code data} field, and nothing from that field on is read
     */
    RecordReader(RecordType type, byte[] bytes, int start, @Nullable ByteSlice data, boolean capped) {
        this.capped = capped;
        this.type = type;
        this.bytes = bytes;
        this.data = data;
        rest = new ByteArrayInputStream(bytes, start, bytes.length - start);
        // The direct decoder does not read ahead, so the stream's position is the record's.
        decoder = DecoderFactory.get().directBinaryDecoder(rest, null);
    }

    long int64(String field) throws UnreadableRecordException {
        return number(field, decoder::readLong);
    }

    int int32(String field) throws UnreadableRecordException {
        long value = int64(field);
        if (value != (int) value) {
            throw type.unreadable(field + " is " + value + ", which does not fit an int");
        }
        return (int) value;
    }

    float float32(String field) throws UnreadableRecordException {
        return number(field, decoder::readFloat);
    }

    double float64(String field) throws UnreadableRecordException {
        return number(field, decoder::readDouble);
    }

    boolean bool(String field) throws UnreadableRecordException {
        int value = rest.read();
        if (value < 0) {
            throw truncated(field);
        }
        if (value > 1) {
            throw type.unreadable(field + " is the byte " + value + ", and a boolean is 0 or 1");
        }
        return value == 1;
    }

    /** A window on the record's own array. */
    ByteSlice bytes(String field) throws UnreadableRecordException {
        return fixed(field, int64(field));
    }

    /** The last field. */
    ByteSlice data() throws UnreadableRecordException {
        return data == null ? bytes("data") : data;
    }

    ByteSlice fixed(String field, long length) throws UnreadableRecordException {
        int left = rest.available();
        if (length < 0) {
            throw type.unreadable(field + " has the negative length " + length);
        }
        if (length > left) {
            throw type.unreadable(
                    "it is truncated: " + field + " claims " + length + " bytes, and " + left + " remain");
        }
        return ByteSlice.of(bytes, bytes.length - left, (int) rest.skip(length));
    }

    String string(String field) throws UnreadableRecordException {
        ByteSlice text = bytes(field);
        textBytes += text.length();
        if (capped && textBytes > type.maxTextBytes) {
            throw type.tooLarge(field + " takes its strings past " + type.maxTextBytes + " bytes");
        }
        return new String(bytes, text.offset(), text.length(), StandardCharsets.UTF_8);
    }

    /** A union of null and one other type, in that order. */
    <T> @Nullable T optional(String field, Value<T> value) throws UnreadableRecordException {
        long branch = int64(field);
        if (branch != 0 && branch != 1) {
            throw type.unreadable(field + " has the union index " + branch + ", not 0 (null) or 1");
        }
        return branch == 0 ? null : value.read(field);
    }

    <T> List<T> array(String field, Value<T> item) throws UnreadableRecordException {
        List<T> list = new ArrayList<>();
        for (int count = block(field); count > 0; count = block(field)) {
            for (int i = 0; i < count; i++) {
                list.add(item.read(field));
            }
        }
        return list;
    }

    <T> Map<String, T> map(String field, Value<T> value) throws UnreadableRecordException {
        Map<String, T> map = new LinkedHashMap<>();
        for (int count = block(field); count > 0; count = block(field)) {
            for (int i = 0; i < count; i++) {
                map.put(string(field), value.read(field));
            }
        }
        return map;
    }

    Rect rect(String field) throws UnreadableRecordException {
        return new Rect(int32(field), int32(field), int32(field), int32(field));
    }

    Source source(String field) throws UnreadableRecordException {
        return new Source(string(field), int32(field), int64(field));
    }

    /** Returns the record that has been read, provided that no byte follows it. */
    <T> T end(T record) throws UnreadableRecordException {
        if (data == null && rest.available() > 0) {
            throw type.unreadable(rest.available() + " bytes follow its last field; send one record in each message");
        }
        return record;
    }

    /** The number of items in the next block of an array or a map; 0 after the last. */
    int block(String field) throws UnreadableRecordException {
        long count = int64(field);
        if (count < 0) {
            // Legal: the count is negated, and the block's size follows for readers that skip it.
            int64(field);
            count = count == Long.MIN_VALUE ? Long.MAX_VALUE : -count;
        }
        if (count > rest.available()) {
            throw type.unreadable("it is truncated: " + field + " claims " + count + " items, and " + rest.available()
                    + " bytes remain");
        }
        items += count;
        if (capped && items > type.maxItems) {
            throw type.tooLarge(field + " takes its arrays and maps past " + type.maxItems + " items");
        }
        return (int) count;
    }

    private <T> T number(String field, Primitive<T> number) throws UnreadableRecordException {
        try {
            return number.read();
        } catch (EOFException e) {
            throw truncated(field);
        } catch (IOException e) {
            throw type.unreadable(field + " is not a valid Avro number");
        }
    }

    private UnreadableRecordException truncated(String field) {
        return type.unreadable("it is truncated in " + field + ", after " + bytes.length + " bytes");
    }
}
