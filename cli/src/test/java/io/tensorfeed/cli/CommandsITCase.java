package io.tensorfeed.cli;

import static io.tensorfeed.cli.Deployment.AS_IS;
import static org.assertj.core.api.Assertions.assertThat;

import io.tensorfeed.cli.embedded.Loopback;
import io.tensorfeed.cli.embedded.RunningJob;
import io.tensorfeed.schemas.FrameCodec;
import io.tensorfeed.schemas.FrameEvent;
import io.tensorfeed.schemas.client.RecordConsumer;
import java.awt.image.BufferedImage;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.Random;
import java.util.Set;
import java.util.stream.Stream;
import javax.imageio.ImageIO;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class CommandsITCase extends DeploymentTestBase {
    @TempDir
    Path directory;

    private final StringWriter said = new StringWriter();

    private int run(Object... args) {
        PrintWriter both = new PrintWriter(said);
        return Main.run(both, both, Stream.of(args).map(String::valueOf).toArray(String[]::new));
    }

    private static String line(int sequence, String file) {
        return "{\"streamId\": \"cam\", \"sequence\": %d, \"format\": \"gray8\", \"width\": 8, \"height\": 8, \"file\": \"%s\"}"
                .formatted(sequence, file);
    }

    private Path list(String... lines) throws IOException {
        Files.write(directory.resolve("small.raw"), new byte[64]);
        Files.write(directory.resolve("large.raw"), new byte[40_000]);
        return Files.writeString(directory.resolve("frames.jsonl"), String.join("\r\n", lines));
    }

    @Test
    void upConvertsWhatIsSentOnLoopbackAloneAndLeavesNothingWhenItIsStopped() throws Exception {
        int port = Loopback.freePort();
        String bootstrap = Loopback.HOST + ":" + port;
        // The file names another broker and a login, both of which up must leave aside.
        Path config = Files.writeString(directory.resolve("job.yaml"), AS_IS + servers.login("owner", "unused"));
        try (Child up = new Child(
                directory,
                Child.classPath(),
                Map.of(),
                Main.class.getName(),
                "up",
                "--config=" + config,
                "--port=" + port,
                "--backend=" + Servers.BACKEND)) {
            up.awaitOutput("ready");
            assertThat(run("send", list(line(1, "small.raw"), line(2, "large.raw")), "--bootstrap", bootstrap))
                    .as(said::toString)
                    .isZero();

            Properties kafka = new Properties();
            kafka.setProperty("bootstrap.servers", bootstrap);
            List<FrameEvent> events = new ArrayList<>();
            try (RecordConsumer<FrameEvent> consumer = RecordConsumer.events(kafka, List.of("frame-events"))) {
                while (events.size() < 2 && up.process.isAlive()) {
                    events.addAll(consumer.poll(Duration.ofMillis(100)));
                }
            }
            assertThat(events).extracting(FrameEvent::status).containsExactly("accepted", "rejected");
            assertThat(events).extracting(FrameEvent::backend).containsOnly(Servers.BACKEND);
            if (Files.exists(Path.of("/proc/net/tcp"))) {
                assertThat(listeningAddresses(up.process.pid())).isNotEmpty().allMatch(hex -> hex.endsWith("0100007F"));
            }

            up.process.destroy();
            up.awaitExit();
            assertThat(up.output().lines()).hasSizeLessThan(6).noneMatch(line -> line.contains("Exception"));
            assertNoLeftovers(up);
        }
    }

    /** JCuda keeps its extracted library, and the lock on it, for the next run. */
    private static void assertNoLeftovers(Child child) throws IOException {
        try (Stream<Path> files = Files.list(child.temp)) {
            assertThat(files.map(file -> file.getFileName().toString()).filter(name -> !name.matches("(?i).*jcuda.*")))
                    .isEmpty();
        }
    }

    /** The local addresses of a process's listening sockets, as the kernel prints them. */
    private static List<String> listeningAddresses(long pid) throws IOException {
        Set<String> sockets = new HashSet<>();
        try (Stream<Path> descriptors = Files.list(Path.of("/proc/" + pid + "/fd"))) {
            for (Path descriptor : descriptors.toList()) {
                try {
                    sockets.add(Files.readSymbolicLink(descriptor).toString());
                } catch (NoSuchFileException closedSince) {
                    continue;
                }
            }
        }
        List<String> rows = new ArrayList<>();
        for (Path table : List.of(Path.of("/proc/net/tcp"), Path.of("/proc/net/tcp6"))) {
            rows.addAll(Files.exists(table) ? Files.readAllLines(table) : List.of());
        }
        return rows.stream()
                .map(row -> row.strip().split("\\s+"))
                .filter(row -> row[3].equals("0A") && sockets.contains("socket:[" + row[9] + "]"))
                .map(row -> row[1].substring(0, row[1].indexOf(':')))
                .toList();
    }

    @Test
    void upNamesAPortThatIsTaken() throws Exception {
        try (ServerSocket taken = new ServerSocket(0, 1, InetAddress.getByName(Loopback.HOST))) {
            assertThat(run("up", "--backend", Servers.BACKEND, "--port", taken.getLocalPort()))
                    .isEqualTo(1);
            assertThat(said.toString())
                    .contains("127.0.0.1:" + taken.getLocalPort(), "--port")
                    .doesNotContain("ready")
                    .hasLineCount(1);
        }
    }

    @Test
    void sendLogsInFromTheConfigurationAndNamesTheLinesThatItCouldNotSend() throws Exception {
        deployment.createTopic(deployment.frames, Map.of());
        Path config = Files.writeString(
                directory.resolve("job.yaml"), deployment.yaml(AS_IS + servers.login("owner", Servers.PASSWORD)));
        Path list = list(line(1, "small.raw"), "", "not json", line(4, "gone.raw"), line(5, "."), line(6, "small.raw"));

        assertThat(run("send", list, "--config", config)).isEqualTo(1);
        assertThat(said.toString())
                .contains("not sent: line 3", "not sent: line 4", "not sent: line 5")
                .contains("Sent 2 frame(s)", "3 could not be sent");
        assertThat(deployment.read(deployment.frames, 2))
                .extracting(record -> FrameCodec.decode(record.value()).sequence())
                .containsExactly(1L, 6L);
    }

    @Test
    void sendAndTailLogInAndCarryWhatIsLargerThanTheTopicsTake() throws Exception {
        for (String topic : List.of(deployment.frames, deployment.tensors, deployment.events)) {
            deployment.createTopic(topic, Map.of("max.message.bytes", "30000"));
        }
        Path config = Files.writeString(
                directory.resolve("job.yaml"), deployment.yaml(AS_IS + servers.login("owner", Servers.PASSWORD)));
        byte[] pixels = new byte[2 * 300 * 300];
        new Random(1).nextBytes(pixels);
        Path raw = Files.write(directory.resolve("dock.raw"), pixels);
        Path saved = directory.resolve("saved");

        try (RunningJob job = deployment.start(AS_IS)) {
            assertThat(run("send", raw, "--format=gray8", "--size=300x300", "--copies=2", "--config", config))
                    .as(said::toString)
                    .isZero();
            assertThat(run("tail", "-b", "-n2", "--stream=*-2", "--save", saved, "--config", config))
                    .as(said::toString)
                    .isZero();
            deployment.events(4);
        }
        try (Stream<Path> files = Files.list(saved)) {
            List<Path> sorted = files.sorted().toList();
            assertThat(sorted).hasSize(2);
            assertThat(Files.readAllBytes(sorted.get(1)))
                    .endsWith(Arrays.copyOfRange(pixels, 300 * 300, pixels.length));
        }

        deployment.send(new ProducerRecord<>(deployment.events, Deployment.utf8("no event")));
        deployment.send(new ProducerRecord<>(
                deployment.events, deployment.read(deployment.events, 1).get(0).value()));
        assertThat(run("tail", "-b", "-n5", "--config", config)).isOne();
        assertThat(run("tail", "--idle=1ms", "--config", config)).isZero();
        assertThat(said.toString())
                .contains("Sent 4 frame(s)", "skipped a record: " + deployment.events + "-0 at offset 4")
                .contains("dock-1 #1  accepted  same uint8 1x300x300", "Waiting for new records");
        assertThat(said.toString().lines().filter(line -> line.contains("accepted")))
                .hasSize(5);
    }

    @Test
    void sendRefusesAMissingTopicOrListAndAnAddressWithNoPort() throws Exception {
        Path list = list(line(1, "small.raw"));
        String bootstrap = servers.broker.bootstrap();

        assertThat(run("send", list, "--bootstrap", bootstrap, "--topic", "nowhere"))
                .isEqualTo(2);
        assertThat(run("send", directory.resolve("gone.jsonl"), "--bootstrap", bootstrap))
                .isEqualTo(2);
        assertThat(run("send", list, "--bootstrap", Loopback.HOST)).isEqualTo(2);
        assertThat(run("send", list, "--bootstrap", bootstrap, "--loop")).isEqualTo(2);
        assertThat(said.toString())
                .contains("--loop does not apply to a frame list")
                .contains("\"nowhere\" does not exist", "--topic", "cannot read", "bootstrap.servers");
    }

    @Test
    void theDemoPassesItsChecksOnEverySlotAndWritesItsPicture() throws Exception {
        Path picture = directory.resolve("demo.png");

        assertThat(run("demo", "--backend", Servers.BACKEND, "--slots", 4, "--frames", 3, "--out", picture))
                .as(said::toString)
                .isZero();
        assertThat(said.toString())
                .containsPattern("Backend +" + Servers.BACKEND)
                .contains("4, of which 4 received frames", "16 accepted, 8 rejected; 16 tensors, 16 predictions")
                .contains("CORRUPT_IMAGE", "UNREADABLE_RECORD", "PITCH_TOO_SMALL", "passed");
        BufferedImage image = ImageIO.read(picture.toFile());
        assertThat(image.getRGB(0, 0, image.getWidth(), image.getHeight(), null, 0, image.getWidth()))
                .as("the letterbox's gray")
                .contains(0xFF727272);
    }
}
