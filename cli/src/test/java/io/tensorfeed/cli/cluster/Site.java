package io.tensorfeed.cli.cluster;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Collectors;
import org.apache.flink.util.FileUtils;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.BeforeEachCallback;
import org.junit.jupiter.api.extension.ExtensionContext;

/**
 * One test's processes and files. Declare it as a {@code @RegisterExtension} field: after the test it kills what is
 * left, and after a failure it prints the ends of the logs and keeps the folder.
 */
public final class Site implements BeforeEachCallback, AfterEachCallback {
    private static final Path OWN_NAME = Path.of("/proc/sys/kernel/hostname");

    private final List<Jvm> started = new CopyOnWriteArrayList<>();
    private final Thread onInterrupt = new Thread(this::killAll);
    private Path directory;

    @Override
    public void beforeEach(ExtensionContext context) throws IOException {
        directory = Files.createTempDirectory("tensorfeed-cluster-");
        // Flink looks the machine's name up whatever it is told, which fails where there is no network.
        String ownName = Files.isReadable(OWN_NAME) ? String.join("", Files.readAllLines(OWN_NAME)) : "";
        Files.writeString(directory.resolve("hosts"), "127.0.0.1 localhost " + ownName + "\n");
        Runtime.getRuntime().addShutdownHook(onInterrupt);
    }

    public Path directory() {
        return directory;
    }

    /** Makes a folder in the site's. */
    public Path folder(String name) throws IOException {
        return Files.createDirectories(directory.resolve(name));
    }

    /** Starts a JVM with a temporary folder of its own. {@code arguments} are its options, class and arguments. */
    public Jvm start(String role, List<Path> classPath, Map<String, String> environment, List<String> arguments)
            throws IOException {
        String name = role + "-" + (started.size() + 1);
        List<String> command = new ArrayList<>(List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-Djava.io.tmpdir=" + folder("tmp/" + name),
                "-Dorg.slf4j.simpleLogger.showDateTime=true",
                "-Dorg.slf4j.simpleLogger.dateTimeFormat=HH:mm:ss.SSS",
                "-Dorg.slf4j.simpleLogger.showThreadName=false",
                "-Dorg.slf4j.simpleLogger.showShortLogName=true",
                // These processes are short-lived, and several share few cores.
                "-XX:TieredStopAtLevel=1",
                "-XX:+UseSerialGC",
                "-cp",
                classPath.stream().map(Path::toString).collect(Collectors.joining(File.pathSeparator))));
        if (Files.isReadable(OWN_NAME)) {
            command.add("-Djdk.net.hosts.file=" + directory.resolve("hosts"));
        }
        command.addAll(arguments);
        Path log = folder("logs").resolve(name + ".log");
        ProcessBuilder builder = new ProcessBuilder(command)
                .directory(directory.toFile())
                .redirectErrorStream(true)
                .redirectOutput(log.toFile());
        builder.environment().remove("CLASSPATH");
        // Otherwise the allocator's spare memory grows with the number of cores, and passes for a leak.
        builder.environment().put("MALLOC_ARENA_MAX", "4");
        builder.environment().putAll(environment);
        Jvm jvm = new Jvm(name, builder.start(), log);
        started.add(jvm);
        return jvm;
    }

    @Override
    public void afterEach(ExtensionContext context) throws IOException {
        boolean failed = context.getExecutionException().isPresent();
        if (failed) {
            Map<String, Jvm> newest = new LinkedHashMap<>();
            started.forEach(jvm -> newest.put(jvm.name().replaceAll("-\\d+$", "") + ending(jvm), jvm));
            newest.values().stream()
                    .filter(jvm -> !ending(jvm).equals("0"))
                    .forEach(jvm -> System.out.println(jvm.logEnd(5)));
            System.out.println("The whole logs are in " + directory.resolve("logs"));
        }
        killAll();
        Runtime.getRuntime().removeShutdownHook(onInterrupt);
        FileUtils.deleteDirectory((failed ? directory.resolve("tmp") : directory).toFile());
    }

    private static String ending(Jvm jvm) {
        return jvm.process().isAlive() ? "" : String.valueOf(jvm.process().exitValue());
    }

    private void killAll() {
        started.forEach(Jvm::kill);
    }
}
