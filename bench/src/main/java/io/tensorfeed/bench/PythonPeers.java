package io.tensorfeed.bench;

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
    /** In levels of 255. Peers round and filter in their own ways, but a wrong picture is off by tens. */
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

    /** Python frees the peer when it loads the next workload, so the contender has nothing to close. */
    Contender open(String peer, int threads, WorkloadData inputs, int ringSize) throws IOException {
        load(inputs, ringSize);
        JsonNode group = ask(Map.of("do", "open", "peer", peer, "threads", threads));
        double levels = Contender.requireWithin(group.get("levels").asDouble(), TOLERANCE);
        return new Contender() {
            @Override
            public TimedRound run(double seconds) throws IOException {
                JsonNode round = ask(Map.of("do", "run", "group", group.get("group"), "seconds", seconds));
                return new TimedRound(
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

    private void load(WorkloadData inputs, int ringSize) throws IOException {
        Workload workload = inputs.workload();
        if (loaded == workload) {
            return;
        }
        for (int index = 0; index < WorkloadData.DISTINCT; index++) {
            Files.write(folder.resolve(index + ".frame"), inputs.pictures().get(index));
            Files.write(
                    folder.resolve(index + ".tensor"),
                    inputs.expected().get(index).data().toArray());
        }
        ask(JSON.createObjectNode()
                .put("do", "load")
                .put("folder", folder.toString())
                .put("distinct", WorkloadData.DISTINCT)
                .put("ring", ringSize)
                .put("format", workload.format)
                .put("width", workload.width)
                .put("height", workload.height)
                .put("recipe", workload.preset()));
        loaded = workload;
    }

    private JsonNode ask(Object request) throws IOException {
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
