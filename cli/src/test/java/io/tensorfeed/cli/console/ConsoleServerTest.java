package io.tensorfeed.cli.console;

import static org.assertj.core.api.Assertions.assertThat;

import io.tensorfeed.cli.embedded.Loopback;
import io.tensorfeed.job.config.JobConfig;
import io.tensorfeed.job.kafka.Clients;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What the server answers while Kafka is away. {@code .ci/console} tests the page. */
class ConsoleServerTest {
    private static ConsoleServer server;

    @BeforeAll
    static void start() throws IOException {
        Clients nowhere = new Clients(JobConfig.of(), Loopback.HOST + ":" + Loopback.freePort());
        server = new ConsoleServer(
                nowhere, new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), List.of("Cameras.example"));
    }

    @AfterAll
    static void stop() {
        server.close();
    }

    private static String ask(String request, String host) throws IOException {
        try (Socket socket = new Socket(
                InetAddress.getLoopbackAddress(), URI.create(server.url()).getPort())) {
            String text = request + " HTTP/1.1\r\nHost: " + host + "\r\nConnection: close\r\n\r\n";
            socket.getOutputStream().write(text.getBytes(StandardCharsets.UTF_8));
            return new String(socket.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
        }
    }

    @ParameterizedTest
    @CsvSource({
        "GET /, localhost:9280, 200",
        "GET /, 127.0.0.1, 200",
        "GET /, [::1]:80, 200",
        "GET /, cameras.EXAMPLE:443, 200",
        "GET /api/fleet, other.example, 403",
        "GET /api/fleet, localhost.other.example, 403",
        "GET /api/fleet, 127.0.0.1.other.example, 403",
        "HEAD /main.js, localhost, 200",
        "GET /uPlot.iife.min.js, localhost, 200",
        "GET /api/camera?id=nobody, localhost, 200",
        "POST /api/fleet, localhost, 405",
        "GET /missing.js, localhost, 404",
        "GET /../page/main.js, localhost, 404"
    })
    void itServesOnlyItsOwnPagesUnderItsOwnNames(String request, String host, int status) throws IOException {
        assertThat(ask(request, host)).startsWith("HTTP/1.1 " + status).contains("default-src 'none'");
    }

    @Test
    void itAnswersBeforeKafkaDoes() throws IOException {
        assertThat(ask("GET /api/fleet", "localhost")).containsAnyOf("LOADING", "KAFKA_DOWN");
    }
}
