package io.tensorfeed.schemas.client;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.tensorfeed.schemas.Frame;
import io.tensorfeed.schemas.FrameCodec;
import io.tensorfeed.schemas.Framing;
import io.tensorfeed.schemas.client.segments.Segments;
import io.tensorfeed.schemas.client.segments.SizeLimit;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.stream.IntStream;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.MockConsumer;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.clients.consumer.OffsetCommitCallback;
import org.apache.kafka.clients.producer.MockProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.PartitionInfo;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.SerializationException;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ClientTest {
    private static final TopicPartition FIRST = new TopicPartition("out", 0);
    private static final TopicPartition SECOND = new TopicPartition("out", 1);

    private final MockConsumer<byte[], byte[]> kafka = new MockConsumer<>("earliest");
    private Instant now = Instant.EPOCH;

    @Test
    void aFrameIsKeyedByItsStreamIdAndLeavesPartitionAndTimeToKafka() throws Exception {
        var sent = new MockProducer<>(true, null, new ByteArraySerializer(), new ByteArraySerializer());
        Frame frame =
                Frame.builder("café", 1, "gray8", 1, 1).captureTimeMicros(5L).build();

        try (FrameProducer producer = new FrameProducer(
                sent,
                "frames",
                Framing.SINGLE_OBJECT,
                new FrameQueue(1 << 20, WhenFull.BLOCK),
                () -> new SizeLimit(1000, "it"))) {
            producer.send(frame).get();
        }

        assertThat(sent.closed()).isTrue();
        assertThat(sent.history()).singleElement().satisfies(record -> {
            assertThat(record.topic()).isEqualTo("frames");
            assertThat(new String(record.key(), UTF_8)).isEqualTo("café");
            assertThat(record.partition()).isNull();
            assertThat(record.timestamp()).isNull();
            assertThat(FrameCodec.decode(record.value())).isEqualTo(frame);
        });
    }

    @Test
    void theUsersSettingsWinWhetherInheritedOrNotStrings() {
        Properties inherited = new Properties();
        inherited.setProperty("auto.offset.reset", "latest");
        Properties user = new Properties(inherited);
        user.put("receive.buffer.bytes", 4096);

        assertThat(ClientDefaults.consumer(user))
                .containsEntry("auto.offset.reset", "latest")
                .containsEntry("receive.buffer.bytes", 4096)
                .containsEntry("isolation.level", "read_committed");
        assertThat(user).hasSize(1);
    }

    @Test
    void aBatchHoldsSeveralVideoFramesButNoMoreThanTheUsersMemory() {
        Properties user = new Properties();
        assertThat(ClientDefaults.producer(user)).containsEntry("batch.size", "131072");
        user.put("buffer.memory", 50_000);
        assertThat(ClientDefaults.producer(user)).containsEntry("batch.size", "50000");
    }

    @Test
    void withNoGroupEveryPartitionIsReadEvenOneAddedLater() {
        RecordConsumer<Long> consumer = sequences(1);
        assertThat(consumer.poll(Duration.ZERO)).isEmpty();
        assertThat(kafka.assignment()).containsExactly(FIRST);

        partitions(2);
        consumer.poll(Duration.ZERO);

        assertThat(kafka.assignment()).containsExactlyInAnyOrder(FIRST, SECOND);
    }

    @Test
    void aMissingTopicIsNamed() {
        assertThatThrownBy(() -> sequences(0).poll(Duration.ZERO)).hasMessage("the topic out does not exist");
    }

    @Test
    void anUnreadableRecordIsReportedOnceAndCostsNoOther() {
        RecordConsumer<Long> consumer = sequences(1);
        List<byte[]> log = List.of(encoded(10), "{}".getBytes(UTF_8), encoded(12));
        kafka.schedulePollTask(() -> IntStream.range(0, log.size())
                .forEach(offset -> kafka.addRecord(new ConsumerRecord<>("out", 0, offset, null, log.get(offset)))));

        assertThat(consumer.poll(Duration.ZERO)).containsExactly(10L);
        assertThatThrownBy(() -> consumer.poll(Duration.ZERO))
                .isInstanceOf(SerializationException.class)
                .hasMessageContainingAll("out-0 at offset 1", "JSON");
        assertThat(consumer.poll(Duration.ZERO)).containsExactly(12L);
    }

    @Test
    void aRecordWhoseSegmentsStopIsSkippedAndCountedOnlyAtTheLogsEnd() {
        RecordConsumer<Long> consumer = sequences(1);
        ProducerRecord<byte[], byte[]> first = Segments.split(
                        new ProducerRecord<>("out", new byte[5000]), new SizeLimit(1000, ""))
                .get(0);
        ConsumerRecord<byte[], byte[]> segment = new ConsumerRecord<>("out", 0, 0, null, first.value());
        first.headers().forEach(segment.headers()::add);
        kafka.schedulePollTask(() -> kafka.addRecord(segment));
        assertThat(consumer.poll(Duration.ZERO)).isEmpty();

        now = now.plus(Duration.ofHours(1));
        kafka.updateEndOffsets(Map.of(FIRST, 2L));
        kafka.addRecord(new ConsumerRecord<>("out", 0, 1, null, encoded(11)));
        assertThat(consumer.poll(Duration.ZERO)).containsExactly(11L);
        assertThat(consumer.incomplete()).isZero();
        assertThat(consumer.poll(Duration.ZERO)).isEmpty();
        assertThat(consumer.incomplete()).isOne();
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aBatchIsCommittedOnlyOnceItsHandlerHasReturned(boolean recovers) {
        Map<TopicPartition, OffsetAndMetadata> committed = new HashMap<>();
        MockConsumer<byte[], byte[]> member = new MockConsumer<>("earliest") {
            @Override
            public synchronized void commitAsync(
                    Map<TopicPartition, OffsetAndMetadata> offsets, OffsetCommitCallback done) {
                committed.putAll(offsets);
            }
        };
        member.updateBeginningOffsets(Map.of(FIRST, 0L));
        member.schedulePollTask(() -> {
            member.rebalance(List.of(FIRST));
            IntStream.range(0, 2)
                    .forEach(at -> member.addRecord(new ConsumerRecord<>("out", 0, at, null, encoded(at))));
        });
        List<Long> handled = new ArrayList<>();

        try (RecordConsumer<Long> consumer = new RecordConsumer<>(
                member,
                new PartitionBuffers(member, RecordConsumer.BOUNDS, Duration.ZERO, () -> now),
                List.of("out"),
                true,
                null,
                (bytes, schemas) -> FrameCodec.decode(bytes).sequence())) {
            for (int attempt = 0; attempt < 2; attempt++) {
                assertThatThrownBy(() -> consumer.process(Duration.ZERO, batch -> {
                            batch.clear();
                            throw new IOException("the model failed");
                        }))
                        .hasMessage("the model failed");
            }
            if (recovers) {
                assertThat(consumer.process(Duration.ZERO, handled::addAll)).isTrue();
            }
        }

        assertThat(handled).isEqualTo(recovers ? List.of(0L, 1L) : List.of());
        assertThat(committed).isEqualTo(recovers ? Map.of(FIRST, new OffsetAndMetadata(2)) : Map.of());
    }

    private RecordConsumer<Long> sequences(int partitions) {
        partitions(partitions);
        kafka.updateBeginningOffsets(Map.of(FIRST, 0L, SECOND, 0L));
        return new RecordConsumer<>(
                kafka,
                new PartitionBuffers(kafka, RecordConsumer.BOUNDS, null, () -> now),
                List.of("out"),
                false,
                null,
                (bytes, schemas) -> FrameCodec.decode(bytes).sequence());
    }

    private void partitions(int count) {
        kafka.updatePartitions(
                "out",
                IntStream.range(0, count)
                        .mapToObj(index -> new PartitionInfo("out", index, null, null, null))
                        .toList());
    }

    private static byte[] encoded(long sequence) {
        return FrameCodec.encode(Frame.builder("cam", sequence, "gray8", 1, 1).build());
    }
}
