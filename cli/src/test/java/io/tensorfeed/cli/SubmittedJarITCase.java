package io.tensorfeed.cli;

import static io.tensorfeed.cli.Deployment.AS_IS;
import static io.tensorfeed.cli.Deployment.gray;
import static org.assertj.core.api.Assertions.assertThat;

import io.tensorfeed.cli.cluster.VideoClip;
import io.tensorfeed.schemas.FrameEvent;
import io.tensorfeed.schemas.client.segments.Segments;
import io.tensorfeed.schemas.client.segments.SizeLimit;
import java.io.IOException;
import java.io.InputStream;
import java.net.InetAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.jar.JarEntry;
import java.util.jar.JarFile;
import java.util.jar.JarOutputStream;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.kafka.common.security.plain.PlainLoginModule;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.io.TempDir;

/** Maven sets the property to the job module's build folder. */
@EnabledIfSystemProperty(named = "tensorfeed.test.jobTarget", matches = ".+")
class SubmittedJarITCase extends DeploymentTestBase {
    private static final Path TARGET = Path.of(System.getProperty("tensorfeed.test.jobTarget", ""));
    private static final Path JAR = TARGET.resolve("tensorfeed-flink-job.jar");

    /** What is on the tests' class path and not in a Flink distribution. */
    private static final Pattern NOT_FLINKS = Pattern.compile(
            "(tensorfeed|kafka|flink-connector-kafka|avro|jackson|jcuda|cuda|ffmpeg|javacpp|jna|onnxruntime|jspecify).*");

    @TempDir
    Path directory;

    @Test
    void theJarHoldsTheJobAndItsClientsButNoBrokerFlinkRuntimeOrNativeBinding() throws IOException {
        try (JarFile jar = new JarFile(JAR.toFile())) {
            List<String> names = jar.stream().map(JarEntry::getName).toList();

            assertThat(jar.getManifest().getMainAttributes().getValue("Main-Class"))
                    .isEqualTo("io.tensorfeed.job.JobMain");
            assertThat(names)
                    .contains(
                            "org/apache/kafka/clients/producer/KafkaProducer.class",
                            "org/apache/flink/connector/kafka/sink/KafkaSink.class",
                            "io/tensorfeed/schemas/Frame.avsc");
            assertThat(names)
                    .filteredOn(
                            name -> name.matches(
                                    "(kafka/.*class|scala/.*|jcuda/.*|org/bytedeco/.*|com/sun/jna/.*|org/slf4j/.*"
                                            + "|ai/onnxruntime/.*|io/tensorfeed/cli/.*|org/apache/flink/(runtime|api|core|streaming/api)/.*|.*JCuda.*so)"))
                    .isEmpty();
        }
        assertThat(libraries())
                .extracting(library -> Path.of(library).getFileName().toString().replaceAll("-[0-9][0-9.-]*[0-9]", ""))
                .containsExactlyInAnyOrder(
                        "jna.jar",
                        "onnxruntime.jar",
                        "jcuda.jar",
                        "jcuda-natives-linux-x86_64.jar",
                        "cuda.jar",
                        "cuda-linux-x86_64.jar",
                        "ffmpeg.jar",
                        "ffmpeg-linux-x86_64.jar",
                        "javacpp.jar",
                        "javacpp-linux-x86_64.jar");
    }

    @Test
    void flinkRunsTheJarFromAUserClassLoaderWithoutFfmpegWithALoginPluginAndAPasswordThatNoLogLevelShows()
            throws Exception {
        deployment.createTopics(1);
        for (var segment : Segments.split(deployment.record(gray("cam", 1, 40, 40)), new SizeLimit(1000, ""))) {
            deployment.send(segment);
        }
        deployment.send(VideoClip.named("plain.h264").frame("video", 0));
        Path config = Files.writeString(
                directory.resolve("job.yaml"),
                deployment.yaml(AS_IS
                        + servers.login("owner", "${KAFKA_PASSWORD}")
                                .replace(PlainLoginModule.class.getName(), LoginPlugin.class.getName())
                        + "delivery: exactly-once\ncheckpointInterval: 500ms\n"));
        Files.writeString(directory.resolve("config.yaml"), """
                jobmanager.bind-host: 127.0.0.1
                taskmanager.bind-host: 127.0.0.1
                rest.bind-address: 127.0.0.1
                rest.address: 127.0.0.1
                rest.bind-port: 0
                """);
        // A local TaskManager fetches the jar from the machine's own name.
        Path hosts = Files.writeString(
                directory.resolve("hosts"),
                "127.0.0.1 localhost " + InetAddress.getLocalHost().getHostName() + "\n");
        List<String> flinkLib = new ArrayList<>(libraries());
        // Only video needs these.
        flinkLib.removeIf(library -> Path.of(library).getFileName().toString().startsWith("ffmpeg"));
        Child.classPath().stream()
                .filter(entry -> entry.endsWith(".jar")
                        && !NOT_FLINKS
                                .matcher(Path.of(entry).getFileName().toString())
                                .matches())
                .forEach(flinkLib::add);

        try (Child flink = new Child(
                directory,
                flinkLib,
                Map.of("FLINK_CONF_DIR", directory.toString(), "KAFKA_PASSWORD", Servers.PASSWORD),
                // Flink's own scripts pass this.
                "--add-opens=java.base/java.util=ALL-UNNAMED",
                "-Djdk.net.hosts.file=" + hosts,
                "-Dorg.slf4j.simpleLogger.defaultLogLevel=trace",
                "org.apache.flink.client.cli.CliFrontend",
                "run",
                "--target=local",
                "--classpath",
                pluginJar().toUri().toString(),
                JAR.toString(),
                "--config",
                config.toString())) {
            flink.awaitOutput("Completed checkpoint");

            List<FrameEvent> events = deployment.events(2);
            assertThat(events).extracting(FrameEvent::status).containsExactly("accepted", "rejected");
            assertThat(events.get(1).findings().get(0).code()).isEqualTo("DECODER_UNAVAILABLE");
            assertThat(deployment.tensors(1)).hasSize(1);
            List<String> log = flink.output().lines().toList();
            assertThat(log).filteredOn(line -> line.contains(Servers.PASSWORD)).isEmpty();
            assertThat(log.stream().filter(line -> line.contains("sasl.jaas.config = [hidden]")))
                    .isNotEmpty();
        }
    }

    /** Like any login plugin, it cannot be loaded without the Kafka client's classes. */
    public static final class LoginPlugin extends PlainLoginModule {}

    private Path pluginJar() throws IOException {
        Path jar = directory.resolve("plugin.jar");
        String name = LoginPlugin.class.getName().replace('.', '/') + ".class";
        try (JarOutputStream out = new JarOutputStream(Files.newOutputStream(jar));
                InputStream in = LoginPlugin.class.getResourceAsStream("/" + name)) {
            out.putNextEntry(new JarEntry(name));
            in.transferTo(out);
        }
        return jar;
    }

    private static List<String> libraries() throws IOException {
        try (Stream<Path> files = Files.list(TARGET.resolve("flink-lib"))) {
            return files.map(Path::toString).toList();
        }
    }
}
