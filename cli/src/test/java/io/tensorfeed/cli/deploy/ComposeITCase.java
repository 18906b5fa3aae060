package io.tensorfeed.cli.deploy;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.tensorfeed.cli.Main;
import io.tensorfeed.cli.cluster.Await;
import io.tensorfeed.cli.cluster.Jvm;
import io.tensorfeed.cli.cluster.Site;
import io.tensorfeed.schemas.Frame;
import io.tensorfeed.schemas.FrameEvent;
import io.tensorfeed.schemas.Source;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Runs Compose's broker, Flink and Prometheus as plain processes. */
@Tag("chaos")
@EnabledIfSystemProperty(named = "tensorfeed.test.deploy", matches = "true")
class ComposeITCase {
    private static final Pattern SELECTOR = Pattern.compile("\\w+\\{[^}]*}");

    @RegisterExtension
    final Site site = new Site();

    private final Platform compose = Platform.compose();

    @Test
    void theJobRunsFromTheImageAndHasEveryMetricThatIsWatched() throws Exception {
        LocalBroker broker = new LocalBroker(site, Map.of());
        CameraWithModel.addFiles(site);
        Image image = Image.build(site);
        try (Admin admin = broker.awaitAdmin()) {
            admin.createTopics(topics()).all().get();
        }
        // auto tries the GPU, and so loads JCuda.
        String config =
                broker.relocate(Files.readString(compose.jobConfig())) + CameraWithModel.RECIPE + "backend: auto\n";
        Application flink = new Application(site, image, compose, config);
        Jvm taskManager = flink.startTaskManager();
        assertThat(flink.awaitStart()).isEmpty();
        Frame broken = LocalBroker.frame(1, 1000);

        try (Prometheus prometheus = new Prometheus(site, flink.reporters())) {
            List<FrameEvent> events = broker.convert(LocalBroker.frame(0, 1920), broken);

            assertThat(events).extracting(FrameEvent::status).containsExactly("accepted", "rejected");
            CameraWithModel.requireAPredictionForEachPicture(broker);
            assertThat(taskManager.log()).contains("GPU Device(0)");
            assertThat(Files.readString(flink.classLog()))
                    .containsPattern("jcuda\\.driver\\.JCudaDriver source: \\S+/opt/flink/lib/jcuda")
                    .containsPattern("org\\.bytedeco\\.ffmpeg\\.\\S+ source: \\S+/opt/flink/lib/ffmpeg")
                    .containsPattern("io\\.tensorfeed\\.\\S+ source: \\S+/opt/flink/usrlib/");
            assertThat(image.path("/opt/flink/lib")).isDirectoryContaining("glob:**/onnxruntime-*-gpu.jar");
            requireFetched(broker, events.get(1).source(), broken);
            requireWatchedMetrics(prometheus);
        }
    }

    @Test
    void aWrongConfigurationIsShownAsAFailedJobByAJobManagerThatStaysUp() throws Exception {
        String config = Files.readString(compose.jobConfig()).replace("float16", "flaot16");
        Application flink = new Application(site, Image.build(site), compose, config);

        assertThat(flink.awaitStart()).contains("did you mean float16?");
        assertThat(flink.jobManager().log()).contains("did you mean float16?");
        assertThat(flink.jobManager().process().waitFor(1, TimeUnit.SECONDS))
                .as("it has exited")
                .isFalse();
    }

    /** Runs the service's script, with echo for Kafka's tool. */
    private static List<NewTopic> topics() throws Exception {
        String script = Platform.service("topics")
                .at("/command/0")
                .asText()
                .replace("$$", "$")
                .replace("/opt/kafka/bin/kafka-topics.sh", "echo");
        Process bash = new ProcessBuilder("bash", "-ec", script).start();
        List<NewTopic> topics = new ArrayList<>();
        for (String call : new String(bash.getInputStream().readAllBytes(), StandardCharsets.UTF_8).split("\n")) {
            List<String> words = List.of(call.split(" "));
            Map<String, String> settings = new HashMap<>();
            words.stream()
                    .map(word -> word.split("="))
                    .filter(pair -> pair.length == 2)
                    .forEach(pair -> settings.put(pair[0], pair[1]));
            int partitions = Integer.parseInt(words.get(words.indexOf("--partitions") + 1));
            topics.add(new NewTopic(words.get(words.indexOf("--topic") + 1), partitions, (short) 1).configs(settings));
        }
        return topics;
    }

    private void requireFetched(LocalBroker broker, Source at, Frame sent) throws Exception {
        String place = at.topic() + ":" + at.partition() + ":" + at.offset();
        String[] call = {"fetch", place, "--bootstrap", broker.relocate("localhost:9092"), "--out=" + site.directory()};
        StringWriter said = new StringWriter();

        assertThat(Main.run(new PrintWriter(said), new PrintWriter(said), call))
                .as("%s", said)
                .isZero();
        assertThat(site.directory().resolve(place.replace(':', '-') + ".bin"))
                .hasBinaryContent(sent.data().toArray());
    }

    /** Each selector finds series, and each panel's query gives some once its filter of zeros is taken away. */
    private static void requireWatchedMetrics(Prometheus prometheus) throws Exception {
        JsonNode dashboard = new ObjectMapper()
                .readTree(Platform.DEPLOY.resolve("monitoring/dashboard.json").toFile());
        List<String> panels = dashboard.findValuesAsText("expr").stream()
                .map(query -> query.replace("$deployment", "tensorfeed")
                        .replace("$__rate_interval", "5m")
                        .replace(" > 0", ""))
                .toList();
        List<String> all = new ArrayList<>(panels);
        all.addAll(dashboard.path("templating").findValuesAsText("query"));
        all.addAll(Platform.yaml("monitoring/alerts.yaml").findValuesAsText("expr"));
        List<String> selectors = all.stream()
                .flatMap(query -> SELECTOR.matcher(query).results().map(MatchResult::group))
                .distinct()
                .toList();
        assertThat(selectors).isNotEmpty();

        // A rate needs two scrapes, Kafka's lag needs a fetch, and a scrape that times out hides every series for a
        // while.
        List<String> empty = new ArrayList<>(selectors);
        empty.addAll(panels);
        try {
            Await.until("every query to find something", () -> {
                for (String query : List.copyOf(empty)) {
                    if (!prometheus.query(query).isEmpty()) {
                        empty.remove(query);
                    }
                }
                return empty.isEmpty();
            });
        } catch (AssertionError e) {
            throw new AssertionError("these queries find nothing: " + empty, e);
        }
    }
}
