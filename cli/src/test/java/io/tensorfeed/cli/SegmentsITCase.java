package io.tensorfeed.cli;

import static io.tensorfeed.cli.Deployment.AS_IS;
import static io.tensorfeed.cli.Deployment.noise;
import static io.tensorfeed.cli.Deployment.take;
import static org.assertj.core.api.Assertions.assertThat;

import io.tensorfeed.cli.embedded.EmbeddedFlink;
import io.tensorfeed.cli.embedded.RunningJob;
import io.tensorfeed.convert.FrameInput;
import io.tensorfeed.job.TensorfeedJob;
import io.tensorfeed.job.sink.OutputType;
import io.tensorfeed.schemas.Frame;
import io.tensorfeed.schemas.FrameEvent;
import io.tensorfeed.schemas.RecordHeaders;
import io.tensorfeed.schemas.Source;
import io.tensorfeed.schemas.Tensor;
import io.tensorfeed.schemas.client.FrameProducer;
import io.tensorfeed.schemas.client.RecordConsumer;
import io.tensorfeed.schemas.client.segments.Segments;
import io.tensorfeed.schemas.client.segments.SizeLimit;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.concurrent.locks.LockSupport;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.StateRecoveryOptions;
import org.apache.flink.core.execution.SavepointFormatType;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.clients.producer.RecordMetadata;
import org.apache.kafka.common.TopicPartition;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SegmentsITCase extends DeploymentTestBase {
    private static final int LIMIT = 20_000;

    @TempDir
    Path directory;

    private void createSmallTopics(int partitions, String compression) throws Exception {
        servers.broker.createTopics(
                List.of(deployment.frames, deployment.tensors, deployment.events),
                partitions,
                Map.of("max.message.bytes", String.valueOf(LIMIT), "compression.type", compression));
    }

    /** The three segments of a frame, for a partition of the test's choice. */
    private List<ProducerRecord<byte[], byte[]>> segments(String stream, long sequence, int partition) {
        ProducerRecord<byte[], byte[]> whole = deployment.record(noise(stream, sequence, 250, 200));
        List<ProducerRecord<byte[], byte[]>> segments = List.copyOf(Segments.split(
                new ProducerRecord<>(whole.topic(), partition, whole.key(), whole.value()), new SizeLimit(LIMIT, "")));
        assertThat(segments).hasSize(3);
        return segments;
    }

    private RecordConsumer<Tensor> tensorConsumer(Map<String, String> settings) {
        Properties properties = servers.broker.clientProperties();
        properties.setProperty("fetch.max.wait.ms", "20");
        properties.putAll(settings);
        return RecordConsumer.tensors(properties, List.of(deployment.tensors));
    }

    @ParameterizedTest
    @ValueSource(strings = {"producer", "gzip"})
    void framesOnEitherSideOfTheLimitComeBackWholeAndOnlyTheLargeOnesAreSplit(String compression) throws Exception {
        createSmallTopics(1, compression);
        List<Frame> frames = new ArrayList<>();
        for (int width = 1890; width < 2010; width += 3) {
            frames.add(noise("cam", frames.size(), width, 10).build());
        }
        frames.add(noise("cam", frames.size(), 500, 500).build());
        List<Source> sent = new ArrayList<>();
        try (FrameProducer producer = new FrameProducer(servers.broker.clientProperties(), deployment.frames)) {
            for (Frame frame : frames) {
                RecordMetadata at = producer.send(frame).get();
                sent.add(new Source(at.topic(), at.partition(), at.offset()));
            }
        }
        try (RunningJob job = deployment.start(AS_IS);
                RecordConsumer<Tensor> consumer = tensorConsumer(Map.of())) {
            List<Tensor> tensors = take(consumer, frames.size());

            assertThat(tensors).extracting(Tensor::source).isEqualTo(sent);
            assertThat(tensors)
                    .extracting(Tensor::data)
                    .isEqualTo(frames.stream().map(Frame::data).toList());
            for (String topic : List.of(deployment.frames, deployment.tensors)) {
                List<Boolean> split = deployment.read(topic, 0).stream()
                        .map(record -> record.headers().lastHeader(RecordHeaders.SEGMENT_ID) != null)
                        .toList();
                assertThat(split).isSorted().contains(false, true);
            }
            assertThat(deployment.read(deployment.tensors, 0))
                    .allMatch(record -> record.headers().lastHeader(RecordHeaders.RECIPE) != null);
            job.requireAlive();
        }
    }

    @Test
    void aRescaleBetweenSegmentsLosesAndRepeatsNothingAndTheGroupStaysAtTheOpenFrame() throws Exception {
        createSmallTopics(2, "producer");
        String settings = AS_IS + "delivery: exactly-once\ncheckpointInterval: 200ms\n";
        var north = segments("north", 1, 0);
        var south = segments("south", 1, 0);
        var east = segments("east", 1, 1);
        List<Source> sent = new ArrayList<>();
        sent.add(deployment.send(north.get(0)));
        sent.add(deployment.send(south.get(0)));
        sent.add(deployment.send(east.get(0)));
        deployment.send(south.get(1));
        deployment.send(north.get(1));
        deployment.send(south.get(2));
        String savepoint;
        try (RunningJob job = deployment.start(settings)) {
            assertThat(deployment.events(1)).extracting(FrameEvent::streamId).containsExactly("south");
            awaitCommitted(0);
            savepoint = servers.flink
                    .cluster()
                    .stopWithSavepoint(job.id(), directory.toUri().toString(), false, SavepointFormatType.CANONICAL)
                    .get();
            servers.flink.cluster().requestJobResult(job.id()).get();
        }
        for (var segment : List.of(south.get(0), south.get(1), south.get(2), east.get(1), east.get(2), north.get(2))) {
            deployment.send(segment);
        }
        Configuration restore = EmbeddedFlink.noRestarts().set(StateRecoveryOptions.SAVEPOINT_PATH, savepoint);
        try (RunningJob job = servers.flink.submit(deployment.config(settings + "parallelism: 2"), restore);
                RecordConsumer<Tensor> consumer = tensorConsumer(Map.of())) {
            awaitCommitted(9);

            assertThat(deployment.events(3)).extracting(FrameEvent::source).containsExactlyInAnyOrderElementsOf(sent);
            assertThat(take(consumer, 3))
                    .hasSize(3)
                    .allSatisfy(tensor -> assertThat(tensor.data())
                            .isEqualTo(noise(tensor.streamId(), 1, 250, 200)
                                    .build()
                                    .data()));
        }
    }

    private void awaitCommitted(long offset) throws Exception {
        try (Admin admin = Admin.create(servers.broker.clientProperties())) {
            while (true) {
                var committed = admin.listConsumerGroupOffsets(deployment.name)
                        .partitionsToOffsetAndMetadata()
                        .get()
                        .get(new TopicPartition(deployment.frames, 0));
                if (committed != null && committed.offset() == offset) {
                    return;
                }
                Thread.sleep(50);
            }
        }
    }

    @Test
    void aFrameCutShortOnAQuietPartitionGetsOneEventThoughItsRestComesLater() throws Exception {
        createSmallTopics(1, "producer");
        var cut = segments("cam", 7, 0);
        // The transaction's marker ends the log with an offset that no reader is ever given.
        try (KafkaProducer<byte[], byte[]> camera = deployment.producer(Map.of("transactional.id", deployment.name))) {
            camera.initTransactions();
            camera.beginTransaction();
            camera.send(cut.get(0)).get();
            camera.send(cut.get(2)).get();
            camera.commitTransaction();
        }
        try (RunningJob job = deployment.start(AS_IS + "segments: {timeout: 200ms}")) {
            FrameEvent event = deployment.events(1).get(0);
            assertThat(event.source()).isEqualTo(new Source(deployment.frames, 0, 0));
            assertThat(event)
                    .extracting(FrameEvent::streamId, FrameEvent::sequence)
                    .containsExactly("cam", 7L);
            assertThat(event.status()).isEqualTo(FrameEvent.REJECTED);
            assertThat(event.findings()).singleElement().satisfies(error -> {
                assertThat(error.code()).isEqualTo("INCOMPLETE_FRAME");
                assertThat(error.message()).contains("2 of the record's 3 segments", "index 1", "segments.timeout");
            });

            deployment.send(cut.get(1));
            Source next = deployment.send(noise("cam", 8, 8, 8));
            assertThat(deployment.events(2)).extracting(FrameEvent::source).containsExactly(event.source(), next);
        }
    }

    @Test
    void aSlowJobRejectsNoFrameWhoseSegmentsAreInTheTopic() throws Exception {
        createSmallTopics(1, "producer");
        var slow = segments("slow", 1, 0);
        deployment.send(slow.get(0));
        for (int sequence = 0; sequence < 15; sequence++) {
            deployment.send(noise("other", sequence, 8, 8));
        }
        deployment.send(slow.get(1));
        deployment.send(slow.get(2));

        String events = deployment.events;
        try (RunningJob job = servers.flink.submit(TensorfeedJob.around(
                new StreamExecutionEnvironment(EmbeddedFlink.noRestarts()),
                deployment.config(AS_IS + "segments: {timeout: 100ms}"),
                frames -> frames.filter(input -> !(input instanceof FrameInput.CaughtUp))
                        .map(
                                input -> {
                                    LockSupport.parkNanos(Duration.ofMillis(100).toNanos());
                                    byte[] kind =
                                            Deployment.utf8(input.getClass().getSimpleName());
                                    return new OutputType.Output(new ProducerRecord<>(events, kind));
                                },
                                new OutputType())))) {
            assertThat(deployment.read(deployment.events, 16))
                    .extracting(ConsumerRecord::value)
                    .hasSize(16)
                    .containsOnly(Deployment.utf8("Parsed"));
        }
    }

    @Test
    void aConsumerGroupThatStopsInsideATensorLosesAndRepeatsNothing() throws Exception {
        createSmallTopics(1, "producer");
        for (var segment : List.of(segments("north", 1, 0), segments("south", 2, 0))) {
            for (var piece : segment) {
                deployment.send(piece);
            }
        }
        List<ProducerRecord<byte[], byte[]>> made;
        try (RunningJob job = deployment.start(AS_IS)) {
            made = deployment.read(deployment.tensors, 6).stream()
                    .map(record -> new ProducerRecord<>(
                            deployment.name + "-copy", null, null, record.key(), record.value(), record.headers()))
                    .toList();
        }
        String copy = made.get(0).topic();
        deployment.createTopic(copy, Map.of());
        Properties group = servers.broker.clientProperties();
        group.setProperty("group.id", copy);
        for (int index : new int[] {0, 3, 4, 1, 5}) {
            deployment.send(made.get(index));
        }
        try (RecordConsumer<Tensor> consumer = RecordConsumer.tensors(group, List.of(copy))) {
            assertThat(take(consumer, 1)).extracting(Tensor::streamId).containsExactly("south");
        }
        deployment.send(made.get(2));
        try (RecordConsumer<Tensor> consumer = RecordConsumer.tensors(group, List.of(copy))) {
            assertThat(take(consumer, 1)).extracting(Tensor::streamId).containsExactly("north");
        }
        try (Admin admin = Admin.create(servers.broker.clientProperties())) {
            assertThat(admin.listConsumerGroupOffsets(copy)
                            .partitionsToOffsetAndMetadata()
                            .get()
                            .values())
                    .singleElement()
                    .satisfies(committed -> assertThat(committed.offset()).isEqualTo(6));
        }
    }
}
