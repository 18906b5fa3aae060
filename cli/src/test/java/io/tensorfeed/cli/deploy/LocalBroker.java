package io.tensorfeed.cli.deploy;

import io.tensorfeed.cli.cluster.Await;
import io.tensorfeed.cli.cluster.ClassPath;
import io.tensorfeed.cli.cluster.Jvm;
import io.tensorfeed.cli.cluster.Ports;
import io.tensorfeed.cli.cluster.Site;
import io.tensorfeed.schemas.Frame;
import io.tensorfeed.schemas.FrameEvent;
import io.tensorfeed.schemas.Plane;
import io.tensorfeed.schemas.client.FrameProducer;
import io.tensorfeed.schemas.client.RecordConsumer;
import java.io.OutputStream;
import java.io.PrintStream;
import java.io.Writer;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Properties;
import java.util.Random;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.metadata.storage.Formatter;

/** A broker with the settings of Compose's, on free ports of loopback. */
final class LocalBroker {
    private final Map<String, Integer> ports =
            Map.of("9092", Ports.reserve(), "19092", Ports.reserve(), "9093", Ports.reserve());
    private final Jvm jvm;

    /** Returns at once. {@code more} overrides Compose's settings. */
    LocalBroker(Site site, Map<String, String> more) throws Exception {
        Properties settings = new Properties();
        Platform.map(Platform.service("kafka").path("environment"))
                .forEach((variable, value) -> settings.setProperty(
                        variable.substring("KAFKA_".length())
                                .toLowerCase(Locale.ROOT)
                                .replace('_', '.'),
                        relocate(value)));
        String data = site.folder("tmp/kafka").toString();
        settings.setProperty("log.dirs", data);
        settings.setProperty("offsets.topic.num.partitions", "1");
        settings.setProperty("transaction.state.log.num.partitions", "1");
        settings.putAll(more);
        Path file = site.directory().resolve("broker.properties");
        try (Writer out = Files.newBufferedWriter(file)) {
            settings.store(out, null);
        }
        new Formatter()
                .setPrintStream(new PrintStream(OutputStream.nullOutputStream(), false, StandardCharsets.UTF_8))
                .setNodeId(Integer.parseInt(settings.getProperty("node.id")))
                .setClusterId(Uuid.randomUuid().toString())
                .setControllerListenerName(settings.getProperty("controller.listener.names"))
                .addDirectory(data)
                .setMetadataLogDirectory(data)
                .run();
        jvm = site.start(
                "broker",
                ClassPath.entries(),
                Map.of(),
                List.of("-Xmx1g", "-Dorg.slf4j.simpleLogger.log.kafka=info", "kafka.Kafka", file.toString()));
    }

    /** Replaces each of the broker's addresses in Compose with the one here. */
    String relocate(String text) {
        for (Map.Entry<String, Integer> port : ports.entrySet()) {
            text = text.replaceAll("(kafka|localhost)?:" + port.getKey() + "\\b", "127.0.0.1:" + port.getValue());
        }
        return text;
    }

    /** For the listener that the job uses in Compose. */
    Properties client() {
        Properties properties = new Properties();
        properties.setProperty("bootstrap.servers", relocate("kafka:19092"));
        return properties;
    }

    Admin awaitAdmin() throws Exception {
        jvm.await("the broker's start", () -> jvm.log().contains("Kafka Server started"));
        return Admin.create(client());
    }

    /** A 1080p frame of noise, which is valid with a pitch of 1920. */
    static Frame frame(long sequence, int pitch) {
        byte[] data = new byte[1920 * 1080];
        new Random(sequence).nextBytes(data);
        return Frame.builder("dock-1", sequence, "gray8", 1920, 1080)
                .planes(new Plane(0, pitch))
                .data(data)
                .build();
    }

    /** Sends one stream's frames, and returns their events once they are committed. */
    List<FrameEvent> convert(Frame... frames) throws Exception {
        try (FrameProducer producer = new FrameProducer(client(), "frames")) {
            for (Frame frame : frames) {
                producer.send(frame).get();
            }
        }
        List<Long> sent = List.of(frames).stream().map(Frame::sequence).toList();
        List<FrameEvent> events = new ArrayList<>();
        try (RecordConsumer<FrameEvent> consumer = RecordConsumer.events(client(), List.of("frame-events"))) {
            Await.until("the frames' events", () -> {
                consumer.poll(Duration.ofMillis(200)).stream()
                        .filter(event -> event.source() != null
                                && frames[0].streamId().equals(event.streamId())
                                && sent.contains(event.sequence()))
                        .forEach(events::add);
                return events.size() >= frames.length;
            });
        }
        return events;
    }
}
