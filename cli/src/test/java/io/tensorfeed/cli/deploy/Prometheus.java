package io.tensorfeed.cli.deploy;

import com.fasterxml.jackson.databind.JsonNode;
import io.tensorfeed.cli.cluster.Http;
import io.tensorfeed.cli.cluster.Ports;
import io.tensorfeed.cli.cluster.Site;
import java.io.IOException;
import java.net.URLEncoder;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;

/** The {@code prometheus} on the path, with Compose's configuration at a faster pace, and no ingest to scrape. */
final class Prometheus implements AutoCloseable {
    private final int port = Ports.reserve();
    private final Process process;

    Prometheus(Site site, Map<String, String> targets) throws IOException {
        String yaml = Files.readString(Platform.DEPLOY.resolve("compose/prometheus.yaml"))
                .replace("../", Platform.DEPLOY + "/")
                .replace("15s", "2s")
                .replace("\"ingest:9250\"", "");
        for (Map.Entry<String, String> target : targets.entrySet()) {
            yaml = yaml.replace(target.getKey(), target.getValue());
        }
        Path folder = site.folder("tmp/prometheus");
        process = new ProcessBuilder(
                        "prometheus",
                        "--config.file=" + Files.writeString(folder.resolve("prometheus.yaml"), yaml),
                        "--storage.tsdb.path=" + folder.resolve("data"),
                        "--web.listen-address=127.0.0.1:" + port)
                .redirectErrorStream(true)
                .redirectOutput(site.folder("logs").resolve("prometheus.log").toFile())
                .start();
    }

    /** The series that the query gives now; none if it is refused. */
    JsonNode query(String promql) throws InterruptedException {
        return Http.get(port, "/api/v1/query?query=" + URLEncoder.encode(promql, StandardCharsets.UTF_8))
                .at("/data/result");
    }

    @Override
    public void close() {
        process.destroyForcibly().onExit().join();
    }
}
