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

/** Finds a record's body behind either framing, and brings one that another schema wrote into this release's. */
final class Bodies {
    private static final String DATA = "data";
    private static final ByteSlice NO_DATA = ByteSlice.of(new byte[0]);

    /** Avro's fast reader would keep something for each schema for ever, and ignores the choice of map below. */
    private static final GenericData MODEL = new GenericData().setFastReaderEnabled(false);

    private Bodies() {}

    static RecordReader whole(RecordType type, byte @Nullable [] bytes, WriterSchemas schemas)
            throws UnreadableRecordException {
        WriterSchema writer = bytes == null ? null : writerOf(bytes, schemas);
        if (bytes == null || writer == null) {
            return new RecordReader(type, bytes);
        }
        RecordReader body = new RecordReader(type, bytes, Framing.CONFLUENT_BYTES, null);
        return type.hasFingerprint(writer.fingerprint) ? body : resolved(type, body, writer);
    }

    /** Reads up to {@code data}, which is known to come last only in this release's own schema. */
    static RecordReader head(RecordType type, byte[] start, WriterSchemas schemas) throws UnreadableRecordException {
        WriterSchema writer = writerOf(start, schemas);
        if (writer == null) {
            return new RecordReader(type, type.requireHeader(start), RecordType.HEADER_BYTES, NO_DATA);
        }
        if (!type.hasFingerprint(writer.fingerprint)) {
            throw type.unreadable("it has another schema, and so can be read only as a whole");
        }
        return new RecordReader(type, start, Framing.CONFLUENT_BYTES, NO_DATA);
    }

    private static @Nullable WriterSchema writerOf(byte[] bytes, WriterSchemas schemas)
            throws UnreadableRecordException {
        return bytes.length >= Framing.CONFLUENT_BYTES && bytes[0] == 0
                ? schemas.find(ByteBuffer.wrap(bytes).getInt(1))
                : null;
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
            return new RecordReader(type, fields.toByteArray(), 0, data);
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
        return type.unreadable("its schema in the registry does not resolve to " + name + ".avsc ("
                + Text.quote(said.replaceFirst("^Found .*, (?=missing )", ""))
                + "); keep every field that has no default, with its name and type");
    }
}
