package io.tensorfeed.job.source;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.tensorfeed.convert.FrameInput;
import io.tensorfeed.job.config.ConfigLoader;
import io.tensorfeed.job.config.JobConfig;
import io.tensorfeed.job.config.Start;
import io.tensorfeed.job.kafka.ClientProperties;
import io.tensorfeed.schemas.Frame;
import io.tensorfeed.schemas.FrameCodec;
import io.tensorfeed.schemas.Region;
import io.tensorfeed.schemas.client.segments.Progress;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.stream.Stream;
import org.apache.flink.connector.kafka.source.KafkaSourceOptions;
import org.apache.flink.connector.kafka.source.split.KafkaPartitionSplit;
import org.apache.flink.connector.kafka.source.split.KafkaPartitionSplitSerializer;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.TopicPartition;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Nothing here connects to a broker. */
class FrameSourceTest {
    private static final TopicPartition PARTITION = new TopicPartition("in", 3);

    private final FrameSplit.Serializer serializer = new FrameSplit.Serializer();

    private static ReaderSettings settings(Start start) {
        Properties consumer = new Properties();
        consumer.setProperty("bootstrap.servers", "broker.invalid:9092");
        consumer.setProperty("group.id", "test");
        return ReaderSettings.of(JobConfig.of().withStart(start), consumer);
    }

    private static FrameInput read(byte[] value, String... headers) {
        List<FrameInput> inputs = new ArrayList<>();
        try (RecordEmitter intake = new RecordEmitter(settings(Start.EARLIEST), () -> {})) {
            intake.assign(PARTITION, Progress.at(KafkaPartitionSplit.EARLIEST_OFFSET));
            ConsumerRecord<byte[], byte[]> record = new ConsumerRecord<>("in", 3, 0, null, value);
            Stream.of(headers).forEach(name -> record.headers().add(name, new byte[17]));
            intake.accept(record, inputs::add);
            assertThat(intake.progressOf(PARTITION)).isEqualTo(Progress.at(1));
        }
        assertThat(inputs).hasSize(1);
        return inputs.get(0);
    }

    private static String codeOf(byte[] value) {
        return ((FrameInput.Refused) read(value)).error().code();
    }

    @Test
    void aRecordThatIsRefusedKeepsTheCodecsReason() {
        Frame crowded = Frame.builder("camera", 0, "gray8", 1, 1)
                .regions(Collections.nCopies(200_000, new Region(0, 0, 1, 1, null)))
                .build();
        assertThat(codeOf(FrameCodec.encode(crowded))).isEqualTo("TOO_LARGE");
        assertThat(codeOf(null)).isEqualTo("UNREADABLE_RECORD");
    }

    @Test
    void aSchemasGuidInAHeaderIsNamed() {
        assertThat(((FrameInput.Refused) read(new byte[] {6, 'c', 'a', 'm'}, "__value_schema_id"))
                        .error()
                        .message())
                .contains("GUID", "__value_schema_id");
    }

    @Test
    void addedPartitionsAreLookedForEveryTenSeconds() throws Exception {
        JobConfig config = ConfigLoader.parse(
                "{kafka: {bootstrap: 'broker.invalid:9092'}, recipes: {a: {preset: yolo}}}", Path.of("."), Map.of());

        assertThat(ClientProperties.consumer(config))
                .containsEntry(KafkaSourceOptions.PARTITION_DISCOVERY_INTERVAL_MS.key(), "10000");
    }

    @Test
    void aPlainRecordsPixelsAreNotCopied() {
        byte[] value = FrameCodec.encode(
                Frame.builder("camera", 0, "gray8", 2, 2).data(new byte[4]).build());

        assertThat(((FrameInput.Parsed) read(value)).frame().data().array()).isSameAs(value);
    }

    @ParameterizedTest
    @EnumSource(Start.class)
    void afterRetentionDeletesASavedOffsetNoFrameThatIsLeftIsSkipped(Start start) {
        assertThat(settings(start).consumer()).containsEntry("auto.offset.reset", "earliest");
    }

    @Test
    void aSplitIsSavedAsReleasedAndResumesAtItsOldestOpenFrame() throws Exception {
        Progress progress = new Progress(9, List.of(new Progress.Open(-2, 5)), List.of(7L));
        byte[] released = HexFormat.of()
                .parseHex("0002696e" + "00000003" + "0000000000000009" + "00000001" + "fffffffffffffffe"
                        + "0000000000000005" + "00000001" + "0000000000000007");

        assertThat(serializer.serialize(new FrameSplit(PARTITION, progress))).isEqualTo(released);
        KafkaPartitionSplit restored = serializer.deserialize(1001, released);
        assertThat(restored).isEqualTo(new KafkaPartitionSplit(PARTITION, 5));
        assertThat(FrameSplit.progressOf(restored)).isEqualTo(progress);
    }

    @Test
    void theConnectorsOwnStateIsReadAndANewerVersionIsRefused() throws Exception {
        KafkaPartitionSplitSerializer connector = new KafkaPartitionSplitSerializer();
        byte[] saved = connector.serialize(new KafkaPartitionSplit(PARTITION, 42));

        assertThat(FrameSplit.progressOf(serializer.deserialize(connector.getVersion(), saved)))
                .isEqualTo(Progress.at(42));
        assertThatThrownBy(() -> serializer.deserialize(1002, saved)).hasMessageContaining("version 1002");
    }
}
