package io.tensorfeed.schemas;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.apache.avro.Schema;
import org.apache.avro.generic.GenericData;
import org.apache.avro.generic.GenericDatumWriter;
import org.apache.avro.io.EncoderFactory;
import org.junit.jupiter.api.Test;

class FramingTest {
    private static final byte[] PIXELS = {1, 2, 3, 4, 5, 6};
    private static final Frame FRAME = Frame.builder("cam", 7, "gray8", 3, 2)
            .attributes(Map.of("site", "dock"))
            .data(PIXELS)
            .build();

    /** Another order, other types that Avro promotes, fields left to their defaults, and fields of its own. */
    private static final Schema OTHER = new Schema.Parser().parse("""
            {"type": "record", "name": "Frame", "namespace": "com.example", "fields": [
              {"name": "notes", "type": {"type": "array", "items": ["null", "string", {"type": "map", "values": "double"}]}},
              {"name": "data", "type": "bytes"},
              {"name": "streamId", "type": "bytes"},
              {"name": "sequence", "type": "int"},
              {"name": "serial", "type": {"type": "fixed", "name": "Serial", "size": 2}},
              {"name": "format", "type": ["null", "string"]},
              {"name": "height", "type": "int"},
              {"name": "width", "type": "int"},
              {"name": "attributes", "type": {"type": "map", "values": "string"}}]}
            """);

    private static WriterSchemas registry(Schema schema) {
        WriterSchema writer = new WriterSchema(schema);
        return id -> writer;
    }

    private static byte[] writtenByOther(String format) throws IOException {
        GenericData.Record record = new GenericData.Record(OTHER);
        record.put("notes", Arrays.asList("first", null, Map.of("gain", 1.5)));
        record.put("data", ByteBuffer.wrap(PIXELS));
        record.put("streamId", ByteBuffer.wrap("cam".getBytes(StandardCharsets.UTF_8)));
        record.put("sequence", 7);
        record.put("serial", new GenericData.Fixed(OTHER.getField("serial").schema(), new byte[2]));
        record.put("format", format);
        record.put("height", 2);
        record.put("width", 3);
        record.put("attributes", FRAME.attributes());
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        out.write(new byte[] {0, 0, 0, 0, 9});
        new GenericDatumWriter<>(OTHER).write(record, EncoderFactory.get().directBinaryEncoder(out, null));
        return out.toByteArray();
    }

    @Test
    void confluentsFramingIsAZeroAndABigEndianIdBeforeTheSameBody() throws Exception {
        byte[] plain = FrameCodec.encode(FRAME);
        byte[] framed = FrameCodec.encode(FRAME, Framing.confluent(0x01020304));
        WriterSchemas schemas = id -> id == 0x01020304 ? new WriterSchema(FrameCodec.schema()) : null;

        assertThat(framed).startsWith(0, 1, 2, 3, 4).endsWith(Arrays.copyOfRange(plain, 10, plain.length));
        assertThat(framed).hasSize(plain.length - 5);
        assertThat(FrameCodec.decode(framed, schemas)).isEqualTo(FRAME).isEqualTo(FrameCodec.decode(plain, schemas));
        assertThat(FrameCodec.decode(framed, schemas).data().array()).isSameAs(framed);
        assertThatThrownBy(() -> FrameCodec.decode(framed, WriterSchemas.NONE)).hasMessageContaining("registry");
    }

    @Test
    void anotherWritersSchemaIsResolvedAndThePixelsAreStillSliced() throws Exception {
        byte[] record = writtenByOther("gray8");
        Frame frame = FrameCodec.decode(record, registry(OTHER));

        assertThat(frame).isEqualTo(FRAME);
        assertThat(frame.data().array()).isSameAs(record);
    }

    @Test
    void aPredictionIsReadInConfluentsFramingWithItsOwnOrAGrownSchema() throws Exception {
        byte[] framed = PredictionCodec.encode(Samples.PREDICTION, Framing.confluent(9));
        String text = PredictionCodec.schema().toString();
        Schema grown = new Schema.Parser()
                .parse(text.substring(0, text.length() - 2) + ", {\"name\": \"later\", \"type\": \"int\"}]}");

        assertThat(framed).startsWith(0, 0, 0, 0, 9);
        assertThat(PredictionCodec.decode(framed, registry(PredictionCodec.schema())))
                .isEqualTo(PredictionCodec.decode(Arrays.copyOf(framed, framed.length + 1), registry(grown)))
                .isEqualTo(Samples.PREDICTION);
        assertThatThrownBy(() -> TensorCodec.decode(PredictionCodec.encode(Samples.PREDICTION)))
                .hasMessageContaining("it is a Prediction");
    }

    @Test
    void aSchemaThatCannotGiveAFrameIsRefusedWithTheReason() throws Exception {
        byte[] record = writtenByOther("gray8");

        assertThatThrownBy(() -> FrameCodec.decode(record, registry(TensorCodec.schema())))
                .hasMessageContaining("it is a Tensor");
        assertThatThrownBy(() -> FrameCodec.decode(
                        record,
                        registry(new Schema.Parser().parse(OTHER.toString().replace("\"width\"", "\"w\"")))))
                .isInstanceOf(UnreadableRecordException.class)
                .hasMessageContaining("width");
        for (Schema writer : List.of(Schema.create(Schema.Type.BYTES), Schema.create(Schema.Type.NULL), OTHER)) {
            assertThatThrownBy(() -> FrameCodec.decode(writtenByOther(null), registry(writer)))
                    .isInstanceOf(UnreadableRecordException.class);
        }
    }

    @Test
    void aDamagedRecordOfAnotherSchemaIsReadOrRefusedButNeverTrusted() throws Exception {
        byte[] sound = writtenByOther("gray8");
        WriterSchemas schemas = registry(OTHER);
        byte[] gibibyte = {(byte) 0x80, (byte) 0x80, (byte) 0x80, (byte) 0x80, 8};
        Random random = new Random(1);
        int refused = 0;
        for (int trial = 0; trial < 5000; trial++) {
            byte[] damaged = Arrays.copyOf(sound, trial % 7 == 0 ? random.nextInt(sound.length) : sound.length);
            if (damaged.length == sound.length) {
                int at = 5 + random.nextInt(sound.length - 10);
                if (trial % 3 == 0) {
                    System.arraycopy(gibibyte, 0, damaged, at, gibibyte.length);
                } else {
                    damaged[at] = (byte) random.nextInt();
                }
            }
            try {
                assertThat(FrameCodec.decode(damaged, schemas).data().array()).isSameAs(damaged);
            } catch (UnreadableRecordException e) {
                refused++;
            }
        }
        assertThat(refused).isBetween(1000, 4900);
    }

    @Test
    void aFramesIdentityIsReadFromItsFirstBytes() throws Exception {
        byte[] whole = FrameCodec.encode(FRAME);
        Frame head = FrameCodec.decodeHead(Arrays.copyOf(whole, whole.length - 5), WriterSchemas.NONE);

        assertThat(head).usingRecursiveComparison().ignoringFields("data").isEqualTo(FRAME);
        assertThat(head.data().length()).isZero();
        assertThatThrownBy(() -> FrameCodec.decodeHead(Arrays.copyOf(whole, 16), WriterSchemas.NONE))
                .isInstanceOf(UnreadableRecordException.class);
    }

    @Test
    void aTensorsRecordIsItsHeaderAndThenItsDataInEitherFraming() {
        ByteSlice data = Samples.TENSOR.data();
        for (Framing framing : List.of(Framing.SINGLE_OBJECT, Framing.confluent(7))) {
            byte[] header = TensorCodec.header(Samples.TENSOR, framing, data.length());
            assertThat(TensorCodec.encode(Samples.TENSOR, framing))
                    .startsWith(header)
                    .endsWith(data.toArray())
                    .hasSize(header.length + data.length());
        }
    }
}
