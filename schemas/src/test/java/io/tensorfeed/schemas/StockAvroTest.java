package io.tensorfeed.schemas;

import static org.assertj.core.api.Assertions.assertThat;

import io.tensorfeed.schemas.Samples.Sample;
import java.io.ByteArrayOutputStream;
import java.lang.reflect.RecordComponent;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.avro.Schema;
import org.apache.avro.generic.GenericData;
import org.apache.avro.generic.GenericDatumWriter;
import org.apache.avro.generic.GenericRecordBuilder;
import org.apache.avro.io.Encoder;
import org.apache.avro.io.EncoderFactory;
import org.apache.avro.message.BinaryMessageDecoder;
import org.apache.avro.message.BinaryMessageEncoder;
import org.apache.avro.util.Utf8;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class StockAvroTest {
    private static final String SAMPLES = "io.tensorfeed.schemas.Samples#all";

    @ParameterizedTest
    @MethodSource(SAMPLES)
    void stockAvroReadsEveryFieldThatWeWrite(Sample<?> sample) throws Exception {
        Object read = new BinaryMessageDecoder<>(GenericData.get(), sample.schema()).decode(sample.bytes());

        assertThat(read).isEqualTo(generic(sample.value(), sample.schema()));
    }

    @ParameterizedTest
    @MethodSource(SAMPLES)
    void weReadEveryFieldThatStockAvroWrites(Sample<?> sample) throws Exception {
        byte[] bytes = stockBytes(generic(sample.value(), sample.schema()), sample.schema());

        assertThat(sample.decoder().decode(bytes)).isEqualTo(sample.value());
        assertThat(sample.bytes()).isEqualTo(bytes);
    }

    @ParameterizedTest
    @MethodSource(SAMPLES)
    void blocksWithNegativeCountsAreRead(Sample<?> sample) throws Exception {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        bytes.write(sample.bytes(), 0, RecordType.HEADER_BYTES);
        Encoder blocking = EncoderFactory.get().blockingBinaryEncoder(bytes, null);
        new GenericDatumWriter<>(sample.schema()).write(generic(sample.value(), sample.schema()), blocking);
        blocking.flush();

        assertThat(bytes.toByteArray()).isNotEqualTo(sample.bytes());
        assertThat(sample.decoder().decode(bytes.toByteArray())).isEqualTo(sample.value());
    }

    @Test
    void theSchemasDefaultsAreTheBuilders() throws Exception {
        Object bare = new GenericRecordBuilder(FrameCodec.schema())
                .set("streamId", "cam")
                .set("sequence", 1L)
                .set("format", "gray8")
                .set("width", 2)
                .set("height", 3)
                .set("data", ByteBuffer.allocate(0))
                .build();

        assertThat(FrameCodec.decode(stockBytes(bare, FrameCodec.schema())))
                .isEqualTo(Frame.builder("cam", 1, "gray8", 2, 3).build());
    }

    @Test
    void aTypeInSeveralFilesIsTheSameInEachAndEveryFieldIsDocumented() {
        Map<String, String> texts = new HashMap<>();
        List<Schema> records = new ArrayList<>();
        Samples.all().forEach(sample -> collectRecords(sample.schema(), records));

        assertThat(records)
                .extracting(Schema::getName)
                .filteredOn("Source"::equals)
                .hasSize(3);
        for (Schema record : records) {
            assertThat(record.toString()).isEqualTo(texts.computeIfAbsent(record.getName(), name -> record.toString()));
            assertThat(record.getNamespace()).isEqualTo("io.tensorfeed");
            assertThat(record.getFields())
                    .allSatisfy(field -> assertThat(field.doc()).isNotBlank());
        }
    }

    private static void collectRecords(Schema schema, List<Schema> records) {
        if (schema.getType() == Schema.Type.RECORD) {
            records.add(schema);
            schema.getFields().forEach(field -> collectRecords(field.schema(), records));
        } else if (schema.getType() == Schema.Type.ARRAY) {
            collectRecords(schema.getElementType(), records);
        } else if (schema.isUnion()) {
            schema.getTypes().forEach(type -> collectRecords(type, records));
        }
    }

    private static byte[] stockBytes(Object record, Schema schema) throws Exception {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        new BinaryMessageEncoder<>(GenericData.get(), schema).encode(record, bytes);
        return bytes.toByteArray();
    }

    /** Pairs a Java record's components with the schema's fields by name, so it shares no ordering with the codecs. */
    private static Object generic(Object value, Schema schema) throws ReflectiveOperationException {
        if (value instanceof ByteSlice bytes) {
            return ByteBuffer.wrap(bytes.toArray());
        }
        if (value instanceof Map<?, ?> map) {
            Map<Utf8, Object> entries = new LinkedHashMap<>();
            map.forEach((key, item) ->
                    entries.put(new Utf8((String) key), item instanceof String text ? new Utf8(text) : item));
            return entries;
        }
        if (value instanceof List<?> list) {
            List<Object> items = new ArrayList<>();
            for (Object item : list) {
                items.add(generic(item, schema.getElementType()));
            }
            return items;
        }
        if (!(value instanceof Record)) {
            return value;
        }
        Schema type = schema.isUnion() ? schema.getTypes().get(1) : schema;
        GenericData.Record record = new GenericData.Record(type);
        RecordComponent[] components = value.getClass().getRecordComponents();
        assertThat(components).hasSameSizeAs(type.getFields());
        for (RecordComponent component : components) {
            Schema field = type.getField(component.getName()).schema();
            record.put(component.getName(), generic(component.getAccessor().invoke(value), field));
        }
        return record;
    }
}
