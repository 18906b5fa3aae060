package io.tensorfeed.cli.embedded;

import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.concurrent.ExecutionException;
import java.util.stream.Collectors;
import kafka.server.KafkaConfig;
import kafka.server.KafkaRaftServer;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.errors.RetriableException;
import org.apache.kafka.common.utils.Time;
import org.apache.kafka.metadata.storage.Formatter;
import org.apache.kafka.network.SocketServerConfigs;
import org.apache.kafka.server.config.ServerLogConfigs;

/** A real Kafka broker and its controller, in this process. */
public final class EmbeddedBroker implements AutoCloseable {
    /** Room for a frame of the default limit, 128 MiB, with its other fields. */
    private static final int MAX_RECORD_BYTES = 130 << 20;

    /** Overrides that put every size that is raised here back to Kafka's own default. */
    public static final Map<String, String> DEFAULT_LIMITS = Map.of(
            "message.max.bytes", String.valueOf(ServerLogConfigs.MAX_MESSAGE_BYTES_DEFAULT),
            "socket.request.max.bytes", String.valueOf(SocketServerConfigs.SOCKET_REQUEST_MAX_BYTES_DEFAULT),
            "socket.send.buffer.bytes", String.valueOf(SocketServerConfigs.SOCKET_SEND_BUFFER_BYTES_DEFAULT),
            "socket.receive.buffer.bytes", String.valueOf(SocketServerConfigs.SOCKET_RECEIVE_BUFFER_BYTES_DEFAULT));

    private static final int NODE = 1;
    private static final int READY_ATTEMPTS = 300;

    private final KafkaRaftServer server;
    private final int port;

    private EmbeddedBroker(KafkaRaftServer server, int port) {
        this.server = server;
        this.port = port;
    }

    /**
     * Starts a broker, which keeps all of its files under {@code directory}.
     *
     * @param port 0 for any that is free
     * @param saslPort if not 0, a second listener, which {@code overrides} must configure: SASL_SSL if they give a
     *     keystore, and otherwise SASL_PLAINTEXT
     */
    public static EmbeddedBroker start(Path directory, int port, int saslPort, Map<String, String> overrides)
            throws Exception {
        int clientPort = Loopback.requireFree(port);
        int controllerPort;
        do {
            controllerPort = Loopback.freePort();
        } while (controllerPort == clientPort || controllerPort == saslPort);
        String login = overrides.containsKey("ssl.keystore.location") ? "SASL_SSL" : "SASL_PLAINTEXT";
        String listeners = "PLAINTEXT://" + Loopback.HOST + ":" + clientPort
                + (saslPort == 0 ? "" : "," + login + "://" + Loopback.HOST + ":" + saslPort);
        Properties settings = settings(directory, listeners, Loopback.HOST + ":" + controllerPort);
        settings.putAll(overrides);

        new Formatter()
                .setPrintStream(new PrintStream(OutputStream.nullOutputStream(), false, StandardCharsets.UTF_8))
                .setNodeId(NODE)
                .setClusterId(Uuid.randomUuid().toString())
                .setControllerListenerName("CONTROLLER")
                .addDirectory(directory.toString())
                .setMetadataLogDirectory(directory.toString())
                .run();
        KafkaRaftServer server = new KafkaRaftServer(KafkaConfig.fromProps(settings, false), Time.SYSTEM);
        try {
            server.startup();
        } catch (Exception e) {
            server.shutdown();
            throw e;
        }
        return new EmbeddedBroker(server, clientPort);
    }

    private static Properties settings(Path directory, String listeners, String controller) {
        Properties settings = new Properties();
        settings.setProperty("process.roles", "broker,controller");
        settings.setProperty("node.id", String.valueOf(NODE));
        settings.setProperty("listeners", listeners + ",CONTROLLER://" + controller);
        settings.setProperty("advertised.listeners", listeners);
        settings.setProperty(
                "listener.security.protocol.map",
                "PLAINTEXT:PLAINTEXT,SASL_PLAINTEXT:SASL_PLAINTEXT,SASL_SSL:SASL_SSL,CONTROLLER:PLAINTEXT");
        settings.setProperty("controller.listener.names", "CONTROLLER");
        settings.setProperty("controller.quorum.voters", NODE + "@" + controller);
        settings.setProperty("log.dirs", directory.toString());
        for (String log : List.of("offsets.topic", "transaction.state.log", "share.coordinator.state.topic")) {
            settings.setProperty(log + ".replication.factor", "1");
            settings.setProperty(log + ".num.partitions", "1");
        }
        settings.setProperty("transaction.state.log.min.isr", "1");
        settings.setProperty("share.coordinator.state.topic.min.isr", "1");
        settings.setProperty("group.initial.rebalance.delay.ms", "0");
        settings.setProperty("auto.create.topics.enable", "false");
        settings.setProperty("controlled.shutdown.enable", "false");
        // A laptop that sleeps, or a long pause for garbage, must not get the only broker fenced.
        settings.setProperty("broker.session.timeout.ms", "600000");
        settings.setProperty("message.max.bytes", String.valueOf(MAX_RECORD_BYTES));
        settings.setProperty("socket.request.max.bytes", String.valueOf(2 * MAX_RECORD_BYTES));
        settings.setProperty("socket.send.buffer.bytes", "-1");
        settings.setProperty("socket.receive.buffer.bytes", "-1");
        settings.setProperty("log.cleaner.dedupe.buffer.size", String.valueOf(2 << 20));
        settings.setProperty("log.retention.check.interval.ms", "5000");
        settings.setProperty("log.segment.delete.delay.ms", "1000");
        return settings;
    }

    public String bootstrap() {
        return Loopback.HOST + ":" + port;
    }

    /** A client's properties for this broker. */
    public Properties clientProperties() {
        Properties properties = new Properties();
        properties.setProperty("bootstrap.servers", bootstrap());
        return properties;
    }

    /** Returns once every partition has a leader that answers. */
    public void createTopics(Collection<String> names, int partitions, Map<String, String> settings)
            throws IOException, InterruptedException {
        Map<TopicPartition, OffsetSpec> all = new HashMap<>();
        for (String name : names) {
            for (int partition = 0; partition < partitions; partition++) {
                all.put(new TopicPartition(name, partition), OffsetSpec.latest());
            }
        }
        try (Admin admin = Admin.create(clientProperties())) {
            admin.createTopics(names.stream()
                            .map(name -> new NewTopic(name, partitions, (short) 1).configs(settings))
                            .toList())
                    .all()
                    .get();
            awaitLeaders(admin, all);
        } catch (ExecutionException e) {
            throw new IOException("cannot create the topics " + names, e);
        }
    }

    /** How many offsets a topic's partitions have used: one for each record or segment, without transactions. */
    public long records(String topic) throws ExecutionException, InterruptedException {
        try (Admin admin = Admin.create(clientProperties())) {
            Map<TopicPartition, OffsetSpec> ends =
                    admin.describeTopics(List.of(topic)).allTopicNames().get().values().stream()
                            .flatMap(description -> description.partitions().stream())
                            .collect(Collectors.toMap(
                                    info -> new TopicPartition(topic, info.partition()), info -> OffsetSpec.latest()));
            return admin.listOffsets(ends).all().get().values().stream()
                    .mapToLong(end -> end.offset())
                    .sum();
        }
    }

    /** The controller confirms a topic before the broker has heard of it. */
    private static void awaitLeaders(Admin admin, Map<TopicPartition, OffsetSpec> partitions)
            throws ExecutionException, InterruptedException {
        for (int attempt = 1; ; attempt++) {
            try {
                admin.listOffsets(partitions).all().get();
                return;
            } catch (ExecutionException e) {
                if (!(e.getCause() instanceof RetriableException) || attempt == READY_ATTEMPTS) {
                    throw e;
                }
                Thread.sleep(50);
            }
        }
    }

    @Override
    public void close() {
        server.shutdown();
        server.awaitShutdown();
    }
}
