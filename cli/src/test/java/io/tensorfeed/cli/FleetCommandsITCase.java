package io.tensorfeed.cli;

import static io.tensorfeed.cli.status.Statuses.faulty;
import static io.tensorfeed.cli.status.Statuses.healthy;
import static io.tensorfeed.cli.status.Statuses.slot;
import static org.assertj.core.api.Assertions.assertThat;

import io.tensorfeed.cli.status.CameraRow;
import io.tensorfeed.cli.status.Cures;
import io.tensorfeed.cli.status.FleetWatch;
import io.tensorfeed.cli.status.Notice;
import io.tensorfeed.cli.status.StatusTopicReader;
import io.tensorfeed.job.config.ConfigLoader;
import io.tensorfeed.job.kafka.Clients;
import io.tensorfeed.schemas.FrameEvent;
import io.tensorfeed.schemas.FrameEventCodec;
import io.tensorfeed.schemas.status.StreamStatus.State;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The commands that read a topic from a time. {@code .ci/console} tests the console's page. */
class FleetCommandsITCase extends DeploymentTestBase {
    private final long now = System.currentTimeMillis();
    private final StringWriter said = new StringWriter();
    private String topic;
    private Path config;

    @BeforeEach
    void configure(@TempDir Path directory) throws IOException {
        topic = deployment.name + "-status";
        config = Files.writeString(
                directory.resolve("job.yaml"),
                "{name: job, kafka: {bootstrap: '%s'}, topics: {status: %s}}"
                        .formatted(servers.broker.bootstrap(), topic));
    }

    private int run(String command) {
        said.getBuffer().setLength(0);
        PrintWriter both = new PrintWriter(said);
        return Main.run(both, both, (command + " --config " + config).split(" "));
    }

    private void write(int partition, long at, byte[] value) throws Exception {
        deployment.send(new ProducerRecord<>(topic, partition, at, null, value));
    }

    @Test
    void streamsListsTheLastSecondsWithTheirCures() throws Exception {
        assertThat(run("streams")).isEqualTo(2);
        assertThat(said.toString()).contains(topic, "does not exist", "create it");

        servers.broker.createTopics(List.of(topic), 3, Map.of());
        // Statuses from a clock that is ahead stay fresh however slow this test is.
        long soon = now + 600_000;
        write(0, now - 600_000, healthy(now - 600_000, "forgotten", 1));
        write(0, soon, healthy(soon, "dock-1", 24.96));
        write(1, soon, faulty(soon, "gate\u001b[2J", State.WARNING, "BLANK", "one\ncolour"));
        write(1, soon, slot(soon, 0, 1));

        assertThat(run("streams")).as(said::toString).isZero();
        assertThat(said.toString().lines().map(line -> line.replaceAll(" +", " ")))
                .containsExactly(
                        "STREAM STATE FOR RATE LAST REASON",
                        "\"gate\\u001b[2J\" warning 0s 0.0 BLANK: one colour",
                        "dock-1 ok 0s 25.0",
                        "",
                        "2 camera(s): 1 warning, 1 ok",
                        "Cure for BLANK: " + Cures.byCode().get("BLANK"));
        assertThat(run("streams --json --state ok,warning --stream d*")).isZero();
        assertThat(said.toString().lines()).singleElement().asString().startsWith("{\"id\":\"dock-1\"");
    }

    @Test
    void theReaderStartsAtTheEndAndThenGoesBothWays() throws Exception {
        servers.broker.createTopics(List.of(topic), 2, Map.of());
        long stopped = now - Duration.ofHours(3).toMillis();
        for (int minutes : List.of(90, 30, 0)) {
            long at = stopped - minutes * 60_000L;
            write(0, at, healthy(at, "before-" + minutes, 1));
            write(1, at, slot(at, 0, 1));
        }
        Clients clients = new Clients(ConfigLoader.loadForClient(config, Map.of()), null);
        try (StatusTopicReader reader = StatusTopicReader.open(clients)) {
            FleetWatch fleet = reader.readLatest();
            assertThat(fleet.overview().notice().kind()).isEqualTo(Notice.Kind.JOB_DOWN);
            assertThat(fleet.overview().cameras()).extracting(CameraRow::id).containsExactly("before-0");

            assertThat(Stream.generate(reader::readOlder)
                            .takeWhile(more -> more)
                            .count())
                    .isPositive();
            assertThat(fleet.overview().cameras()).extracting(CameraRow::id).containsExactly("before-0", "before-30");

            write(1, now, healthy(now, "new", 1));
            assertThat(reader.readNew()).isTrue();
            assertThat(fleet.overview().cameras()).extracting(CameraRow::id).containsExactly("new");
        }
    }

    @Test
    void tailSinceSkipsWhatIsOlderInEveryPartition() throws Exception {
        servers.broker.createTopics(List.of(topic), 2, Map.of());
        for (int minutes : List.of(40, 30, 10)) {
            FrameEvent event = new FrameEvent(
                    FrameEvent.KIND_STREAM,
                    "ago-" + minutes,
                    null,
                    null,
                    null,
                    Map.of(),
                    null,
                    FrameEvent.ACCEPTED,
                    List.of(),
                    List.of(),
                    null,
                    null,
                    null,
                    Map.of());
            write(minutes == 40 ? 1 : 0, now - minutes * 60_000L, FrameEventCodec.encode(event));
        }

        assertThat(run("tail --since 20m --idle 1s --topic " + topic))
                .as(said::toString)
                .isZero();
        assertThat(said.toString().lines()).singleElement().asString().contains("ago-10");
    }
}
