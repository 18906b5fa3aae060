package io.tensorfeed.schemas;

import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import org.apache.avro.io.BinaryData;
import org.jspecify.annotations.Nullable;

/** Writes one record. Only the small fields are buffered: {@code data} goes straight into the final array. */
final class RecordWriter {
    private final ByteArrayOutputStream fields = new ByteArrayOutputStream(256);
    private final byte[] number = new byte[10];

    RecordWriter(byte[] header) {
        fields.writeBytes(header);
    }

    RecordWriter int64(long value) {
        return flush(BinaryData.encodeLong(value, number, 0));
    }

    RecordWriter int32(int value) {
        return int64(value);
    }

    RecordWriter float32(float value) {
        return flush(BinaryData.encodeFloat(value, number, 0));
    }

    RecordWriter float64(double value) {
        return flush(BinaryData.encodeDouble(value, number, 0));
    }

    RecordWriter bool(boolean value) {
        return flush(BinaryData.encodeBoolean(value, number, 0));
    }

    RecordWriter string(String value) {
        return bytes(ByteSlice.of(value.getBytes(StandardCharsets.UTF_8)));
    }

    RecordWriter bytes(ByteSlice value) {
        int64(value.length());
        fields.write(value.array(), value.offset(), value.length());
        return this;
    }

    <T> RecordWriter optional(@Nullable T value, BiConsumer<RecordWriter, T> write) {
        if (value == null) {
            return int64(0);
        }
        write.accept(int64(1), value);
        return this;
    }

    <T> RecordWriter array(List<T> items, BiConsumer<RecordWriter, T> write) {
        if (!items.isEmpty()) {
            int64(items.size());
            items.forEach(item -> write.accept(this, item));
        }
        return int64(0);
    }

    <T> RecordWriter map(Map<String, T> entries, BiConsumer<RecordWriter, T> write) {
        if (!entries.isEmpty()) {
            int64(entries.size());
            entries.forEach((key, value) -> write.accept(string(key), value));
        }
        return int64(0);
    }

    RecordWriter rect(Rect rect) {
        return int32(rect.x()).int32(rect.y()).int32(rect.width()).int32(rect.height());
    }

    RecordWriter source(Source source) {
        return string(source.topic()).int32(source.partition()).int64(source.offset());
    }

    /** Ends a record that has no {@code data}. */
    byte[] end() {
        return fields.toByteArray();
    }

    /** Ends the record with {@code data} as its last field. */
    byte[] end(ByteSlice data) {
        return end(ByteBuffer.wrap(data.array(), data.offset(), data.length()));
    }

    /** As {@link #end(ByteSlice)}, with what remains in a buffer, whose position is left alone. */
    byte[] end(ByteBuffer data) {
        byte[] head = head(data.remaining());
        byte[] record = Arrays.copyOf(head, Math.addExact(head.length, data.remaining()));
        data.get(data.position(), record, head.length, data.remaining());
        return record;
    }

    /** Ends the record just before the bytes of its {@code data}. */
    byte[] head(int dataLength) {
        return int64(dataLength).end();
    }

    private RecordWriter flush(int length) {
        fields.write(number, 0, length);
        return this;
    }
}
