package io.tensorfeed.cli.deploy;

import com.fasterxml.jackson.databind.JsonNode;
import io.tensorfeed.cli.cluster.FlinkFiles;
import io.tensorfeed.cli.cluster.Http;
import io.tensorfeed.cli.cluster.Jvm;
import io.tensorfeed.cli.cluster.Ports;
import io.tensorfeed.cli.cluster.Site;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.CoreOptions;
import org.apache.flink.runtime.clusterframework.TaskExecutorProcessSpec;
import org.apache.flink.runtime.clusterframework.TaskExecutorProcessUtils;
import org.apache.flink.runtime.jobmanager.JobManagerProcessUtils;
import org.apache.flink.runtime.util.config.memory.ProcessMemoryUtils;

/**
 * An application cluster with a platform's settings, started from the image as Flink's scripts would. Only addresses
 * and storage are replaced, and high availability is left out.
 */
final class Application {
    private final Site site;
    private final Image image;
    private final Configuration settings;
    private final int restPort = Ports.reserve();
    private final int jobManagerMetrics = Ports.reserve();
    private final int taskManagerMetrics = Ports.reserve();
    private final Jvm jobManager;

    /** Starts the JobManager, with {@code jobConfig} in the file that the platform mounts, and returns at once. */
    Application(Site site, Image image, Platform platform, String jobConfig) throws IOException {
        this.site = site;
        this.image = image;
        Map<String, String> flink = new TreeMap<>(platform.flink());
        String storage = site.folder("tmp/s3").toUri().toString();
        flink.replaceAll((key, value) -> value.replace("s3://", storage));
        flink.remove("high-availability.type");
        Stream.of("jobmanager.rpc.address", "jobmanager.bind-host", "taskmanager.host", "taskmanager.bind-host")
                .forEach(key -> flink.put(key, "127.0.0.1"));
        flink.put("rest.address", "127.0.0.1");
        flink.put("rest.bind-address", "127.0.0.1");
        flink.put("rest.port", String.valueOf(restPort));
        flink.put("jobmanager.rpc.port", String.valueOf(Ports.reserve()));
        // For a busy machine.
        flink.put("pekko.ask.timeout", "60s");
        settings = Configuration.fromMap(flink);
        image.write("/opt/flink/conf/config.yaml", FlinkFiles.configYaml(flink));
        image.write("/opt/flink/conf/log4j2.properties", FlinkFiles.LOG4J);
        image.write("/etc/tensorfeed/config/tensorfeed.yaml", image.relocate(jobConfig));
        jobManager = start(
                "jobmanager",
                JobManagerProcessUtils.generateJvmParametersStr(
                        JobManagerProcessUtils.processSpecFromConfig(settings), settings),
                "org.apache.flink.container.entrypoint.StandaloneApplicationClusterEntryPoint",
                jobManagerMetrics,
                platform.arguments().stream().map(image::relocate).toList());
    }

    Jvm jobManager() {
        return jobManager;
    }

    Jvm startTaskManager() throws IOException {
        TaskExecutorProcessSpec memory = TaskExecutorProcessUtils.processSpecFromConfig(settings);
        return start(
                "taskmanager",
                ProcessMemoryUtils.generateJvmParametersStr(memory) + " -Xlog:class+load:file=" + classLog(),
                "org.apache.flink.runtime.taskexecutor.TaskManagerRunner",
                taskManagerMetrics,
                List.of(TaskExecutorProcessUtils.generateDynamicConfigsStr(memory)
                        .split(" ")));
    }

    /** Where each of the TaskManager's classes came from. */
    Path classLog() {
        return site.directory().resolve("classes.log");
    }

    private Jvm start(String role, String options, String main, int metricsPort, List<String> arguments)
            throws IOException {
        Path home = image.path("/opt/flink");
        List<String> command = new ArrayList<>(List.of(options.split(" ")));
        settings.getOptional(CoreOptions.FLINK_JVM_OPTIONS).ifPresent(all -> command.addAll(List.of(all.split(" "))));
        command.addAll(List.of(
                "-Dlog4j.configurationFile=" + home.resolve("conf/log4j2.properties"),
                main,
                "--configDir",
                home.resolve("conf").toString(),
                "-Dmetrics.reporter.prom.port=" + metricsPort));
        command.addAll(arguments);
        Map<String, String> environment = Map.of(
                "FLINK_HOME", home.toString(),
                "FLINK_LIB_DIR", home.resolve("lib").toString(),
                "FLINK_PLUGINS_DIR", home.resolve("plugins").toRealPath().toString(),
                "PATH", image.path("/usr/bin") + ":" + System.getenv("PATH"));
        return site.start(role, Image.files(home.resolve("lib")), environment, command);
    }

    /** Where the address of each of Compose's reporters is here. */
    Map<String, String> reporters() {
        String port = settings.toMap().get("metrics.reporter.prom.port");
        return Map.of(
                "jobmanager:" + port, "127.0.0.1:" + jobManagerMetrics,
                "taskmanager:" + port, "127.0.0.1:" + taskManagerMetrics);
    }

    /** Waits for the job to be running or to have failed, and returns the cause, or nothing. */
    String awaitStart() throws Exception {
        jobManager.await("the job's start", () -> job().path("status").asText().matches("RUNNING|FAILED"));
        return get("/jobs/" + job().path("id").asText() + "/exceptions")
                .at("/exceptionHistory/entries/0/stacktrace")
                .asText();
    }

    private JsonNode job() throws InterruptedException {
        return get("/jobs").at("/jobs/0");
    }

    private JsonNode get(String path) throws InterruptedException {
        return Http.get(restPort, path);
    }
}
