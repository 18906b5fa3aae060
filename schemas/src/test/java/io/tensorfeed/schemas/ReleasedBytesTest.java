package io.tensorfeed.schemas;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.tensorfeed.schemas.Samples.Sample;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.avro.Schema;
import org.apache.avro.SchemaCompatibility;
import org.apache.avro.SchemaNormalization;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * These bytes are in users' topics, and must stay readable. When a schema changes, its old file goes to {@code
 * src/main/avro/released}, and the fingerprint and bytes of the new one are added here.
 */
class ReleasedBytesTest {
    private static final Map<String, Long> FINGERPRINTS = Map.of(
            "Frame",
            0x6ecb9176589f1834L,
            "Tensor",
            0x2b311151ab9f1015L,
            "FrameEvent",
            0x8da28561fc2f42afL,
            "Prediction",
            0xfcb148dd76882e6dL);

    private static final Map<String, String> RECORDS = Map.of(
            "Frame",
            "c30134189f587691cb6e0c646f636b2d31feffffffffffffffff010e028080f28183898506086e763132801ef0100420"
                    + "ff1f0402804012802000000002088080808040020a6274373039020866756c6c02020406089c040104090c0e10020864"
                    + "6f6f7212141618000002feffffff1f0408736974650e4b72616bc3b377027a000006010203",
            "Tensor",
            "c30115109fab5111312b0c646f636b2d31520e02010408736974650e4b72616bc3b377027a0000020c6672616d657306"
                    + "80c8afa0250204106465746563746f722030313233343536373839616263646566020a0208646f6f720e666c6f617431"
                    + "360663687706060402000662677200007f4306cdcccc3dcdcc4c3e9a99993e0006cdcccc3e0000003f9a99193f00f010"
                    + "801e0202040608b40101000000000000d03f000000000000e03f000000000000f8bf0000000000806140021c52454749"
                    + "4f4e5f434c4950504544000672617706040506",
            "FrameEvent",
            "c301af422ffc6185a28d0a6672616d65020c646f636b2d310252020e02010408736974650e4b72616bc3b377027a0000"
                    + "020c6672616d65730680c8afa0251061636365707465640402410e7761726e696e67087465787402106465746563746f"
                    + "72020a020202801e02d81d124e4f5f5245434950450e7761726e696e67086e6f6e650000000000000210646574656374"
                    + "6f72020a0e666c6f61743136066368770606040200000000000000d03f000000000000e03f000000000000f8bf000000"
                    + "000080614000020863756461020a4750552030020c6e766a706567020a746f74616ca41300",
            "Prediction",
            "c3016d2e8876dd48b1fc0c646f636b2d31520e02010408736974650e4b72616bc3b377027a0000020c6672616d657306"
                    + "80c8afa02502040c70656f706c652030313233343536373839616263646566020a0208646f6f72f010801e0202040608"
                    + "b40101000000000000d03f000000000000e03f000000000000f8bf0000000000806140021c524547494f4e5f434c4950"
                    + "50454400040000c03f0000004000004040000080400000403f0c020c706572736f6e0000a0400000c0400000e0400000"
                    + "00410000003f120000040c656d626564730e666c6f617431360402040008003c00c00c6d6f76696e6708626f6f6c0002"
                    + "0100");

    /** Written with the stand-in for an earlier schema that is among the tests' resources. */
    private static final String EARLIER_FRAME =
            "c301778ac4150e33338c" + "026302" + "0877696465" + "0a67726179380402040a14";

    @ParameterizedTest
    @MethodSource("io.tensorfeed.schemas.Samples#all")
    void theFingerprintIsAsReleased(Sample<?> sample) {
        assertThat(SchemaNormalization.parsingFingerprint64(sample.schema()))
                .isEqualTo(FINGERPRINTS.get(sample.schema().getName()));
    }

    @ParameterizedTest
    @MethodSource("io.tensorfeed.schemas.Samples#all")
    void theReleasedBytesAreStillReadAndWritten(Sample<?> sample) throws Exception {
        byte[] released = HexFormat.of().parseHex(RECORDS.get(sample.schema().getName()));

        assertThat(sample.decoder().decode(released)).isEqualTo(sample.value());
        assertThat(sample.bytes()).isEqualTo(released);
    }

    @Test
    void anEarlierSchemaIsFoundByItsFingerprintAndResolved() throws Exception {
        byte[] record = HexFormat.of().parseHex(EARLIER_FRAME);
        Frame.Builder expected = Frame.builder("c", 1, "gray8", 2, 1);

        assertThat(FrameCodec.decodeHead(Arrays.copyOf(record, record.length - 1), WriterSchemas.NONE))
                .isEqualTo(expected.build());
        assertThat(FrameCodec.decode(record))
                .isEqualTo(expected.data(new byte[] {10, 20}).build());
        assertThat(FrameCodec.decode(record).data().array()).isSameAs(record);
        assertThatThrownBy(() -> TensorCodec.decode(record)).isInstanceOf(UnreadableRecordException.class);
        for (int length = 0; length < record.length; length++) {
            byte[] truncated = Arrays.copyOf(record, length);
            assertThatThrownBy(() -> FrameCodec.decode(truncated)).isInstanceOf(UnreadableRecordException.class);
        }
        record[2]++;
        assertThatThrownBy(() -> FrameCodec.decode(record)).hasMessageContaining("unknown schema fingerprint 78 8A");
    }

    @Test
    void everySchemaFileIsFoundResolvesAndHasAnyDataLast() throws Exception {
        List<Path> files;
        try (Stream<Path> all = Files.walk(Path.of("src"))) {
            files = all.filter(file -> file.toString().endsWith(".avsc")).toList();
        }
        assertThat(files).hasSizeGreaterThan(RecordType.values().length);
        for (Path file : files) {
            Schema schema = new Schema.Parser().parse(file.toFile());
            long fingerprint = SchemaNormalization.parsingFingerprint64(schema);
            RecordType type = Stream.of(RecordType.values())
                    .filter(candidate -> candidate.schema().getName().equals(schema.getName()))
                    .findAny()
                    .orElseThrow();

            assertThat(type.released(fingerprint))
                    .as("%s must be released/%s-%016x.avsc", file, schema.getName(), Long.reverseBytes(fingerprint))
                    .isNotNull();
            assertThat(SchemaCompatibility.checkReaderWriterCompatibility(type.schema(), schema)
                            .getResult()
                            .getIncompatibilities())
                    .isEmpty();
            if (schema.getField("data") != null) {
                assertThat(SchemaNormalization.toParsingForm(schema).replace("\"data\",\"type\":\"bytes\"}]}", "DATA"))
                        .doesNotContain("\"bytes\"")
                        .doesNotContainPattern("DATA.");
            }
        }
    }
}
