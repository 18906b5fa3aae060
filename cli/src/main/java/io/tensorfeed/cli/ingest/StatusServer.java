package io.tensorfeed.cli.ingest;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.sun.net.httpserver.HttpExchange;
import io.prometheus.metrics.core.metrics.CounterWithCallback;
import io.prometheus.metrics.core.metrics.GaugeWithCallback;
import io.prometheus.metrics.exporter.httpserver.HTTPServer;
import io.prometheus.metrics.instrumentation.jvm.JvmMemoryMetrics;
import io.prometheus.metrics.instrumentation.jvm.ProcessMetrics;
import io.prometheus.metrics.model.registry.PrometheusRegistry;
import io.tensorfeed.settings.Spelling;
import java.io.IOException;
import java.net.HttpURLConnection;
import java.net.InetSocketAddress;
import java.nio.charset.StandardCharsets;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.Function;
import java.util.function.ToDoubleFunction;

/** Serves the cameras' metrics at {@code /metrics}, and their states at {@code /health}. */
final class StatusServer implements AutoCloseable {
    private static final String PREFIX = "tensorfeed_ingest_";
    private static final String LABEL = "camera";

    private final Fleet fleet;
    private final CameraFile file;
    private final PrometheusRegistry registry = new PrometheusRegistry();
    private final HTTPServer server;

    StatusServer(InetSocketAddress address, Fleet fleet, CameraFile file) throws IOException {
        this.fleet = fleet;
        this.file = file;
        gauge("camera_up", "1 while frames come.", status -> status.condition.state() == CameraStatus.State.UP ? 1 : 0);
        gauge(
                "delay_seconds",
                "How long after its capture time the last frame was read.",
                status -> status.delaySeconds);
        counter("frames_sent", "Frames that Kafka has acknowledged.", status -> status.sentFrames);
        counter("sent_bytes", "The bytes of their data.", status -> status.sentBytes);
        counter("frames_dropped", "Frames dropped because Kafka was slower.", status -> status.droppedFrames);
        counter("frames_failed", "Frames that Kafka refused or did not answer.", status -> status.failedFrames);
        counter("gaps", "Packets from the camera that were lost or damaged.", status -> status.gaps);
        counter("outages", "How often the camera went down.", status -> status.outages);
        GaugeWithCallback.builder()
                .name(PREFIX + "config_valid")
                .help("0 while the configuration has a fault, and its changes are not applied.")
                .callback(value -> value.call(file.fault() == null ? 1 : 0))
                .register(registry);
        ProcessMetrics.builder().register(registry);
        JvmMemoryMetrics.builder().register(registry);
        server = HTTPServer.builder()
                .inetAddress(address.getAddress())
                .port(address.getPort())
                .registry(registry)
                .defaultHandler(this::health)
                .buildAndStart();
    }

    private void gauge(String name, String help, ToDoubleFunction<CameraStatus> value) {
        GaugeWithCallback.builder()
                .name(PREFIX + name)
                .help(help)
                .labelNames(LABEL)
                .callback(series -> fleet.relays()
                        .forEach((camera, relay) -> series.call(value.applyAsDouble(relay.status), camera)))
                .register(registry);
    }

    private void counter(String name, String help, Function<CameraStatus, LongAdder> count) {
        CounterWithCallback.builder()
                .name(PREFIX + name)
                .help(help)
                .labelNames(LABEL)
                .callback(series -> fleet.relays()
                        .forEach((camera, relay) ->
                                series.call(count.apply(relay.status).doubleValue(), camera)))
                .register(registry);
    }

    /** The status is 200 whatever the cameras do, since a restart mends none of them. */
    private void health(HttpExchange exchange) throws IOException {
        try (exchange) {
            if (!exchange.getRequestURI().getPath().equals("/health")) {
                exchange.sendResponseHeaders(HttpURLConnection.HTTP_NOT_FOUND, -1);
                return;
            }
            ObjectNode all = JsonNodeFactory.instance.objectNode().put("configFault", file.fault());
            ObjectNode cameras = all.putObject("cameras");
            fleet.relays().forEach((name, relay) -> {
                CameraStatus.Condition condition = relay.status.condition;
                ObjectNode camera = cameras.putObject(name).put("state", Spelling.of(condition.state()));
                if (!condition.reason().isEmpty()) {
                    camera.put("reason", condition.reason());
                }
            });
            byte[] body = (all.toPrettyString() + "\n").getBytes(StandardCharsets.UTF_8);
            exchange.getResponseHeaders().set("Content-Type", "application/json");
            exchange.sendResponseHeaders(HttpURLConnection.HTTP_OK, body.length);
            exchange.getResponseBody().write(body);
        }
    }

    int port() {
        return server.getPort();
    }

    @Override
    public void close() {
        server.close();
    }
}
