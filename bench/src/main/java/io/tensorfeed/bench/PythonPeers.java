package io.tensorfeed.bench;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import java.util.stream.DoubleStream;
import org.apache.flink.util.FileUtils;

/** The peers that run in Python. Its processes start when they are first needed, and each serves all peers. */
final class PythonPeers implements AutoCloseable {
    /** In levels of 255. Peers round and filter in their own ways, but a wrong picture is off by tens. */
    private static final double TOLERANCE = 6;

    /** A video peer reads a file, which holds the clip so many times that opening it again costs little. */
    private static final int CLIPS_IN_FILE = 30;

    private static final List<String> FILES =
            List.of("serve.py", "workload.py", "cpu_peers.py", "gpu_peers.py", "npp_peer.py");

    private final String python;
    private final Path folder;
    private final List<PythonProcess> started = new ArrayList<>();
    private int contenders;

    PythonPeers(String python) throws IOException {
        this.python = python;
        folder = Files.createTempDirectory("tensorfeed-peers-");
        for (String name : FILES) {
            try (InputStream source = Objects.requireNonNull(PythonPeers.class.getResourceAsStream(name))) {
                Files.copy(source, folder.resolve(name));
            }
        }
    }

    /**
     * Opens a peer with {@code threads} in each of {@code processes}, which divide the ring between them. Python frees
     * it when a peer of another workload opens, so the contender has nothing to close.
     */
    Contender open(String peer, int processes, int threads, WorkloadData inputs, int ringSize) throws IOException {
        while (started.size() < processes) {
            started.add(new PythonProcess(python, folder.resolve(FILES.get(0))));
        }
        List<PythonProcess> team = List.copyOf(started.subList(0, processes));
        int id = contenders++;
        Map<String, Object> opening = Map.of(
                "do",
                "open",
                "id",
                id,
                "peer",
                peer,
                "threads",
                threads,
                "workload",
                write(inputs),
                "ring",
                ringSize / processes);
        double levels = Contender.requireWithin(
                figures(ask(team, opening)).apply("levels").max().orElseThrow(), TOLERANCE);
        return new Contender() {
            @Override
            public TimedRound run(double seconds) throws IOException {
                Function<String, DoubleStream> each =
                        figures(ask(team, Map.of("do", "run", "id", id, "seconds", seconds)));
                return new TimedRound(
                        each.apply("frames").sum(),
                        // Not the longest: a process that has finished its last batch would count as idle.
                        each.apply("seconds").average().orElseThrow(),
                        each.apply("cpuSeconds").sum(),
                        each.apply("bytesUp").sum(),
                        each.apply("bytesDown").sum(),
                        Double.NaN,
                        Double.NaN,
                        TimedRound.median(each.apply("latencySeconds")));
            }

            @Override
            public double levelsOff() {
                return levels;
            }
        };
    }

    @Override
    public void close() throws IOException {
        started.forEach(PythonProcess::close);
        FileUtils.deleteDirectory(folder.toFile());
    }

    /** Writes the workload's files, the first time, and describes it. */
    private Map<String, Object> write(WorkloadData inputs) throws IOException {
        Workload workload = inputs.workload();
        Path files = folder.resolve(workload.name());
        if (Files.notExists(files)) {
            Files.createDirectory(files);
            for (int index = 0; index < WorkloadData.DISTINCT; index++) {
                Files.write(files.resolve(index + ".frame"), inputs.pictures().get(index));
                Files.write(
                        files.resolve(index + ".tensor"),
                        inputs.expected().get(index).data().toArray());
            }
            if (workload.isVideo()) {
                writeClip(inputs.pictures(), files.resolve("clip." + workload.format));
            }
        }
        return Map.of(
                "folder", files.toString(),
                "distinct", WorkloadData.DISTINCT,
                "format", workload.format,
                "width", workload.width,
                "height", workload.height,
                "recipe", workload.preset());
    }

    private static void writeClip(List<byte[]> packets, Path file) throws IOException {
        try (OutputStream out = Files.newOutputStream(file)) {
            for (int index = 0; index < CLIPS_IN_FILE * packets.size(); index++) {
                out.write(packets.get(index % packets.size()));
            }
        }
    }

    /** The processes work at the same time. Every answer is read before any is judged, so that none is left over. */
    private List<JsonNode> ask(List<PythonProcess> team, Object request) throws IOException {
        List<JsonNode> answers = new ArrayList<>();
        try {
            for (PythonProcess process : team) {
                process.send(request);
            }
            for (PythonProcess process : team) {
                answers.add(process.receive());
            }
        } catch (IOException e) {
            // One has ended, and the others' late answers must not be taken for the next request's.
            started.forEach(PythonProcess::close);
            throw e;
        }
        for (JsonNode answer : answers) {
            if (answer.has("missing")) {
                throw new Contender.MissingException(answer.get("missing").asText());
            }
            if (answer.has("failure")) {
                throw new IOException(answer.get("failure").asText());
            }
        }
        return answers;
    }

    private static Function<String, DoubleStream> figures(List<JsonNode> answers) {
        return name -> answers.stream().mapToDouble(answer -> answer.get(name).asDouble());
    }
}
