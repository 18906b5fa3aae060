package io.tensorfeed.cli.bench;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.BufferedWriter;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.apache.flink.util.FileUtils;
import org.jspecify.annotations.Nullable;

/** The peers that run in Python, in one process that answers a line of JSON with another. It starts when first needed. */
final class PythonPeers implements AutoCloseable {
    /** They round, place chroma or antialias in their own ways. A wrong picture is tens of levels off. */
    private static final double TOLERANCE = 6;

    private static final List<String> FILES =
            List.of("serve.py", "workload.py", "cpu_peers.py", "gpu_peers.py", "npp_peer.py");
    private static final ObjectMapper JSON = new ObjectMapper();

    private final String python;
    private final Path folder;
    private @Nullable Process process;
    private @Nullable Workload loaded;

    PythonPeers(String python) throws IOException {
        this.python = python;
        this.folder = Files.createTempDirectory("tensorfeed-peers-");
    }

    Contender open(String peer, int threads, Inputs inputs, int ringSize) throws IOException {
        load(inputs, ringSize);
        JsonNode crew = ask(Map.of("do", "open", "peer", peer, "threads", threads));
        double levels = Contender.requireWithin(crew.get("levels").asDouble(), TOLERANCE);
        return new Contender() {
            @Override
            public Sample run(double seconds) throws IOException {
                JsonNode round = ask(Map.of("do", "run", "crew", crew.get("crew"), "seconds", seconds));
                return new Sample(
                        round.get("frames").asDouble(),
                        round.get("seconds").asDouble(),
                        round.get("cpuSeconds").asDouble(),
                        round.get("bytesUp").asDouble(),
                        round.get("bytesDown").asDouble(),
                        Double.NaN,
                        Double.NaN,
                        round.get("latencySeconds").asDouble());
            }

            @Override
            public double levelsOff() {
                return levels;
            }

            /** The next workload's loading releases it. */
            @Override
            public void close() {}
        };
    }

    @Override
    public void close() throws IOException {
        if (process != null) {
            process.descendants().forEach(ProcessHandle::destroyForcibly);
            process.destroyForcibly().onExit().join();
        }
        FileUtils.deleteDirectory(folder.toFile());
    }

    private void load(Inputs inputs, int ringSize) throws IOException {
        Workload workload = inputs.workload();
        if (loaded == workload) {
            return;
        }
        for (int index = 0; index < Inputs.DISTINCT; index++) {
            Files.write(folder.resolve(index + ".frame"), inputs.pictures().get(index));
            Files.write(
                    folder.resolve(index + ".tensor"),
                    inputs.expected().get(index).data().toArray());
        }
        ask(Map.of(
                "do",
                "load",
                "folder",
                folder.toString(),
                "distinct",
                Inputs.DISTINCT,
                "ring",
                ringSize,
                "format",
                workload.format,
                "width",
                workload.width,
                "height",
                workload.height,
                "recipe",
                workload.preset()));
        loaded = workload;
    }

    private JsonNode ask(Map<String, Object> request) throws IOException {
        if (process == null) {
            process = start();
        }
        String line;
        try {
            BufferedWriter requests = process.outputWriter(StandardCharsets.UTF_8);
            requests.write(JSON.writeValueAsString(request) + "\n");
            requests.flush();
            line = process.inputReader(StandardCharsets.UTF_8).readLine();
        } catch (IOException e) {
            line = null;
        }
        if (line == null) {
            throw ended();
        }
        JsonNode answer = JSON.readTree(line);
        if (answer.has("missing")) {
            throw new Contender.MissingException(answer.get("missing").asText());
        }
        if (answer.has("failure")) {
            throw new IOException(answer.get("failure").asText());
        }
        return answer;
    }

    private IOException ended() throws IOException {
        List<String> log = new String(Files.readAllBytes(folder.resolve("log")), StandardCharsets.UTF_8)
                .lines()
                .toList();
        String last = log.isEmpty() ? "it said nothing" : log.get(log.size() - 1);
        return last.startsWith("ModuleNotFoundError")
                ? new Contender.MissingException(last)
                : new IOException("Python ended: " + last);
    }

    private Process start() throws IOException {
        for (String name : FILES) {
            try (InputStream source = Objects.requireNonNull(PythonPeers.class.getResourceAsStream(name))) {
                Files.copy(source, folder.resolve(name), StandardCopyOption.REPLACE_EXISTING);
            }
        }
        try {
            return new ProcessBuilder(python, folder.resolve(FILES.get(0)).toString())
                    .redirectError(folder.resolve("log").toFile())
                    .start();
        } catch (IOException e) {
            throw new Contender.MissingException("cannot run " + python + "; name a Python with --python");
        }
    }
}
