package io.tensorfeed.cli.cluster;

import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.concurrent.ExecutionException;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.errors.RetriableException;
import org.apache.kafka.metadata.storage.Formatter;

/** A Kafka broker in a process of its own, which comes back on the same port with the same files. */
public final class Broker {
    private static final String SETTINGS = """
            process.roles=broker,controller
            node.id=1
            listeners=PLAINTEXT://127.0.0.1:%1$d,CONTROLLER://127.0.0.1:%2$d
            advertised.listeners=PLAINTEXT://127.0.0.1:%1$d
            controller.listener.names=CONTROLLER
            controller.quorum.voters=1@127.0.0.1:%2$d
            log.dirs=%3$s
            offsets.topic.replication.factor=1
            offsets.topic.num.partitions=1
            transaction.state.log.replication.factor=1
            transaction.state.log.num.partitions=1
            transaction.state.log.min.isr=1
            auto.create.topics.enable=false
            log.cleaner.dedupe.buffer.size=2097152
            # A broker that was killed may register again only when its old session has run out.
            broker.session.timeout.ms=4000
            broker.heartbeat.interval.ms=500
            """;

    private final Site site;
    private final int port = Ports.reserve();
    private final Path settings;
    private Jvm jvm;

    private Broker(Site site) throws IOException {
        this.site = site;
        this.settings = site.directory().resolve("broker-" + port + ".properties");
    }

    /** Starts a broker with Kafka's default limits, such as 1 MB a record. It returns at once; clients wait. */
    public static Broker start(Site site) throws Exception {
        Broker broker = new Broker(site);
        String data = site.folder("tmp/kafka-" + broker.port).toString();
        Files.writeString(broker.settings, SETTINGS.formatted(broker.port, Ports.reserve(), data));
        new Formatter()
                .setPrintStream(new PrintStream(OutputStream.nullOutputStream(), false, StandardCharsets.UTF_8))
                .setNodeId(1)
                .setClusterId(Uuid.randomUuid().toString())
                .setControllerListenerName("CONTROLLER")
                .addDirectory(data)
                .setMetadataLogDirectory(data)
                .run();
        broker.launch();
        return broker;
    }

    public String bootstrap() {
        return "127.0.0.1:" + port;
    }

    public Properties clientProperties() {
        Properties properties = new Properties();
        properties.setProperty("bootstrap.servers", bootstrap());
        return properties;
    }

    /** Returns once every partition has a leader that answers. */
    public void createTopics(List<String> names, int partitions, Map<String, String> topicSettings) throws Exception {
        awaitReady();
        try (Admin admin = Admin.create(clientProperties())) {
            admin.createTopics(names.stream()
                            .map(name -> new NewTopic(name, partitions, (short) 1).configs(topicSettings))
                            .toList())
                    .all()
                    .get();
            for (String name : names) {
                jvm.await("a leader for " + name, () -> answers(admin, new TopicPartition(name, partitions - 1)));
            }
        }
    }

    private static boolean answers(Admin admin, TopicPartition partition) throws Exception {
        try {
            admin.listOffsets(Map.of(partition, OffsetSpec.latest())).all().get();
            return true;
        } catch (ExecutionException e) {
            if (e.getCause() instanceof RetriableException) {
                return false;
            }
            throw e;
        }
    }

    /** Kills the broker as {@code kill -9} does, and returns once a new one has recovered its logs. */
    public void crashAndRestart() throws Exception {
        jvm.kill();
        launch();
        awaitReady();
    }

    /** Stops the process where it is: connections stay open, and nothing answers. */
    public void freeze() throws Exception {
        signal("STOP");
    }

    public void thaw() throws Exception {
        signal("CONT");
    }

    private void signal(String name) throws Exception {
        String command = "kill -" + name + " " + jvm.process().pid();
        if (new ProcessBuilder("sh", "-c", command).start().waitFor() != 0) {
            throw new IOException(command + " failed");
        }
    }

    private void launch() throws IOException {
        jvm = site.start(
                "broker",
                ClassPath.entries(),
                Map.of(),
                List.of("-Xmx768m", "-Dorg.slf4j.simpleLogger.log.kafka=info", "kafka.Kafka", settings.toString()));
    }

    private void awaitReady() throws Exception {
        jvm.await("the broker's start", () -> jvm.log().contains("Kafka Server started"));
    }
}
