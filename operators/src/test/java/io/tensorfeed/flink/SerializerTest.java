package io.tensorfeed.flink;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import io.tensorfeed.convert.Converter;
import io.tensorfeed.convert.ConverterSettings;
import io.tensorfeed.convert.Envelope;
import io.tensorfeed.convert.FrameInput;
import io.tensorfeed.convert.FrameResult;
import io.tensorfeed.recipe.Recipe;
import io.tensorfeed.schemas.ByteSlice;
import io.tensorfeed.schemas.Finding;
import io.tensorfeed.schemas.FindingCode;
import io.tensorfeed.schemas.Frame;
import io.tensorfeed.schemas.FrameCodec;
import io.tensorfeed.schemas.FrameEvent;
import io.tensorfeed.schemas.Plane;
import io.tensorfeed.schemas.Source;
import io.tensorfeed.schemas.Tensor;
import io.tensorfeed.settings.Backend;
import io.tensorfeed.settings.Slot;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import org.apache.flink.api.common.serialization.SerializerConfigImpl;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.api.common.typeutils.TypeSerializer;
import org.apache.flink.api.common.typeutils.TypeSerializerSnapshot;
import org.apache.flink.core.memory.DataInputDeserializer;
import org.apache.flink.core.memory.DataOutputSerializer;
import org.apache.flink.util.InstantiationUtil;
import org.junit.jupiter.api.Test;

class SerializerTest {
    private static final Envelope ENVELOPE = new Envelope(
            new Source("t", 2, 3), ByteSlice.of(new byte[] {9, 'c', 9}, 1, 1), 4L, ByteSlice.of(new byte[0]));
    private static final Frame FRAME =
            Frame.builder("c", 1, "gray8", 2, 1).data(new byte[] {10, 20}).build();
    private static final List<FrameInput> INPUTS = List.of(
            new FrameInput.Parsed(FRAME, ENVELOPE),
            FrameInput.of(FRAME),
            new FrameInput.Refused(
                    Finding.of(FindingCode.UNREADABLE_RECORD, "why").withNumbers(1L, 2L), ENVELOPE),
            new FrameInput.Refused(Finding.of(FindingCode.INCOMPLETE_FRAME, "why"), ENVELOPE, FRAME),
            new FrameInput.CaughtUp("t", 2, 3, 4),
            new FrameInput.CaughtUp(null, 0, 3, 4));

    private final FrameInputSerializer inputs = new FrameInputSerializer();

    @Test
    void inputsSurviveASnapshotAndAreNeverCopied() throws Exception {
        check(TensorfeedTypes.FRAME_INPUT, INPUTS, "io.tensorfeed.flink.FrameInputSerializer$Snapshot");
        check(TensorfeedTypes.FRAME, List.of(FRAME), "io.tensorfeed.flink.FrameSerializer$Snapshot");
    }

    @Test
    void resultsSurviveASnapshotAndAreNeverCopied() throws Exception {
        List<FrameResult> results = new ArrayList<>();
        ConverterSettings settings = ConverterSettings.of(
                Recipe.builder("a").size(3, 2).build(),
                Recipe.builder("b").size(1, 1).build());
        try (Converter converter =
                Converter.open(settings.withBackend(Backend.CPU), Slot.named("test"), results::add)) {
            INPUTS.forEach(converter::submit);
            converter.drain();
        }

        assertThat(results).extracting(result -> result.tensors().size()).containsExactly(2, 2, 0, 0);
        check(TensorfeedTypes.FRAME_RESULT, results, "io.tensorfeed.flink.FrameResultSerializer$Snapshot");
        check(TensorfeedTypes.TENSOR, results.get(0).tensors(), "io.tensorfeed.flink.TensorSerializer$Snapshot");
    }

    @Test
    void theFirstReleasesSnapshotsAndValuesAreRestored() throws Exception {
        assertThat(restore(TensorfeedTypes.FRAME_INPUT, released("FrameInput"))).isEqualTo(INPUTS);
        assertThat(restore(TensorfeedTypes.FRAME, released("Frame"))).containsExactly(FRAME);
        List<Tensor> tensors = restore(TensorfeedTypes.TENSOR, released("Tensor"));
        assertThat(tensors)
                .extracting(Tensor::streamId, Tensor::shape, Tensor::data)
                .containsExactly(tuple("dock-1", List.of(3, 2, 1), ByteSlice.of(new byte[] {4, 5, 6})));
        assertThat(restore(TensorfeedTypes.FRAME_RESULT, released("FrameResult")))
                .extracting(result -> result.event().timings(), FrameResult::tensors, FrameResult::envelope)
                .containsExactly(tuple(Map.of("total", 1234L), tensors, ENVELOPE));
    }

    @Test
    void stateOfAnEarlierSchemaIsResolvedAndThatOfAnUnknownOneFailsAtItsSnapshot() throws Exception {
        // The fingerprint of the stand-in for an earlier schema that is among the tests' resources.
        String earlier = "c301778ac4150e33338c";
        DataOutputSerializer out = new DataOutputSerializer(64);
        TypeSerializerSnapshot.writeVersionedSnapshot(out, new FrameSerializer.Snapshot());
        String snapshot = HexFormat.of().formatHex(out.getCopyOfBuffer());
        String current = HexFormat.of().formatHex(FrameCodec.encode(FRAME), 0, 10);
        // The version, an empty envelope, the record's length, and the record.
        String value = "01" + "00000000" + "0000001d" + earlier + "02630208776964650a67726179380402040a14";

        assertThat(restore(TensorfeedTypes.FRAME, HexFormat.of().parseHex(snapshot.replace(current, earlier) + value)))
                .containsExactly(FRAME);
        byte[] later = HexFormat.of().parseHex(snapshot.replace(current, "c3010000000000000001"));
        assertThatThrownBy(() -> restore(TensorfeedTypes.FRAME, later))
                .hasMessageContaining("a schema that this release lacks");
    }

    /** A snapshot and then values, as the first release wrote them. These files never change. */
    private static byte[] released(String type) throws IOException {
        try (InputStream file = SerializerTest.class.getResourceAsStream(type + "-state-1")) {
            return file.readAllBytes();
        }
    }

    private static <T> List<T> restore(TypeInformation<T> type, byte[] state) throws IOException {
        DataInputDeserializer in = new DataInputDeserializer(state);
        TypeSerializerSnapshot<T> saved =
                TypeSerializerSnapshot.readVersionedSnapshot(in, SerializerTest.class.getClassLoader());
        TypeSerializer<T> serializer = type.createSerializer(new SerializerConfigImpl());
        assertThat(serializer
                        .snapshotConfiguration()
                        .resolveSchemaCompatibility(saved)
                        .isCompatibleAsIs())
                .isTrue();
        List<T> values = new ArrayList<>();
        while (in.available() > 0) {
            values.add(serializer.deserialize(in));
        }
        return values;
    }

    @Test
    void aLaterVersionIsRefusedByNumber() {
        assertThatThrownBy(() -> inputs.deserialize(new DataInputDeserializer(new byte[] {2})))
                .isInstanceOf(IOException.class)
                .hasMessageContaining("version 2");
    }

    @Test
    void aFramePastTheCodecsCapsCrossesAShuffleWholeAndIsRejectedByName() throws Exception {
        List<Frame> floods = List.of(
                Frame.builder("c", 1, "gray8", 1, 1)
                        .planes(Collections.nCopies(200_000, new Plane(0, 1)))
                        .build(),
                Frame.builder("c", 2, "x".repeat(17 << 20), 1, 1).build());
        List<FrameResult> results = new ArrayList<>();
        ConverterSettings settings = ConverterSettings.of().withBackend(Backend.CPU);
        try (Converter converter = Converter.open(settings, Slot.named("test"), results::add)) {
            for (Frame flood : floods) {
                assertThatThrownBy(() -> FrameCodec.decode(FrameCodec.encode(flood)))
                        .hasMessageContaining("too large");
                FrameInput refused = new FrameInput.Refused(Finding.of(FindingCode.TOO_LARGE, "why"), ENVELOPE, flood);
                assertThat(shuffled(inputs, refused)).isEqualTo(refused);
                assertThat(shuffled(new FrameSerializer(), flood)).isEqualTo(flood);
                converter.submit(shuffled(inputs, FrameInput.of(flood)));
            }
            converter.drain();
        }

        assertThat(results)
                .extracting(
                        result -> shuffled(new FrameResultSerializer(), result).event())
                .extracting(FrameEvent::streamId, FrameEvent::sequence, FrameEvent::status)
                .containsExactly(tuple("c", 1L, "rejected"), tuple("c", 2L, "rejected"));
    }

    private static <T> T shuffled(TypeSerializer<T> serializer, T value) throws IOException {
        DataOutputSerializer out = new DataOutputSerializer(64);
        serializer.serialize(value, out);
        return serializer.deserialize(reader(out));
    }

    private static <T> void check(TypeInformation<T> type, List<T> values, String snapshotName) throws Exception {
        assertThat(InstantiationUtil.clone(type)).isEqualTo(type).hasSameHashCodeAs(type);
        TypeSerializer<T> serializer = type.createSerializer(new SerializerConfigImpl());
        DataOutputSerializer out = new DataOutputSerializer(64);
        TypeSerializerSnapshot.writeVersionedSnapshot(out, serializer.snapshotConfiguration());
        for (T value : values) {
            assertThat(serializer.copy(value)).isSameAs(value);
            serializer.serialize(value, out);
        }

        DataInputDeserializer in = reader(out);
        TypeSerializerSnapshot<T> snapshot =
                TypeSerializerSnapshot.readVersionedSnapshot(in, SerializerTest.class.getClassLoader());
        assertThat(snapshot.getClass().getName()).isEqualTo(snapshotName);
        assertThat(serializer
                        .snapshotConfiguration()
                        .resolveSchemaCompatibility(snapshot)
                        .isCompatibleAsIs())
                .isTrue();
        for (T value : values) {
            DataOutputSerializer copied = new DataOutputSerializer(64);
            snapshot.restoreSerializer().copy(in, copied);
            assertThat(serializer.deserialize(reader(copied))).isEqualTo(value);
        }
        assertThat(in.available()).isZero();
    }

    private static DataInputDeserializer reader(DataOutputSerializer out) {
        return new DataInputDeserializer(out.getCopyOfBuffer());
    }
}
