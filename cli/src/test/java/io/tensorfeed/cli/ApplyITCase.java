package io.tensorfeed.cli;

import static io.tensorfeed.cli.StartupChecksITCase.allow;
import static org.assertj.core.api.Assertions.assertThat;

import io.tensorfeed.cli.embedded.EmbeddedFlink;
import io.tensorfeed.cli.embedded.RunningJob;
import io.tensorfeed.job.config.ConfigLoader;
import io.tensorfeed.schemas.FrameEvent;
import io.tensorfeed.schemas.PredictionCodec;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.StateRecoveryOptions;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.acl.AclBinding;
import org.apache.kafka.common.acl.AclOperation;
import org.apache.kafka.common.resource.ResourceType;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** {@code tensorfeed apply} against a running job. A tensor's width shows which recipes made it. */
class ApplyITCase extends DeploymentTestBase {
    private static final Path MODELS = Path.of("../operators/src/test/resources/io/tensorfeed/model");

    @TempDir
    Path directory;

    private final Configuration restore = EmbeddedFlink.noRestarts();
    private String control;
    private String said;
    private int sent;

    @BeforeEach
    void createTopics() throws Exception {
        control = deployment.name + "-control";
        deployment.createTopics(2);
        deployment.createTopic(control, Map.of("cleanup.policy", "compact"));
    }

    @AfterEach
    void noSlotStillFollowsTheTopic() throws Exception {
        for (Thread thread : Thread.getAllStackTraces().keySet()) {
            if (thread.getName().equals("tensorfeed-recipes")) {
                thread.join();
            }
        }
    }

    @Test
    void versionsComeAndGoWithoutAStopAndOutliveOne() throws Exception {
        try (RunningJob job = start(wide(4))) {
            assertThat(nextWidth()).isEqualTo(4);
            assertThat(apply(wide(5), "--dry-run")).isZero();
            assertThat(said).contains("Changes from the starting recipes", "~ small", "width: 4 -> 5");

            assertThat(apply(wide(6))).isZero();
            assertThat(news(1)).startsWith("RECIPES_APPLIED slot 0 now runs version 1");
            assertThat(nextWidth()).isEqualTo(6);
            assertThat(apply(wide(7))).isZero();
            assertThat(news(2)).contains("now runs version 2");
            stop(job);
        }
        // The savepoint alone must bring version 2 to both slots.
        String history = control;
        control += "-empty";
        deployment.createTopic(control, Map.of());
        try (RunningJob job = start(wide(4) + "parallelism: 2")) {
            assertThat(List.of(nextWidth(), nextWidth())).containsOnly(7);
        }
        control = history;
        restore.removeConfig(StateRecoveryOptions.SAVEPOINT_PATH);
        try (RunningJob job = start(wide(4))) {
            assertThat(news(3)).contains("now runs version 2");
            assertThat(apply("recipes: broken", "--rollback")).isZero();
            assertThat(news(4)).contains("now runs version 1");
            assertThat(apply(wide(7), "--rollback")).isZero();
            assertThat(news(5)).contains("now runs the starting recipes");
            assertThat(nextWidth()).isEqualTo(4);
            assertThat(apply(wide(7), "--rollback")).isEqualTo(2);
            assertThat(apply(wide(8))).isZero();
            assertThat(news(6)).contains("now runs version 3");
            stop(job);
        }
        try (RunningJob job = start(wide(9))) {
            assertThat(nextWidth()).as("the file has changed since").isEqualTo(9);
            assertThat(apply(wide(9), "--dry-run")).isZero();
            assertThat(said).contains("No change from the starting recipes");
        }
    }

    @Test
    void whatASlotCannotRunIsReportedAndTheOldRecipesGoOn() throws Exception {
        Path model = Files.copy(MODELS.resolve("embedder.onnx"), directory.resolve("model.onnx"));
        String own = deployment.name + "-own";
        String withModel =
                "recipes: {small: {width: 6, height: 2}, looks: {width: 8, height: 8, model: model.onnx, topic: %s}}\n"
                        .formatted(own);
        String limits = "limits: {maxTensorBytes: 4096}\n" + servers.login("guest", Servers.PASSWORD);
        String forbidden = deployment.name + "-forbidden";
        try (Admin admin = Admin.create(servers.broker.clientProperties())) {
            Stream<AclBinding> reads = Stream.of(deployment.frames, control, forbidden)
                    .map(topic -> allow(ResourceType.TOPIC, topic, AclOperation.READ));
            Stream<AclBinding> writes = Stream.of(deployment.tensors, deployment.events, control, own)
                    .map(topic -> allow(ResourceType.TOPIC, topic, AclOperation.WRITE));
            admin.createAcls(List.of(allow(ResourceType.GROUP, deployment.name, AclOperation.READ)));
            admin.createAcls(Stream.concat(reads, writes).toList()).all().get();
        }
        deployment.createTopic(forbidden, Map.of());
        try (RunningJob job = start(wide(4) + limits)) {
            apply(wide(5));
            assertThat(news(1)).contains("now runs version 1");
            apply(wide(4000));
            assertThat(news(2))
                    .startsWith("RECIPES_REFUSED slot 0 keeps version 1")
                    .contains("limits.maxTensorBytes");
            apply(withModel);
            assertThat(news(3)).contains("version 3 cannot run", own, "does not exist");
            assertThat(nextWidth()).isEqualTo(5);

            deployment.createTopic(own, Map.of());
            apply(withModel);
            assertThat(news(4)).contains("now runs version 3");
            assertThat(nextWidth()).isEqualTo(6);
            assertThat(PredictionCodec.decode(deployment.read(own, 1).get(0).value())
                            .recipe())
                    .isEqualTo("looks");
            deployment.send(new ProducerRecord<>(control, Deployment.utf8("key"), Deployment.utf8("recipes")));
            assertThat(news(5)).contains("keeps version 3", "not written by tensorfeed apply");
            apply(withModel, "--models", directory.resolve("elsewhere").toString());
            assertThat(news(6)).contains("keeps version 3", "elsewhere/model.onnx", "no such file");
            apply(withModel, "--rollback");
            stop(job);
        }
        Files.copy(MODELS.resolve("colours.onnx"), model, StandardCopyOption.REPLACE_EXISTING);
        try (RunningJob job = start(wide(4) + limits)) {
            assertThat(nextWidth()).isEqualTo(5);
            assertThat(news(7) + news(8)).contains("now runs version 1", "version 3 cannot run", "has other bytes");
            apply("recipes: {small: {width: 7, height: 2, topic: " + forbidden + "}}");
            assertThat(news(9)).contains("keeps version 1", "may not write to the topic " + forbidden);
        }
    }

    @Test
    void theCommandSaysWhatTheSlotsMadeOfAVersion() throws Exception {
        String own = deployment.name + "-own";
        deployment.createTopic(own, Map.of());
        deployment.createTopic(deployment.status, Map.of());
        try (RunningJob job = start(wide(4) + "delivery: exactly-once\ncheckpointInterval: 200ms")) {
            assertThat(apply("recipes: {small: {width: 5, height: 2, topic: " + own + "}}"))
                    .isOne();
            assertThat(said).contains("slot 0: version 1 cannot run", "open transactions", "1 slot(s) refused");
            assertThat(nextWidth()).isEqualTo(4);

            assertThat(apply(wide(4))).isZero();
            assertThat(said).contains("No change from the starting recipes", "Every slot runs the starting recipes");
            assertThat(apply(wide(6), "--no-wait")).isZero();
            assertThat(news(2)).contains("now runs version 2");
            assertThat(nextWidth()).isEqualTo(6);
        }
    }

    @Test
    void aTopicThatTheRecipesHaveLeftMayBeGoneAtARestart() throws Exception {
        String old = deployment.name + "-old";
        String starting = "recipes: {small: {width: 4, height: 2, topic: " + old + "}}";
        deployment.createTopic(old, Map.of());
        try (RunningJob job = start(starting)) {
            apply(wide(6));
            assertThat(news(1)).contains("now runs version 1");
            stop(job);
        }
        try (Admin admin = Admin.create(servers.broker.clientProperties())) {
            admin.deleteTopics(List.of(old)).all().get();
        }
        try (RunningJob job = start(starting)) {
            assertThat(nextWidth()).isEqualTo(6);
        }
    }

    private static String wide(int width) {
        return "recipes: {small: {width: " + width + ", height: 2}}\n";
    }

    private Path file(String settings) throws IOException {
        return Files.writeString(
                directory.resolve("job.yaml"),
                deployment.yaml(settings).replace("topics: {", "topics: {control: " + control + ", "));
    }

    private RunningJob start(String settings) throws Exception {
        return servers.flink.submit(ConfigLoader.load(file(settings), Map.of()), restore);
    }

    private void stop(RunningJob job) throws Exception {
        restore.set(StateRecoveryOptions.SAVEPOINT_PATH, servers.stopWithSavepoint(job, directory));
    }

    private int apply(String settings, String... flags) throws IOException {
        StringWriter out = new StringWriter();
        String[] call = Stream.concat(Stream.of("apply", file(settings).toString()), Stream.of(flags))
                .toArray(String[]::new);
        int status = Main.run(new PrintWriter(out), new PrintWriter(out), call);
        said = out.toString();
        return status;
    }

    /** Sends a frame, to each partition in turn. */
    private int nextWidth() throws Exception {
        String camera = "cam-" + sent;
        ProducerRecord<byte[], byte[]> record = deployment.record(Deployment.noise(camera, 0, 8, 8));
        deployment.send(new ProducerRecord<>(record.topic(), sent++ % 2, record.key(), record.value()));
        return await(() -> deployment.tensors(1).stream()
                        .filter(tensor -> tensor.streamId().equals(camera))
                        .findFirst())
                .shape()
                .get(2);
    }

    /** What the slots have said of their recipes, counted from 1. */
    private String news(int number) throws Exception {
        return await(() -> deployment.events(1).stream()
                .filter(event -> event.streamId() == null)
                .sorted(Comparator.comparing(FrameEvent::captureTimeMicros))
                .map(event -> event.findings().get(0))
                .map(finding -> finding.code() + " " + finding.message())
                .skip(number - 1)
                .findFirst());
    }

    private static <T> T await(Callable<Optional<T>> search) throws Exception {
        Optional<T> found = search.call();
        while (found.isEmpty()) {
            Thread.sleep(50);
            found = search.call();
        }
        return found.get();
    }
}
