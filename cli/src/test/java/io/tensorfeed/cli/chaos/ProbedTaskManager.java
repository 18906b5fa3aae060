package io.tensorfeed.cli.chaos;

import io.tensorfeed.cli.chaos.agent.Agent;
import io.tensorfeed.cli.chaos.agent.Hooks;
import io.tensorfeed.cli.cluster.FlinkCluster;
import io.tensorfeed.cli.cluster.Jvm;
import io.tensorfeed.cli.cluster.Ports;
import io.tensorfeed.cli.cluster.Site;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.TreeMap;

/** A TaskManager with the {@link Agent} in it. */
record ProbedTaskManager(Jvm jvm, int port) {
    /** What {@link Hooks} answers. */
    record Status(Properties values) {
        long number(String name) {
            return Long.parseLong(values.getProperty(name));
        }

        List<String> threads() {
            return values.getProperty("threads").lines().toList();
        }

        /** The parts of {@code NativeUsage}, summed over every job that the process has run. */
        Map<String, Long> nativeUsage() {
            Map<String, Long> usage = new TreeMap<>();
            values.stringPropertyNames().stream()
                    .filter(name -> name.startsWith("native."))
                    .forEach(name -> usage.put(name.substring("native.".length()), number(name)));
            return usage;
        }
    }

    static ProbedTaskManager start(Site site, FlinkCluster flink, String... jvmOptions) throws IOException {
        int port = Ports.reserve();
        List<String> options = new ArrayList<>(List.of(jvmOptions));
        options.add(AgentJar.option(site, port));
        return new ProbedTaskManager(flink.startTaskManager(options.toArray(String[]::new)), port);
    }

    /** Returns once the process has joined the cluster. */
    ProbedTaskManager awaitRegistered() throws Exception {
        jvm.await("a TaskManager to register", () -> jvm.log().contains("Successful registration at resource manager"));
        return this;
    }

    Status status() throws IOException {
        return ask("status");
    }

    /** The status after a full garbage collection. */
    Status collect() throws IOException {
        return ask("collect");
    }

    /** Makes the next tasks fail, each after a few frames. */
    void failTasks(int count) throws IOException {
        ask("fail " + count);
    }

    /** At the next frame: on CUDA a real illegal access, and on the CPU the exception that one leads to. */
    void poison() throws IOException {
        ask("poison");
    }

    /** How many barriers have found a frame in flight. */
    long drains() {
        return jvm.log().lines().filter(line -> line.contains(Hooks.DRAINED)).count();
    }

    /** How often video streams have been resumed between two entry points. */
    long replays() {
        return jvm.log()
                .lines()
                .filter(line -> line.contains("records again, from offset"))
                .count();
    }

    private Status ask(String command) throws IOException {
        try (Socket socket = new Socket(InetAddress.getLoopbackAddress(), port)) {
            socket.getOutputStream().write((command + "\n").getBytes(StandardCharsets.UTF_8));
            Properties values = new Properties();
            values.load(socket.getInputStream());
            if (values.isEmpty()) {
                throw new IOException("the agent could not answer " + command + "; see " + jvm.logFile());
            }
            return new Status(values);
        }
    }
}
