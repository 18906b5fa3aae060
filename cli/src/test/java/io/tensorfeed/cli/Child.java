package io.tensorfeed.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.File;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;

/** A JVM of its own, with its own temporary folder, for what only a whole process shows. */
final class Child implements AutoCloseable {
    private static final int PATIENCE_SECONDS = 180;

    final Path temp;
    final Process process;
    private final Path log;

    Child(Path directory, List<String> classPath, Map<String, String> environment, String... arguments)
            throws IOException {
        temp = Files.createTempDirectory(directory, "temp");
        log = Files.createTempFile(directory, "output", ".log");
        List<String> command = new ArrayList<>(List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-Djava.io.tmpdir=" + temp,
                "-XX:TieredStopAtLevel=1",
                "-cp",
                String.join(File.pathSeparator, classPath)));
        command.addAll(List.of(arguments));
        ProcessBuilder builder =
                new ProcessBuilder(command).redirectErrorStream(true).redirectOutput(log.toFile());
        builder.environment().putAll(environment);
        process = builder.start();
    }

    static List<String> classPath() {
        return List.of(System.getProperty("java.class.path").split(File.pathSeparator));
    }

    /** Standard output and standard error so far. */
    String output() throws IOException {
        return new String(Files.readAllBytes(log), StandardCharsets.UTF_8);
    }

    void awaitOutput(String text) throws Exception {
        long deadline = System.nanoTime() + TimeUnit.SECONDS.toNanos(PATIENCE_SECONDS);
        for (String seen = output(); !seen.contains(text); seen = output()) {
            assertThat(process.isAlive() && System.nanoTime() - deadline < 0)
                    .as("waiting for '%s' after: %s", text, seen.substring(Math.max(0, seen.length() - 8000)))
                    .isTrue();
            Thread.sleep(100);
        }
    }

    int awaitExit() throws Exception {
        assertThat(process.waitFor(PATIENCE_SECONDS, TimeUnit.SECONDS)).isTrue();
        return process.exitValue();
    }

    @Override
    public void close() {
        process.destroyForcibly().onExit().join();
    }
}
