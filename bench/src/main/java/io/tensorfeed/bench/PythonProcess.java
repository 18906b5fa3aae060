package io.tensorfeed.bench;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.BufferedWriter;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** A Python program that answers each line of JSON with another. */
final class PythonProcess implements AutoCloseable {
    private static final ObjectMapper JSON = new ObjectMapper();

    private final Path log;
    private final Process process;

    /** Its log goes beside the program. */
    PythonProcess(String python, Path program) throws IOException {
        log = Files.createTempFile(program.getParent(), "python-", ".log");
        try {
            process = new ProcessBuilder(python, program.toString())
                    .redirectError(log.toFile())
                    .start();
        } catch (IOException e) {
            throw new Contender.MissingException("cannot run " + python + "; name a Python with --python");
        }
    }

    void send(Object request) throws IOException {
        String line = JSON.writeValueAsString(request) + "\n";
        try {
            BufferedWriter requests = process.outputWriter(StandardCharsets.UTF_8);
            requests.write(line);
            requests.flush();
        } catch (IOException e) {
            throw ended();
        }
    }

    /** Waits for the answer to the oldest request. */
    JsonNode receive() throws IOException {
        String line = process.inputReader(StandardCharsets.UTF_8).readLine();
        if (line == null) {
            throw ended();
        }
        return JSON.readTree(line);
    }

    @Override
    public void close() {
        process.descendants().forEach(ProcessHandle::destroyForcibly);
        process.destroyForcibly().onExit().join();
    }

    private IOException ended() throws IOException {
        List<String> lines = new String(Files.readAllBytes(log), StandardCharsets.UTF_8)
                .lines()
                .toList();
        String last = lines.isEmpty() ? "it said nothing" : lines.get(lines.size() - 1);
        return last.startsWith("ModuleNotFoundError")
                ? new Contender.MissingException(last)
                : new IOException("Python ended: " + last);
    }
}
