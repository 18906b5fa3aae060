package io.tensorfeed.cli;

import static io.tensorfeed.cli.Deployment.AS_IS;
import static io.tensorfeed.cli.Deployment.gray;
import static org.apache.kafka.common.IsolationLevel.READ_UNCOMMITTED;
import static org.assertj.core.api.Assertions.assertThat;

import io.tensorfeed.cli.embedded.EmbeddedFlink;
import io.tensorfeed.cli.embedded.RunningJob;
import io.tensorfeed.schemas.FrameEvent;
import io.tensorfeed.schemas.Source;
import io.tensorfeed.schemas.Tensor;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.flink.configuration.CheckpointingOptions;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.RestartStrategyOptions;
import org.apache.flink.configuration.StateRecoveryOptions;
import org.apache.flink.core.execution.SavepointFormatType;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DeliveryITCase extends DeploymentTestBase {
    private static final List<String> STREAMS = List.of("north", "south", "east");
    private static final int ROUND = 4 * STREAMS.size();
    private static final String RARE_CHECKPOINTS = "checkpointInterval: 5m\n";
    private static final String EXACTLY_ONCE = "delivery: exactly-once\n";

    @TempDir
    Path directory;

    private final List<Source> sent = new ArrayList<>();

    @Test
    void atLeastOnceRepeatsWhatFollowedTheLastCheckpointAndLosesNothing() throws Exception {
        deployment.createTopics(2);
        try (EmbeddedFlink flink = EmbeddedFlink.start(directory, 2)) {
            RunningJob job = flink.submit(deployment.config(AS_IS + RARE_CHECKPOINTS + "parallelism: 2"), manual());
            sendRound(ROUND);
            flink.cluster().triggerCheckpoint(job.id()).get();
            sendRound(2 * ROUND);
            replaceTaskManager(flink);
            sendRound(4 * ROUND);

            List<Source> expected = new ArrayList<>(sent);
            expected.addAll(sent.subList(ROUND, 2 * ROUND));
            assertThat(deployment.events(4 * ROUND))
                    .extracting(FrameEvent::source)
                    .containsExactlyInAnyOrderElementsOf(expected);
            assertThat(deployment.tensors(4 * ROUND))
                    .extracting(Tensor::source)
                    .containsExactlyInAnyOrderElementsOf(expected);
        }
    }

    @Test
    void exactlyOnceShowsEachFrameOnceThoughItWasWrittenTwice() throws Exception {
        deployment.createTopics(2);
        try (EmbeddedFlink flink = EmbeddedFlink.start(directory, 2)) {
            RunningJob job = flink.submit(
                    deployment.config(AS_IS + RARE_CHECKPOINTS + EXACTLY_ONCE + "parallelism: 2"), manual());
            sendRound(ROUND);
            assertThat(deployment.events(0)).as("events before a checkpoint").isEmpty();
            assertThat(deployment.tensors(0)).as("tensors before a checkpoint").isEmpty();
            flink.cluster().triggerCheckpoint(job.id()).get();
            assertEachFrameOnceAndInOrder();

            sendRound(2 * ROUND);
            replaceTaskManager(flink);
            sendRound(4 * ROUND);
            job.awaitRunning();
            flink.cluster().triggerCheckpoint(job.id()).get();
            assertEachFrameOnceAndInOrder();
        }
    }

    @Test
    void aSavepointResumesWithAnotherParallelismAndDelivery() throws Exception {
        deployment.createTopics(2);
        // Without its savepoint, the second job would start from the beginning again.
        String settings = AS_IS + "start: earliest\ncheckpointInterval: 200ms\n";
        String savepoint;
        try (RunningJob job = deployment.start(settings)) {
            sendRound(ROUND);
            savepoint = servers.flink
                    .cluster()
                    .stopWithSavepoint(job.id(), directory.toUri().toString(), false, SavepointFormatType.CANONICAL)
                    .get();
            servers.flink.cluster().requestJobResult(job.id()).get();
        }
        Configuration restore = new Configuration().set(StateRecoveryOptions.SAVEPOINT_PATH, savepoint);
        try (RunningJob job =
                servers.flink.submit(deployment.config(settings + EXACTLY_ONCE + "parallelism: 2"), restore)) {
            sendRound(2 * ROUND);
            assertEachFrameOnceAndInOrder();
        }
    }

    @Test
    void aNewJobGoesOnWhereItsGroupStopped() throws Exception {
        deployment.createTopics(1);
        try (RunningJob job = deployment.start(AS_IS + "checkpointInterval: 100ms");
                Admin admin = Admin.create(servers.broker.clientProperties())) {
            sendRound(ROUND);
            while (admin
                    .listConsumerGroupOffsets(deployment.name)
                    .partitionsToOffsetAndMetadata()
                    .get()
                    .values()
                    .stream()
                    .noneMatch(committed -> committed.offset() == ROUND)) {
                job.requireAlive();
                Thread.sleep(50);
            }
        }
        try (RunningJob job = deployment.start(AS_IS)) {
            sendRound(2 * ROUND);
            assertEachFrameOnceAndInOrder();
        }
    }

    @Test
    void anExactlyOnceJobLeavesNoAdminClientBehind() throws Exception {
        deployment.createTopics(1);
        Set<Thread> before = Thread.getAllStackTraces().keySet();
        deployment.start(AS_IS + EXACTLY_ONCE).close();

        for (Thread thread : Thread.getAllStackTraces().keySet()) {
            if (!before.contains(thread) && thread.getName().startsWith("kafka-admin-client-thread")) {
                thread.join(30_000);
                assertThat(thread.isAlive()).as(thread.getName()).isFalse();
            }
        }
    }

    @Test
    void abortedInputIsNotConverted() throws Exception {
        deployment.createTopics(1);
        try (KafkaProducer<byte[], byte[]> camera = deployment.producer(Map.of("transactional.id", "camera"))) {
            camera.initTransactions();
            camera.beginTransaction();
            camera.send(deployment.record(gray("north", 1, 8, 8))).get();
            camera.abortTransaction();
            camera.beginTransaction();
            camera.send(deployment.record(gray("north", 2, 8, 8))).get();
            camera.commitTransaction();
        }
        try (RunningJob job = deployment.start(AS_IS)) {
            assertThat(deployment.events(1)).extracting(FrameEvent::sequence).containsExactly(2L);
        }
    }

    /** Only the test's own checkpoints are taken, and the job restarts. */
    private static Configuration manual() {
        return new Configuration()
                .set(CheckpointingOptions.MIN_PAUSE_BETWEEN_CHECKPOINTS, Duration.ofMinutes(5))
                .set(RestartStrategyOptions.RESTART_STRATEGY, "fixed-delay")
                .set(RestartStrategyOptions.RESTART_STRATEGY_FIXED_DELAY_ATTEMPTS, 10)
                .set(RestartStrategyOptions.RESTART_STRATEGY_FIXED_DELAY_DELAY, Duration.ofMillis(200));
    }

    private static void replaceTaskManager(EmbeddedFlink flink) throws Exception {
        flink.cluster().terminateTaskManager(0).get();
        flink.cluster().startTaskManager();
    }

    /** Sends the next frames of every stream, and waits until each output topic holds {@code written}, seen or not. */
    private void sendRound(int written) throws Exception {
        for (int frame = 0; frame < ROUND; frame++) {
            sent.add(deployment.send(gray(STREAMS.get(frame % STREAMS.size()), sent.size(), 16, 16)));
        }
        deployment.read(deployment.events, written, READ_UNCOMMITTED);
        deployment.read(deployment.tensors, written, READ_UNCOMMITTED);
    }

    private void assertEachFrameOnceAndInOrder() throws Exception {
        List<FrameEvent> events = deployment.events(sent.size());
        List<Tensor> tensors = deployment.tensors(sent.size());
        assertThat(events).extracting(FrameEvent::source).containsExactlyInAnyOrderElementsOf(sent);
        assertThat(tensors).extracting(Tensor::source).containsExactlyInAnyOrderElementsOf(sent);
        assertThat(tensors)
                .allSatisfy(tensor -> assertThat(tensor.data().toArray()).containsOnly((byte) tensor.sequence()));
        assertThat(events.stream().collect(Collectors.groupingBy(FrameEvent::streamId)))
                .allSatisfy((stream, own) -> assertThat(
                                own.stream().map(FrameEvent::sequence).toList())
                        .isSorted());
    }
}
