package io.tensorfeed.cli.fetch;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.tensorfeed.cli.framelist.FrameList;
import io.tensorfeed.convert.FrameInput;
import io.tensorfeed.job.config.ConfigException;
import io.tensorfeed.job.config.JobConfig;
import io.tensorfeed.schemas.ByteSlice;
import io.tensorfeed.schemas.Frame;
import io.tensorfeed.schemas.Plane;
import io.tensorfeed.schemas.Rect;
import io.tensorfeed.schemas.Region;
import io.tensorfeed.schemas.Source;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.time.InstantSource;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.MockConsumer;
import org.apache.kafka.common.PartitionInfo;
import org.apache.kafka.common.TopicPartition;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class FetchTest {
    private static final TopicPartition PARTITION = new TopicPartition("frames", 0);

    /** Offset 14 is a transaction's marker, and the record that begins at 16 lacks its second segment. */
    private static String fetch(String place) throws Exception {
        MockConsumer<byte[], byte[]> consumer = new MockConsumer<>("none");
        consumer.updatePartitions("frames", List.of(new PartitionInfo("frames", 0, null, null, null)));
        consumer.updateBeginningOffsets(Map.of(PARTITION, 10L));
        consumer.updateEndOffsets(Map.of(PARTITION, 17L));
        consumer.schedulePollTask(() -> List.of(
                        segment(10, "a", 0, "ab"),
                        segment(11, "b", 0, "wx"),
                        segment(12, "a", 1, "cd"),
                        segment(13, "b", 1, "yz"),
                        record(15, "whole"),
                        segment(16, "c", 0, "no"))
                .forEach(consumer::addRecord));
        byte[] value = RecordFinder.find(consumer, FetchCommand.parse(place), InstantSource.system());
        return new String(value, StandardCharsets.UTF_8);
    }

    private static ConsumerRecord<byte[], byte[]> record(long offset, String value) {
        return new ConsumerRecord<>("frames", 0, offset, null, value.getBytes(StandardCharsets.UTF_8));
    }

    private static ConsumerRecord<byte[], byte[]> segment(long offset, String id, int index, String value) {
        ConsumerRecord<byte[], byte[]> record = record(offset, value);
        Map.of("id", id, "index", String.valueOf(index), "count", "2", "length", "4")
                .forEach((name, text) ->
                        record.headers().add("tensorfeed.segment." + name, text.getBytes(StandardCharsets.UTF_8)));
        return record;
    }

    @ParameterizedTest
    @CsvSource({"frames:0:10, abcd", "frames:0:11, wxyz", "frames:0:15, whole"})
    void aRecordComesWholeFromAmongOthersSegments(String place, String value) throws Exception {
        assertThat(fetch(place)).isEqualTo(value);
    }

    @ParameterizedTest
    @CsvSource({
        "frames:0:9, retention has deleted offset 9",
        "frames:0:12, is not its record's first",
        "frames:0:14, holds no committed record",
        "frames:0:16, never came",
        "frames:0:17, has no offset 17 yet",
        "frames:1:10, the last partition of frames is 0"
    })
    void aPlaceWithNoWholeRecordIsExplained(String place, String reason) {
        assertThatThrownBy(() -> fetch(place)).isInstanceOf(IOException.class).hasMessageContaining(reason);
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "frames", "frames:0", "frames:0:-1", "../x:0:1", "frames:0:99999999999999999999"})
    void anArgumentThatIsNoPlaceIsAWrongCall(String place) {
        assertThatThrownBy(() -> FetchCommand.parse(place)).isInstanceOf(ConfigException.class);
    }

    @Test
    void spacesAroundAPlaceAreIgnored() throws ConfigException {
        assertThat(FetchCommand.parse(" north.frames-2:3:1234\r")).isEqualTo(new Source("north.frames-2", 3, 1234));
    }

    @Test
    void theSavedListIsReadBackAsTheSameFrame(@TempDir Path directory) throws IOException {
        Frame frame = Frame.builder("../dock \"é\"\n", 7, "nv12", 2, 2)
                .generation(3)
                .captureTimeMicros(5L)
                .planes(new Plane(0, -2), new Plane(4, 2, 1, 2L))
                .batch(1, 2, 6)
                .colorMatrix("bt709")
                .colorRange("full")
                .crop(new Rect(0, 1, 2, 1))
                .rotation(45)
                .mirror(true)
                .regions(List.of(new Region(0, 0, 1, 1, "door"), new Region(1, 1, 1, 1, null)))
                .crc32c(9L)
                .attributes(Map.of("site", "north"))
                .data(ByteSlice.of(new byte[] {1, 2, 3, 4, 5}, 1, 3))
                .build();

        try (FrameList list = FrameList.open(
                FetchCommand.save(frame, List.of(frame), directory, "frames-0-1"),
                JobConfig.of().limits())) {
            assertThat(list.next())
                    .isInstanceOfSatisfying(
                            FrameInput.Parsed.class,
                            read -> assertThat(read.frame()).isEqualTo(frame));
            assertThat(list.next()).isNull();
        }
    }
}
