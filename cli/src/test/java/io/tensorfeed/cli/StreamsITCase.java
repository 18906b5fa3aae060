package io.tensorfeed.cli;

import static io.tensorfeed.cli.Deployment.AS_IS;
import static org.assertj.core.api.Assertions.assertThat;

import io.tensorfeed.cli.embedded.RunningJob;
import io.tensorfeed.job.config.JobConfig;
import io.tensorfeed.schemas.Frame;
import io.tensorfeed.schemas.FrameEvent;
import io.tensorfeed.schemas.status.SlotStatus;
import io.tensorfeed.schemas.status.Status;
import io.tensorfeed.schemas.status.StatusCodec;
import io.tensorfeed.schemas.status.StreamStatus;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.stream.IntStream;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.StateRecoveryOptions;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class StreamsITCase extends DeploymentTestBase {
    private static final List<String> CAMERAS =
            IntStream.range(0, 8).mapToObj(index -> "cam-" + index).toList();

    @TempDir
    Path directory;

    private final Random noise = new Random(1);
    private final Configuration restore = new Configuration();

    @Test
    void rescalingFromSavepointsRaisesNoFalseGapAndMissesNoRealOne() throws Exception {
        deployment.createTopics(3);
        // The first job has a slot with no partition, and so with no state.
        int[] slots = {4, 2, 3};
        for (int run = 0; run < slots.length; run++) {
            for (String camera : CAMERAS) {
                boolean skips = camera.equals("cam-0") && run > 0;
                deployment.send(frame(camera, skips ? 10 * run : run));
            }
            try (RunningJob job = start("parallelism: " + slots[run])) {
                deployment.events(CAMERAS.size() * (run + 1));
                stop(job);
            }
        }

        assertThat(findings(deployment.events(0))).containsExactly("cam-0 10 SEQUENCE_GAP", "cam-0 20 SEQUENCE_GAP");
    }

    @Test
    void aCameraThatDiedWhileTheJobWasDownIsReportedOnceAndOneWithABacklogIsNot() throws Exception {
        deployment.createTopics(2);
        try (RunningJob job = start("parallelism: 3");
                KafkaProducer<byte[], byte[]> camera = deployment.producer(Map.of("transactional.id", "dead"))) {
            // Its partition then ends in a marker, which the job's reader never gets.
            camera.initTransactions();
            camera.beginTransaction();
            camera.send(record(1, "dead", 0));
            camera.commitTransaction();
            deployment.send(record(0, "held", 0));
            deployment.events(2);
            stop(job);
        }
        try (KafkaProducer<byte[], byte[]> camera = deployment.producer(Map.of("transactional.id", "held"))) {
            // Until the commit, the job is behind on this partition, however idle it is.
            camera.initTransactions();
            camera.beginTransaction();
            camera.send(record(0, "held", 1)).get();
            try (RunningJob job = start("parallelism: 3\nsilence: 1s")) {
                assertThat(findings(deployment.events(3))).containsExactly("dead 0 STREAM_SILENT");

                camera.commitTransaction();

                assertThat(findings(deployment.events(5)))
                        .containsExactlyInAnyOrder("dead 0 STREAM_SILENT", "held 1 STREAM_SILENT");
            }
        }
    }

    @Test
    void theStatusTopicShowsEachStreamAndEachSlot() throws Exception {
        deployment.createTopics(2);
        String topic = deployment.status;
        servers.broker.createTopics(List.of(topic), 1, Map.of());
        deployment.send(frame("cam", 0));
        JobConfig config = deployment.config(AS_IS + "parallelism: 3");
        Map<String, Status> first = new TreeMap<>();
        try (RunningJob job = servers.flink.submit(config, restore);
                KafkaConsumer<byte[], byte[]> reader = new KafkaConsumer<>(
                        servers.broker.clientProperties(), new ByteArrayDeserializer(), new ByteArrayDeserializer())) {
            reader.assign(List.of(new TopicPartition(topic, 0)));
            reader.seekToBeginning(reader.assignment());
            while (first.size() < 4) {
                for (ConsumerRecord<byte[], byte[]> record : reader.poll(Duration.ofMillis(200))) {
                    Status status = StatusCodec.decode(record.value());
                    first.putIfAbsent(
                            status instanceof SlotStatus slot
                                    ? "slot " + slot.slot()
                                    : new String(record.key(), StandardCharsets.UTF_8),
                            status);
                }
            }
        }
        assertThat(first).containsOnlyKeys("cam", "slot 0", "slot 1", "slot 2");
        assertThat(((StreamStatus) first.get("cam")).preview().width()).isEqualTo(8);
    }

    private RunningJob start(String settings) throws Exception {
        return servers.flink.submit(deployment.config(AS_IS + settings), restore);
    }

    private void stop(RunningJob job) throws Exception {
        restore.set(StateRecoveryOptions.SAVEPOINT_PATH, servers.stopWithSavepoint(job, directory));
    }

    private ProducerRecord<byte[], byte[]> record(int partition, String camera, long sequence) {
        ProducerRecord<byte[], byte[]> keyed = deployment.record(frame(camera, sequence));
        return new ProducerRecord<>(keyed.topic(), partition, keyed.key(), keyed.value());
    }

    private Frame.Builder frame(String camera, long sequence) {
        byte[] data = new byte[64];
        noise.nextBytes(data);
        return Frame.builder(camera, sequence, "gray8", 8, 8).data(data);
    }

    private static List<String> findings(List<FrameEvent> events) {
        List<String> findings = new ArrayList<>();
        for (FrameEvent event : events) {
            event.findings()
                    .forEach(finding -> findings.add(event.streamId() + " " + event.sequence() + " " + finding.code()));
        }
        return findings;
    }
}
