package io.tensorfeed.schemas;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowableOfType;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import com.sun.management.ThreadMXBean;
import io.tensorfeed.schemas.Samples.Sample;
import java.lang.management.ManagementFactory;
import java.util.Arrays;
import java.util.Collections;
import java.util.HexFormat;
import java.util.Map;
import java.util.Random;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class CodecTest {
    private static final ThreadMXBean THREADS = (ThreadMXBean) ManagementFactory.getThreadMXBean();

    @Test
    void dataIsCopiedOnceOnEncodeAndSlicedOnDecode() throws Exception {
        int size = 8 << 20;
        Frame frame = bare().data(new byte[size]).build();
        FrameCodec.encode(Samples.FRAME);

        long before = THREADS.getCurrentThreadAllocatedBytes();
        byte[] bytes = FrameCodec.encode(frame);
        Frame decoded = FrameCodec.decode(bytes);

        assertThat(THREADS.getCurrentThreadAllocatedBytes() - before).isLessThan(size * 3L / 2);
        assertThat(decoded.data().array()).isSameAs(bytes);
        assertThat(decoded).isEqualTo(frame);
    }

    @Test
    void aTensorsEncodedSizeIsExactAndItsDataIsSliced() throws Exception {
        byte[] bytes = TensorCodec.encode(Samples.TENSOR);

        assertThat(TensorCodec.encodedSize(Samples.TENSOR)).isEqualTo(bytes.length);
        assertThat(TensorCodec.decode(bytes).data().array()).isSameAs(bytes);
    }

    static Stream<Arguments> mistakes() {
        byte[] frame = FrameCodec.encode(Samples.FRAME);
        byte[] stranger = frame.clone();
        Arrays.fill(stranger, 2, 10, (byte) 0xAB);
        byte[] empty = FrameCodec.encode(bare().build());
        byte[] gigabyte = Arrays.copyOf(empty, empty.length + 4);
        System.arraycopy(hex("8080808008"), 0, gigabyte, empty.length - 1, 5);
        return Stream.of(
                arguments(null, "its value is null"),
                arguments(new byte[0], "its value is empty"),
                arguments(hex("c30102"), "truncated, with 3 of the header's 10 bytes"),
                arguments(hex("000000002a0661"), "Confluent"),
                arguments("\uFEFF\r\n {\"streamId\": 1}".getBytes(UTF_8), "JSON"),
                arguments(hex("ffd8ffe000104a464946"), "bare JPEG"),
                arguments(hex("89504e470d0a1a0a"), "bare PNG"),
                arguments(hex("4f626a0104"), "container file"),
                arguments(hex("c3020a"), "it starts with C3 02 0A;"),
                arguments(stranger, "unknown schema fingerprint AB AB AB AB AB AB AB AB"),
                arguments(TensorCodec.encode(Samples.TENSOR), "it is a Tensor;"),
                arguments(FrameEventCodec.encode(Samples.EVENT), "it is a FrameEvent;"),
                arguments(Arrays.copyOf(frame, frame.length - 1), "data claims 3 bytes, and 2 remain"),
                arguments(Arrays.copyOf(frame, frame.length + 2), "2 bytes follow its last field"),
                arguments(gigabyte, "data claims 1073741824 bytes, and 0 remain"),
                arguments(header().int64(1 << 30).end(), "streamId claims 1073741824 bytes"),
                arguments(header().int64(-1).end(), "streamId has the negative length -1"),
                arguments(
                        header().float64(Double.longBitsToDouble(0x8080808080808080L))
                                .float32(Float.intBitsToFloat(0x80808080))
                                .end(),
                        "streamId is not a valid Avro number"),
                arguments(identity().int64(2).end(), "captureTimeMicros has the union index 2"),
                arguments(identity().int64(-1).end(), "captureTimeMicros has the union index -1"),
                arguments(identity().int64(0).string("x").int64(1L << 32).end(), "width is 4294967296"),
                arguments(upToPlanes().int64(Long.MAX_VALUE).end(), "planes claims 9223372036854775807 items"),
                arguments(upToPlanes().int64(-1000).int64(1).end(), "planes claims 1000 items"),
                arguments(upToPlanes().int64(Long.MIN_VALUE).int64(1).end(), "planes claims"),
                arguments(zeros(upToPlanes(), 8).int64(1).end(), "mirror is the byte 2"));
    }

    @ParameterizedTest(name = "{1}")
    @MethodSource("mistakes")
    void theMessageSaysWhatWasWrong(byte[] bytes, String expected) {
        Finding finding = refusal(bytes);

        assertThat(finding.code()).isEqualTo("UNREADABLE_RECORD");
        assertThat(finding.message()).contains(expected);
    }

    @ParameterizedTest
    @MethodSource("io.tensorfeed.schemas.Samples#all")
    void aRecordCutAnywhereIsTruncated(Sample<?> sample) {
        byte[] whole = sample.bytes();
        for (int length = 1; length < whole.length; length++) {
            byte[] part = Arrays.copyOf(whole, length);
            assertThatThrownBy(() -> sample.decoder().decode(part))
                    .isInstanceOf(UnreadableRecordException.class)
                    .hasMessageContaining("truncated");
        }
    }

    static Stream<Arguments> floods() {
        return Stream.of(
                arguments(
                        "planes",
                        zeros(upToPlanes().int64(2_000_000), 8_000_020).end()),
                arguments(
                        "regions",
                        zeros(zeros(upToPlanes(), 9).int64(2_000_000), 10_000_020)
                                .end()),
                arguments(
                        "attributes",
                        zeros(zeros(upToPlanes(), 11).int64(2_000_000), 4_000_020)
                                .end()),
                arguments("streamId", header().end(ByteSlice.of(new byte[40 << 20]))));
    }

    @ParameterizedTest(name = "{0}")
    @MethodSource("floods")
    void aFloodIsTooLargeBeforeItIsAllocated(String field, byte[] bytes) {
        refusal(new byte[0]);

        long before = THREADS.getCurrentThreadAllocatedBytes();
        Finding finding = refusal(bytes);

        assertThat(THREADS.getCurrentThreadAllocatedBytes() - before).isLessThan(2 << 20);
        assertThat(finding.code()).isEqualTo("TOO_LARGE");
        assertThat(finding.message()).contains(field);
    }

    @ParameterizedTest
    @ValueSource(ints = {1, -1})
    void aFloodInBlocksOfOneIsTooLargeToo(int count) {
        RecordWriter out = upToPlanes();
        for (int i = 0; i < 200_000; i++) {
            zeros(count < 0 ? out.int64(count).int64(4) : out.int64(count), 4);
        }

        assertThat(refusal(out.end()).code()).isEqualTo("TOO_LARGE");
    }

    @Test
    void aFramePastTheHighestConfigurableLimitsStillDecodes() throws Exception {
        Frame frame = Frame.builder("x".repeat(1 << 20), 0, "gray8", Integer.MAX_VALUE, -1)
                .planes(Collections.nCopies(1000, new Plane(0, 1)))
                .regions(Collections.nCopies(50_000, new Region(0, 0, 1, 1, "id")))
                .attributes(Map.of("note", "x".repeat(4 << 20)))
                .build();

        assertThat(FrameCodec.decode(FrameCodec.encode(frame))).isEqualTo(frame);
    }

    @Property(tries = 6000, seed = "1")
    void aMutatedRecordIsRefusedInPlainTextOrSurvivesARoundTrip(@ForAll Random random) throws Exception {
        checkMutation(Samples.all().get(random.nextInt(Samples.all().size())), random);
    }

    private static <T> void checkMutation(Sample<T> sample, Random random) throws Exception {
        byte[] bytes = sample.bytes();
        for (int left = 1 + random.nextInt(3); left > 0; left--) {
            int at = random.nextInt(bytes.length);
            int end = Math.min(bytes.length, at + 1 + random.nextInt(10));
            switch (random.nextInt(4)) {
                case 0 -> bytes[at] ^= (byte) (1 << random.nextInt(8));
                case 1 -> bytes[at] = (byte) random.nextInt();
                case 2 -> Arrays.fill(bytes, at, end, (byte) 0xFF);
                default -> System.arraycopy(bytes, end, bytes, at, bytes.length - end);
            }
        }
        T decoded;
        try {
            decoded = sample.decoder().decode(bytes);
        } catch (UnreadableRecordException e) {
            assertThat(e.getMessage()).matches("[ -~]{20,300}");
            return;
        }
        assertThat(sample.decoder().decode(sample.encoder().apply(decoded))).isEqualTo(decoded);
    }

    private static Finding refusal(byte[] bytes) {
        return catchThrowableOfType(UnreadableRecordException.class, () -> FrameCodec.decode(bytes))
                .finding();
    }

    private static Frame.Builder bare() {
        return Frame.builder("cam", 0, "gray8", 1, 1);
    }

    private static RecordWriter header() {
        return new RecordWriter(RecordType.FRAME.header());
    }

    private static RecordWriter identity() {
        return header().string("cam").int64(0).int64(0);
    }

    private static RecordWriter upToPlanes() {
        return identity().int64(0).string("gray8").int32(1).int32(1);
    }

    /** A zero byte is a whole field of almost any type: 0, false, null or empty. */
    private static RecordWriter zeros(RecordWriter out, int count) {
        for (int i = 0; i < count; i++) {
            out.int64(0);
        }
        return out;
    }

    private static byte[] hex(String text) {
        return HexFormat.of().parseHex(text);
    }
}
