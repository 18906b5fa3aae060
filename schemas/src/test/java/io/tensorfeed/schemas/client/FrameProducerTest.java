package io.tensorfeed.schemas.client;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.tensorfeed.schemas.Frame;
import io.tensorfeed.schemas.FrameCodec;
import io.tensorfeed.schemas.Framing;
import io.tensorfeed.schemas.RecordHeaders;
import io.tensorfeed.schemas.client.segments.SizeLimit;
import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.BooleanSupplier;
import java.util.stream.IntStream;
import org.apache.kafka.clients.producer.MockProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.clients.producer.RecordMetadata;
import org.apache.kafka.common.errors.RecordTooLargeException;
import org.apache.kafka.common.errors.TimeoutException;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A frame here takes three segments. The queue has room for three frames, of which Kafka is given one at a time. */
@Timeout(60)
class FrameProducerTest {
    private static final int DATA = 10_000;

    private MockProducer<byte[], byte[]> kafka;
    private volatile int limit = 4500;

    private FrameProducer producer(WhenFull whenFull, boolean answering) {
        kafka = new MockProducer<>(answering, null, new ByteArraySerializer(), new ByteArraySerializer());
        return new FrameProducer(
                kafka,
                "frames",
                Framing.SINGLE_OBJECT,
                new FrameQueue(35_000, whenFull),
                () -> new SizeLimit(limit, "it"));
    }

    private static Frame frame(long sequence, byte[] buffer) {
        Arrays.fill(buffer, (byte) sequence);
        return Frame.builder("cam", sequence, "gray8", DATA, 1).data(buffer).build();
    }

    private static Frame frame(long sequence) {
        return frame(sequence, new byte[DATA]);
    }

    private static void await(BooleanSupplier condition) throws InterruptedException {
        while (!condition.getAsBoolean()) {
            Thread.sleep(1);
        }
    }

    private void answer(int segments) throws InterruptedException {
        for (int left = segments; left > 0; left--) {
            await(kafka::completeNext);
        }
    }

    /** The sequences that were sent, if each frame's segments are all there, consecutive, and hold its own pixels. */
    private List<Long> sequencesSent() throws Exception {
        List<Long> sequences = new ArrayList<>();
        List<ProducerRecord<byte[], byte[]>> history = kafka.history();
        for (int first = 0; first < history.size(); first += 3) {
            ByteArrayOutputStream whole = new ByteArrayOutputStream();
            for (int index = 0; index < 3; index++) {
                ProducerRecord<byte[], byte[]> segment = history.get(first + index);
                assertThat(header(segment, RecordHeaders.SEGMENT_ID))
                        .isEqualTo(header(history.get(first), RecordHeaders.SEGMENT_ID));
                assertThat(header(segment, RecordHeaders.SEGMENT_INDEX)).isEqualTo("" + index);
                assertThat(header(segment, RecordHeaders.SEGMENT_COUNT)).isEqualTo("3");
                whole.write(segment.value());
            }
            assertThat(header(history.get(first), RecordHeaders.SEGMENT_LENGTH)).isEqualTo("" + whole.size());
            Frame frame = FrameCodec.decode(whole.toByteArray());
            assertThat(frame).isEqualTo(frame(frame.sequence()));
            sequences.add(frame.sequence());
        }
        return sequences;
    }

    private static String header(ProducerRecord<byte[], byte[]> record, String name) {
        return new String(record.headers().lastHeader(name).value(), UTF_8);
    }

    @Test
    void manyThreadsMayEachReuseOneBufferForOneStream() throws Exception {
        try (FrameProducer producer = producer(WhenFull.BLOCK, true)) {
            List<Thread> callers = IntStream.range(0, 6)
                    .mapToObj(caller -> new Thread(() -> capture(producer, caller)))
                    .toList();
            callers.forEach(Thread::start);
            for (Thread caller : callers) {
                caller.join();
            }
        }
        List<Long> sent = sequencesSent();
        assertThat(sent).hasSize(300).doesNotHaveDuplicates();
        assertThat(sent.stream().filter(sequence -> sequence < 50).toList()).isSorted();
    }

    /** Each kind of buffer is overwritten as soon as it has been sent. */
    private static void capture(FrameProducer producer, int caller) {
        byte[] buffer = new byte[DATA];
        ByteBuffer direct = ByteBuffer.allocateDirect(DATA + 7).position(7);
        for (int sequence = 50 * caller; sequence < 50 * (caller + 1); sequence++) {
            Frame frame = frame(sequence, buffer);
            byte[] encoded = FrameCodec.encode(frame);
            switch (caller % 3) {
                case 0 -> producer.send(frame);
                case 1 ->
                    producer.send(
                            Frame.builder("cam", sequence, "gray8", DATA, 1).build(), direct.put(7, buffer));
                default -> producer.send("cam", encoded);
            }
            Arrays.fill(encoded, (byte) -1);
            Arrays.fill(buffer, (byte) -1);
            direct.put(7, buffer);
        }
    }

    @ParameterizedTest
    @CsvSource({"DROP_NEWEST, 1, 2, 5", "DROP_OLDEST, 4, 5, 1"})
    void aFullQueueDropsWholeFrames(WhenFull whenFull, long second, long third, int dropped) throws Exception {
        try (FrameProducer producer = producer(whenFull, false)) {
            List<CompletableFuture<RecordMetadata>> answers = new ArrayList<>(List.of(producer.send(frame(0))));
            await(() -> kafka.history().size() == 3);
            IntStream.rangeClosed(1, 5).forEach(sequence -> answers.add(producer.send(frame(sequence))));

            assertThat(producer.dropped()).isEqualTo(3);
            assertThatThrownBy(answers.get(dropped)::join).hasCauseInstanceOf(FrameDroppedException.class);
            answer(9);
        }
        assertThat(sequencesSent()).containsExactly(0L, second, third);
    }

    @Test
    void aFullQueueBlocksUntilEverySegmentOfAFrameIsAcknowledged() throws Exception {
        try (FrameProducer producer = producer(WhenFull.BLOCK, false)) {
            CompletableFuture<RecordMetadata> first = producer.send(frame(0));
            Thread caller = new Thread(() -> IntStream.rangeClosed(1, 3).forEach(next -> producer.send(frame(next))));
            caller.start();
            answer(2);
            await(() -> caller.getState() == Thread.State.WAITING || !caller.isAlive());
            assertThat(caller.isAlive()).isTrue();
            assertThat(first).isNotDone();

            answer(1);
            caller.join();
            assertThat(first.get().offset()).isZero();
            answer(9);
        }
        assertThat(sequencesSent()).containsExactly(0L, 1L, 2L, 3L);
    }

    @Test
    void aFrameLargerThanTheQueueGoesThroughAlone() throws Exception {
        try (FrameProducer producer = producer(WhenFull.DROP_NEWEST, true)) {
            assertThat(producer.send("cam", new byte[100_000]).get().offset()).isZero();
        }
    }

    @Test
    void aRefusedSegmentFailsItsFrameAndTheLimitIsAskedForAgain() throws Exception {
        try (FrameProducer producer = producer(WhenFull.BLOCK, false)) {
            CompletableFuture<RecordMetadata> refused = producer.send(frame(0));
            answer(2);
            limit = 3000;
            await(() -> kafka.errorNext(new RecordTooLargeException()));
            assertThatThrownBy(refused::join).hasCauseInstanceOf(RecordTooLargeException.class);

            producer.send(frame(1));
            answer(4);
            assertThat(header(kafka.history().get(3), RecordHeaders.SEGMENT_COUNT))
                    .isEqualTo("4");
        }
    }

    @Test
    void aKeyThatLeavesNoRoomForDataFailsItsFrameAlone() throws Exception {
        try (FrameProducer producer = producer(WhenFull.BLOCK, true)) {
            assertThatThrownBy(producer.send("k".repeat(4000), new byte[DATA])::join)
                    .hasCauseInstanceOf(RecordTooLargeException.class);
            producer.send(frame(1));
        }
        assertThat(sequencesSent()).containsExactly(1L);
    }

    @Test
    void brokersThatNeverAnswerFailTheFramesAndDoNotHoldUpClosing() {
        FrameProducer producer = producer(WhenFull.BLOCK, true);
        kafka.partitionsForException = new TimeoutException("no metadata");
        CompletableFuture<RecordMetadata> answer = producer.send(frame(0));
        producer.close();

        assertThatThrownBy(answer::join).hasCauseInstanceOf(TimeoutException.class);
        assertThatThrownBy(() -> producer.send(frame(1))).hasMessageContaining("closed");
    }

    @Test
    void closingWithATimeoutFailsWhatStillWaits() throws Exception {
        FrameProducer producer = producer(WhenFull.BLOCK, false);
        producer.send(frame(0));
        await(() -> kafka.history().size() == 3);
        CompletableFuture<RecordMetadata> waiting = producer.send(frame(1));
        producer.close(Duration.ofMillis(10));

        assertThatThrownBy(waiting::join).hasMessageContaining("closed before");
    }
}
