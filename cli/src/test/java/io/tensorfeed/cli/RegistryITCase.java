package io.tensorfeed.cli;

import static io.tensorfeed.cli.Deployment.AS_IS;
import static io.tensorfeed.cli.Deployment.noise;
import static io.tensorfeed.cli.Deployment.take;
import static io.tensorfeed.cli.Deployment.utf8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.tensorfeed.cli.embedded.EmbeddedFlink;
import io.tensorfeed.cli.embedded.RunningJob;
import io.tensorfeed.job.StartupChecks;
import io.tensorfeed.job.config.ConfigException;
import io.tensorfeed.job.config.JobConfig;
import io.tensorfeed.job.kafka.Clients;
import io.tensorfeed.schemas.Finding;
import io.tensorfeed.schemas.FrameCodec;
import io.tensorfeed.schemas.FrameEvent;
import io.tensorfeed.schemas.FrameEventCodec;
import io.tensorfeed.schemas.Framing;
import io.tensorfeed.schemas.Source;
import io.tensorfeed.schemas.Tensor;
import io.tensorfeed.schemas.TensorCodec;
import io.tensorfeed.schemas.client.FrameProducer;
import io.tensorfeed.schemas.client.RecordConsumer;
import io.tensorfeed.schemas.client.segments.Segments;
import io.tensorfeed.schemas.client.segments.SizeLimit;
import io.tensorfeed.schemas.registry.RegistryException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.apache.flink.configuration.StateRecoveryOptions;
import org.apache.flink.core.execution.SavepointFormatType;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class RegistryITCase extends DeploymentTestBase {
    private static final Map<String, String> QUICK = Map.of("fetch.max.wait.ms", "20");

    private RegistryStandIn registry;

    @BeforeEach
    void startRegistry() throws Exception {
        // "ops:open sesame"
        registry = new RegistryStandIn("Basic b3BzOm9wZW4gc2VzYW1l", null);
        servers.broker.createTopics(
                List.of(deployment.frames, deployment.tensors, deployment.events),
                1,
                Map.of("max.message.bytes", "20000"));
    }

    @AfterEach
    void stopRegistry() {
        registry.close();
    }

    private String settings(String write) {
        return AS_IS
                + "registry: {url: '%s', username: ops, password: open sesame, write: %s}\n"
                        .formatted(registry.url(), write);
    }

    private ProducerRecord<byte[], byte[]> framed(long sequence, int side, int schemaId) {
        byte[] value = FrameCodec.encode(noise("cam", sequence, side, side).build(), Framing.confluent(schemaId));
        return new ProducerRecord<>(deployment.frames, utf8("cam"), value);
    }

    private void awaitRetries() throws InterruptedException {
        int before = registry.turnedAway();
        while (registry.turnedAway() < before + 2) {
            Thread.sleep(20);
        }
    }

    @Test
    void inputMayMixFramingsAndOutputIsRegisteredUnderItsTopics() throws Exception {
        JobConfig config = deployment.config(settings("register"));
        Clients clients = new Clients(config, null);
        try (FrameProducer producer = clients.frames(deployment.frames, "topic", builder -> builder)) {
            producer.send(noise("cam", 1, 8, 8).build()).get();
            deployment.send(noise("cam", 2, 8, 8));
            deployment.send(framed(3, 8, 99));
            producer.send(noise("cam", 4, 300, 200).build()).get();
        }
        try (RunningJob job = servers.flink.submit(config);
                RecordConsumer<FrameEvent> events = clients.events(List.of(deployment.events), "topic", QUICK);
                RecordConsumer<Tensor> tensors = clients.tensors(List.of(deployment.tensors), "topic", QUICK)) {
            List<FrameEvent> all = take(events, 4);
            assertThat(all).extracting(FrameEvent::sequence).containsExactly(1L, 2L, null, 4L);
            assertThat(all.get(2).findings()).singleElement().satisfies(error -> {
                assertThat(error.code()).isEqualTo("UNREADABLE_RECORD");
                assertThat(error.message()).contains("schema id, 99, is unknown");
            });

            registry.setDown(true);
            assertThatThrownBy(() -> take(tensors, 1)).isInstanceOf(RegistryException.class);
            registry.setDown(false);
            List<Tensor> made = take(tensors, 3);
            assertThat(made).extracting(Tensor::sequence).containsExactly(1L, 2L, 4L);
            assertThat(made.get(2).data())
                    .isEqualTo(noise("cam", 4, 300, 200).build().data());
        }
        assertThat(registry.subjects())
                .containsExactlyInAnyOrder(
                        deployment.frames + "-value", deployment.tensors + "-value", deployment.events + "-value");
        for (String topic : List.of(deployment.frames, deployment.tensors, deployment.events)) {
            assertThat(deployment.read(topic, 1).get(0).value()).startsWith(0, 0, 0, 1);
        }
    }

    @Test
    void whileTheRegistryIsDownTheJobWaitsAndASavepointSkipsNothing(@TempDir Path directory) throws Exception {
        int id = registry.register("elsewhere", FrameCodec.schema());
        registry.setDown(true);
        String settings = settings("single-object") + "segments: {timeout: 100ms}";
        Source before = deployment.send(noise("cam", 1, 8, 8));
        for (var segment : Segments.split(framed(2, 200, id), new SizeLimit(20_000, ""))) {
            deployment.send(segment);
        }
        deployment.send(noise("cam", 3, 8, 8));
        String savepoint;
        try (RunningJob job = deployment.start(settings)) {
            awaitRetries();
            savepoint = servers.flink
                    .cluster()
                    .triggerSavepoint(job.id(), directory.toUri().toString(), false, SavepointFormatType.CANONICAL)
                    .get();
            assertThat(deployment.events(1)).extracting(FrameEvent::source).containsExactly(before);
        }
        try (RunningJob job = servers.flink.submit(
                deployment.config(settings),
                EmbeddedFlink.noRestarts().set(StateRecoveryOptions.SAVEPOINT_PATH, savepoint))) {
            awaitRetries();
            Thread.sleep(Duration.ofMillis(500).toMillis()); // Well past the segments' timeout.
            registry.setDown(false);

            assertThat(deployment.events(3))
                    .allMatch(event -> event.status().equals(FrameEvent.ACCEPTED))
                    .extracting(FrameEvent::sequence)
                    .containsExactly(1L, 2L, 3L);
        }
    }

    @Test
    void quarantinePassesARecordWithoutAskingTheRegistry() throws Exception {
        registry.setDown(true);
        deployment.send(noise("cam", 1, 8, 8));
        deployment.send(framed(2, 8, 99));
        for (var segment : Segments.split(framed(3, 200, 99), new SizeLimit(20_000, ""))) {
            deployment.send(segment);
        }
        deployment.send(noise("cam", 4, 8, 8));

        try (RunningJob job =
                deployment.start(settings("single-object") + "quarantine: " + deployment.frames + ":0:1-2")) {
            assertThat(deployment.events(4))
                    .extracting(event ->
                            event.findings().stream().map(Finding::code).toList())
                    .containsExactly(List.of(), List.of("QUARANTINED"), List.of("QUARANTINED"), List.of());
        }
        assertThat(registry.turnedAway()).isZero();
    }

    @Test
    void aJobThatOnlyLooksUpNamesWhatIsMissingAndWaitsForItsIds() throws Exception {
        JobConfig config = deployment.config(settings("lookup"));
        assertThatThrownBy(() -> StartupChecks.run(config, 1))
                .isInstanceOf(ConfigException.class)
                .hasMessageContainingAll("Tensor.avsc", deployment.tensors + "-value");
        assertThat(registry.subjects()).isEmpty();

        registry.register(deployment.tensors + "-value", TensorCodec.schema());
        int id = registry.register(deployment.events + "-value", FrameEventCodec.schema());
        registry.setDown(true);
        assertThat(StartupChecks.run(config, 1)).singleElement().asString().contains("not available", "will wait");
        ExecutorService submitter = Executors.newSingleThreadExecutor();
        Future<RunningJob> starting = submitter.submit(() -> servers.flink.submit(config));
        submitter.shutdown();
        deployment.send(noise("cam", 1, 8, 8));
        awaitRetries();
        registry.setDown(false);
        try (RunningJob job = starting.get()) {
            assertThat(deployment.read(deployment.events, 1).get(0).value()).startsWith(0, 0, 0, id >> 8, (byte) id);
        }
    }

    @Test
    void aWrongLoginOrAddressStopsTheStartWithoutShowingTheLogin() {
        String settings = settings("single-object");
        assertThatThrownBy(() -> StartupChecks.run(deployment.config(settings.replace("sesame", "walrus")), 1))
                .isInstanceOf(ConfigException.class)
                .hasMessageContainingAll("401", "password")
                .hasMessageNotContaining("walrus");
        assertThatThrownBy(() -> StartupChecks.run(
                        deployment.config(settings.replace(registry.url(), registry.url() + "/ui")), 1))
                .isInstanceOf(ConfigException.class)
                .hasMessageContainingAll("404", "URL");
    }
}
