package io.tensorfeed.cli.cluster;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** A Java process that {@link Site#start} began, with its output in a file. */
public record Jvm(String name, Process process, Path logFile) {
    private static final Pattern ALARMING =
            Pattern.compile("\\b(ERROR|FATAL)\\b|^Caused by|to FAILED|^[a-z.]+\\.\\w+(Exception|Error)");

    /** As {@code kill -9}: the process gets no chance to clean up. */
    public void kill() {
        process.destroyForcibly().onExit().join();
    }

    public int awaitExit() throws Exception {
        Await.until(name + " to exit", () -> !process.isAlive());
        return process.exitValue();
    }

    /** Waits for something that needs this process, and so fails as soon as it has ended. */
    public void await(String what, Callable<Boolean> condition) throws Exception {
        Await.until(what, () -> {
            if (!process.isAlive()) {
                throw new AssertionError(name + " exited with " + process.exitValue() + " before " + what);
            }
            return condition.call();
        });
    }

    /** Standard output and standard error so far. */
    public String log() {
        try {
            return new String(Files.readAllBytes(logFile), StandardCharsets.UTF_8);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** The last errors, then the last lines, without stack frames. */
    String logEnd(int count) {
        List<String> lines = log().lines()
                .filter(line -> !line.isBlank() && !line.startsWith("\t"))
                .map(line -> line.substring(0, Math.min(line.length(), 260)))
                .toList();
        int end = Math.max(0, lines.size() - count);
        List<String> errors = lines.subList(0, end).stream()
                .filter(ALARMING.asPredicate())
                .distinct()
                .toList();
        return "--- " + name + (process.isAlive() ? "" : ", which exited with " + process.exitValue()) + "\n"
                + errors.stream()
                        .skip(Math.max(0, errors.size() - count))
                        .map(line -> line + "\n")
                        .collect(Collectors.joining())
                + "...\n" + String.join("\n", lines.subList(end, lines.size()));
    }

    /** What Linux counts for a process, which includes pinned memory and the driver's own. */
    public static long residentBytes(long pid) throws IOException {
        return Files.readAllLines(Path.of("/proc", String.valueOf(pid), "status")).stream()
                .filter(line -> line.startsWith("VmRSS:"))
                .mapToLong(line -> Long.parseLong(line.replaceAll("\\D", "")) << 10)
                .findFirst()
                .orElseThrow();
    }
}
