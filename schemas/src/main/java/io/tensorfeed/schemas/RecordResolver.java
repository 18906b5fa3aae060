package io.tensorfeed.schemas;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.LinkedHashMap;
import org.apache.avro.generic.GenericData;
import org.apache.avro.generic.GenericDatumReader;
import org.apache.avro.generic.GenericDatumWriter;
import org.apache.avro.generic.GenericRecord;
import org.apache.avro.io.Decoder;
import org.apache.avro.io.EncoderFactory;
import org.jspecify.annotations.Nullable;

/** Finds the schema that a record was written with, and gives a reader that sees it in this release's schema. */
final class RecordResolver {
    private static final String DATA = "data";
    private static final ByteSlice NO_DATA = ByteSlice.of(new byte[0]);

    /** Avro's fast reader is off: it caches every schema for ever, and would not keep a map's order. */
    private static final GenericData MODEL = new GenericData().setFastReaderEnabled(false);

    private RecordResolver() {}

    /** How a record is to be read. */
    enum Mode {
        WHOLE,
        /** Without the record type's caps. Lengths and counts are still held to the bytes that remain. */
        UNCAPPED,
        /** Up to {@code data}, which is the last field and the only one of type bytes in every released frame. */
        HEAD
    }

    static RecordReader open(RecordType type, byte @Nullable [] bytes, WriterSchemas registry, Mode mode)
            throws UnreadableRecordException {
        if (bytes == null) {
            throw type.unreadable("its value is null");
        }
        WriterSchema registered = bytes.length > Framing.CONFLUENT_BYTES && bytes[0] == 0
                ? registry.find(ByteBuffer.wrap(bytes).getInt(1))
                : null;
        WriterSchema writer = registered == null ? type.writerOf(bytes) : registered;
        if (mode == Mode.HEAD && type.released(writer.fingerprint) == null) {
            throw type.unreadable("it has another schema, and so can be read only as a whole");
        }
        int start = registered == null ? RecordType.HEADER_BYTES : Framing.CONFLUENT_BYTES;
        RecordReader body =
                new RecordReader(type, bytes, start, mode == Mode.HEAD ? NO_DATA : null, mode != Mode.UNCAPPED);
        return type.isCurrent(writer.fingerprint) ? body : resolved(type, body, writer);
    }

    /** Avro resolves the small fields, which are then written again. {@code data} stays where it is. */
    private static RecordReader resolved(RecordType type, RecordReader body, WriterSchema writer)
            throws UnreadableRecordException {
        type.requireNoOtherType(writer.fingerprint);
        GenericDatumReader<GenericRecord> reader = new GenericDatumReader<>(writer.schema, type.schema(), MODEL) {
            @Override
            protected Object newMap(Object old, int size) {
                return new LinkedHashMap<>();
            }

            @Override
            protected Object readBytes(Object old, Decoder in) throws IOException {
                return in.readBytes(ByteBuffer.allocate(0));
            }
        };
        try {
            GenericRecord record = body.end(reader.read(null, new BoundedDecoder(type, body)));
            ByteSlice data = null;
            if (record.hasField(DATA)) {
                ByteBuffer window = (ByteBuffer) record.get(DATA);
                data = ByteSlice.of(window.array(), window.arrayOffset() + window.position(), window.remaining());
                record.put(DATA, ByteBuffer.allocate(0));
            }
            ByteArrayOutputStream fields = new ByteArrayOutputStream();
            new GenericDatumWriter<>(type.schema(), MODEL)
                    .write(record, EncoderFactory.get().directBinaryEncoder(fields, null));
            return new RecordReader(type, fields.toByteArray(), 0, data, body.capped);
        } catch (IOException e) {
            throw e.getCause() instanceof UnreadableRecordException why ? why : mismatch(type, e);
        } catch (RuntimeException | StackOverflowError e) {
            // Avro leaves much unchecked, such as a union's index, and no record may stop its reader.
            throw mismatch(type, e);
        }
    }

    private static UnreadableRecordException mismatch(RecordType type, Throwable why) {
        String said = why.getMessage() == null ? why.getClass().getSimpleName() : why.getMessage();
        String name = type.schema().getName();
        return type.unreadable("its schema does not resolve to " + name + ".avsc ("
                + Text.quote(said.replaceFirst("^Found .*, (?=missing )", ""))
                + "); keep every field that has no default, with its name and type");
    }
}
