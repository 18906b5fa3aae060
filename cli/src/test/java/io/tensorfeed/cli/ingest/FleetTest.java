package io.tensorfeed.cli.ingest;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.tensorfeed.cli.picture.LostPacketException;
import io.tensorfeed.cli.picture.Orientation;
import io.tensorfeed.cli.picture.Picture;
import io.tensorfeed.cli.picture.PictureLayout;
import io.tensorfeed.cli.picture.PictureReader;
import io.tensorfeed.cli.picture.Timing;
import io.tensorfeed.job.config.CameraSettings;
import io.tensorfeed.schemas.Frame;
import io.tensorfeed.schemas.FrameEvent;
import io.tensorfeed.schemas.status.StreamStatus;
import java.io.IOException;
import java.io.InputStream;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.regex.Pattern;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** The cameras are scripts here. {@code .ci/clients} has real ones. */
@Timeout(60)
class FleetTest implements CameraOutput {
    private final Map<String, BlockingQueue<Object>> scripts = new ConcurrentHashMap<>();
    private final BlockingQueue<Frame> frames = new LinkedBlockingQueue<>();
    private final BlockingQueue<FrameEvent> events = new LinkedBlockingQueue<>();
    private final List<String> log = new CopyOnWriteArrayList<>();
    private final Fleet fleet = new Fleet(new CameraRelay.Context(this::reader, this, Clock.systemUTC(), log::add));

    @Override
    public CompletableFuture<?> send(Frame frame) {
        frames.add(frame);
        return CompletableFuture.completedFuture(null);
    }

    @Override
    public void publish(FrameEvent event) {
        events.add(event);
    }

    @AfterEach
    void stop() {
        fleet.close();
    }

    /** Each step is a picture's height, or what the read throws. */
    private BlockingQueue<Object> script(String url) {
        return scripts.computeIfAbsent(url, unused -> new LinkedBlockingQueue<>());
    }

    private PictureReader reader(CameraSettings camera) {
        return new PictureReader() {
            @Override
            public Picture next() throws IOException {
                try {
                    Object step = script(camera.url()).take();
                    if (step instanceof IOException failure) {
                        throw failure;
                    }
                    PictureLayout layout = new PictureLayout("h264", 8, (Integer) step, null, null);
                    return new Picture(layout, Orientation.UPRIGHT, new Timing(0, 0, false, true, null), new byte[3]);
                } catch (InterruptedException e) {
                    throw new AssertionError(e);
                }
            }

            @Override
            public void interrupt() {
                script(camera.url()).add(new IOException("interrupted"));
            }

            @Override
            public void close() {}
        };
    }

    private static CameraSettings camera(String name, String url, int rotation) {
        return new CameraSettings(name, url, Map.of("site", "north"), rotation, false, Duration.ofMinutes(1), Map.of());
    }

    private List<Frame> take(int count) throws InterruptedException {
        Frame[] taken = new Frame[count];
        for (int index = 0; index < count; index++) {
            taken[index] = frames.take();
        }
        return List.of(taken);
    }

    @Test
    void aLossIsAGapANewSizeAGenerationAndAnOutageAnEventForEachReason() throws Exception {
        IOException refused = new IOException("refused");
        script("a")
                .addAll(List.of(
                        2, new LostPacketException("lost"), 2, 4, new IOException("ended"), refused, refused, 4));
        fleet.run(List.of(camera("dock", "a", 0)));

        List<Frame> sent = take(5);

        List<Long> generations = sent.stream().map(Frame::generation).distinct().toList();
        assertThat(generations).isSorted();
        assertThat(sent)
                .extracting(
                        frame -> generations.indexOf(frame.generation()),
                        Frame::sequence,
                        frame -> frame.data().length())
                .containsExactly(tuple(0, 0L, 3), tuple(0, 2L, 3), tuple(1, 3L, 3), tuple(1, 4L, 0), tuple(2, 0L, 3));
        assertThat(events)
                .allMatch(event ->
                        event.kind().equals("stream") && event.attributes().containsKey("site"))
                .extracting(event -> event.findings().get(0).code() + " "
                        + event.findings().get(0).message())
                .containsExactly(
                        "CAMERA_UP the camera is up, with 8x2 h264",
                        "CAMERA_DOWN the camera is down: ended",
                        "CAMERA_DOWN the camera is down: refused",
                        "CAMERA_UP the camera is up, with 8x4 h264");
        assertThat(fleet.relays().get("dock").status.outages.sum()).isOne();
    }

    @Test
    void onlyANewAddressReconnectsACameraAndThatIsNoOutage() throws Exception {
        fleet.run(List.of(camera("turned", "a", 0)));
        script("a").add(2);
        Frame first = frames.take();

        fleet.run(List.of(camera("turned", "a", 90)));
        script("a").add(2);
        assertThat(frames.take())
                .extracting(Frame::generation, Frame::sequence, Frame::rotation)
                .containsExactly(first.generation(), 1L, 90);

        fleet.run(List.of(camera("turned", "b", 90)));
        script("b").add(4);
        assertThat(take(2)).extracting(Frame::sequence, Frame::height).containsExactly(tuple(2L, 2), tuple(0L, 4));

        fleet.run(List.of());
        assertThat(frames.remove().data().length()).isZero();
        assertThat(events).hasSize(1);
    }

    @Test
    void theServerShowsEachCameraByItsOwnNameAndAFaultOfTheFile(@TempDir Path directory) throws Exception {
        String odd = "say \"hi\"\\";
        script("a").add(2);
        script("b").add(new IOException("refused"));
        fleet.run(List.of(camera(odd, "a", 0), camera("gate", "b", 0)));
        events.take();
        events.take();
        Path config =
                Files.writeString(directory.resolve("c.yaml"), "cameras: {a: {url: 'rtsp://h', options: {tmeout: 1}}}");
        CameraFile file = new CameraFile(config, Map.of(), Shard.ALL, log::add);

        assertThat(file.reload()).isEmpty();
        assertThat(file.reload()).isEmpty();

        assertThat(log).filteredOn(line -> line.contains("\"tmeout\"")).hasSize(1);
        InetSocketAddress anyPort = new InetSocketAddress(InetAddress.getLoopbackAddress(), 0);
        try (StatusServer server = new StatusServer(anyPort, fleet, file)) {
            JsonNode health = new ObjectMapper().readTree(get(server, "health"));
            assertThat(health.path("cameras").path(odd).path("state").asText()).isEqualTo("up");
            assertThat(health.at("/cameras/gate/reason").asText()).isEqualTo("refused");
            String metrics = get(server, "metrics");
            assertThat(metrics)
                    .contains(
                            "tensorfeed_ingest_camera_up{camera=\"say \\\"hi\\\"\\\\\"} 1.0",
                            "tensorfeed_ingest_outages_total{camera=\"gate\"} 1.0",
                            "tensorfeed_ingest_config_valid 0.0");
            List<String> served = names(metrics);
            assertThat(served).containsAll(names(Files.readString(Path.of("../deploy/monitoring/ingest-alerts.yaml"))));
            assertThat(Files.readString(Path.of("../docs/ingest.md")))
                    .contains(served.stream().map(name -> "`" + name + "`").toList());
        }
    }

    private static List<String> names(String text) {
        return Pattern.compile("tensorfeed_ingest_(\\w+)")
                .matcher(text)
                .results()
                .map(found -> found.group(1))
                .toList();
    }

    private static String get(StatusServer server, String path) throws IOException {
        try (InputStream in = URI.create("http://127.0.0.1:" + server.port() + "/" + path)
                .toURL()
                .openStream()) {
            return new String(in.readAllBytes(), StandardCharsets.UTF_8);
        }
    }

    @Test
    void aCameraThatNeverSentAFrameHasAStatusThatSaysWhy() throws Exception {
        script("locked").add(new IOException("401 Unauthorized"));
        fleet.run(List.of(camera("gate", "locked", 0)));
        long before = events.take().captureTimeMicros() / 1000;

        StreamStatus status = fleet.relays().get("gate").outage().orElseThrow();
        assertThat(status.state()).isEqualTo(StreamStatus.State.DOWN);
        assertThat(status.sinceMillis()).isPositive().isLessThanOrEqualTo(before);
        assertThat(status.faults())
                .extracting(StreamStatus.Reason::code, StreamStatus.Reason::message)
                .containsExactly(tuple("CAMERA_DOWN", "the camera is down: 401 Unauthorized"));

        script("locked").add(8);
        frames.take();
        assertThat(fleet.relays().get("gate").outage()).isEmpty();
    }
}
