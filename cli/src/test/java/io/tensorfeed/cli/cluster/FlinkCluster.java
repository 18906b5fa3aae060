package io.tensorfeed.cli.cluster;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.flink.util.FileUtils;

/** A standalone session cluster. The job's classes reach it only in the jar that is submitted. */
public final class FlinkCluster {
    private static final ObjectMapper JSON = new ObjectMapper();
    private static final Pattern SUBMITTED = Pattern.compile("submitted with JobID (\\w+)");

    /** The sizes are those that Flink's scripts would work out; the times make a lost process show at once. */
    private static final String DEFAULTS = """
            jobmanager.rpc.address: 127.0.0.1
            jobmanager.bind-host: 127.0.0.1
            taskmanager.host: 127.0.0.1
            taskmanager.bind-host: 127.0.0.1
            rest.address: 127.0.0.1
            rest.bind-address: 127.0.0.1
            taskmanager.numberOfTaskSlots: 2
            taskmanager.cpu.cores: 2
            taskmanager.memory.framework.heap.size: 128m
            taskmanager.memory.framework.off-heap.size: 128m
            taskmanager.memory.task.heap.size: 640m
            taskmanager.memory.task.off-heap.size: 320m
            taskmanager.memory.network.min: 16m
            taskmanager.memory.network.max: 16m
            taskmanager.memory.managed.size: 0m
            taskmanager.memory.jvm-metaspace.size: 256m
            taskmanager.memory.jvm-overhead.min: 192m
            taskmanager.memory.jvm-overhead.max: 192m
            heartbeat.interval: 500ms
            heartbeat.timeout: 60s
            pekko.ask.timeout: 60s
            web.refresh-interval: 100ms
            metrics.fetcher.update-interval: 100ms
            restart-strategy.type: fixed-delay
            restart-strategy.fixed-delay.attempts: 1000
            restart-strategy.fixed-delay.delay: 200ms
            """;

    private final Site site;
    private final Distribution distribution = Distribution.find();
    private final HttpClient http = HttpClient.newHttpClient();
    private final int restPort = Ports.reserve();
    private final JobJar job;
    private final Path conf;
    private final Path plugins;
    private Jvm jobManager;

    /** Starts the JobManager, with no plugins. */
    public static FlinkCluster start(Site site, Map<String, String> settings) throws IOException {
        return new FlinkCluster(site, settings, List.of());
    }

    /**
     * Starts the JobManager, and returns at once.
     *
     * @param settings Flink's, which override the defaults here; each value is YAML
     * @param pluginFolders such as {@code Distribution.find().home().resolve("plugins/metrics-prometheus")}
     */
    public static FlinkCluster start(Site site, Map<String, String> settings, List<Path> pluginFolders)
            throws IOException {
        return new FlinkCluster(site, settings, pluginFolders);
    }

    private FlinkCluster(Site site, Map<String, String> settings, List<Path> pluginFolders) throws IOException {
        this.site = site;
        job = JobJar.find(site);
        conf = site.folder("conf");
        plugins = site.folder("plugins");
        for (Path plugin : pluginFolders) {
            FileUtils.copy(flinkPath(plugin), flinkPath(plugins.resolve(plugin.getFileName())), true);
        }
        Map<String, String> all = new TreeMap<>();
        DEFAULTS.lines().map(line -> line.split(": ")).forEach(pair -> all.put(pair[0], pair[1]));
        all.put("jobmanager.rpc.port", String.valueOf(Ports.reserve()));
        all.put("rest.port", String.valueOf(restPort));
        all.put(
                "execution.checkpointing.dir",
                site.folder("checkpoints").toUri().toString());
        all.put(
                "execution.checkpointing.savepoint-dir",
                site.folder("savepoints").toUri().toString());
        all.putAll(settings);
        Files.writeString(conf.resolve("config.yaml"), FlinkFiles.configYaml(all));
        Files.writeString(conf.resolve("log4j2.properties"), FlinkFiles.LOG4J);
        startJobManager();
    }

    /** Kills the JobManager and starts another, which takes the jobs over only under high availability. */
    public void replaceJobManager() throws Exception {
        jobManager.kill();
        startJobManager();
        awaitJobManager();
    }

    private void startJobManager() throws IOException {
        jobManager = server(
                "jobmanager", List.of(), "org.apache.flink.runtime.entrypoint.StandaloneSessionClusterEntrypoint");
    }

    private void awaitJobManager() throws Exception {
        jobManager.await("the JobManager's start", () -> jobManager.log().contains("Starting the slot manager"));
    }

    private static org.apache.flink.core.fs.Path flinkPath(Path path) {
        return new org.apache.flink.core.fs.Path(path.toUri());
    }

    public Distribution distribution() {
        return distribution;
    }

    public Jvm jobManager() {
        return jobManager;
    }

    /** Starts a TaskManager and returns at once: a job waits for its slots. */
    public Jvm startTaskManager(String... jvmOptions) throws IOException {
        List<String> options = new ArrayList<>(List.of("-XX:MaxDirectMemorySize=464m", "-XX:MaxMetaspaceSize=256m"));
        options.addAll(List.of(jvmOptions));
        return server("taskmanager", options, "org.apache.flink.runtime.taskexecutor.TaskManagerRunner");
    }

    private Jvm server(String role, List<String> options, String main) throws IOException {
        List<String> arguments = new ArrayList<>(options);
        arguments.addAll(List.of(main, "--configDir", conf.toString()));
        return launch(role, Map.of(), arguments);
    }

    /** As {@code bin/flink}. */
    public Jvm client(Map<String, String> environment, List<String> arguments) throws IOException {
        List<String> all = new ArrayList<>(List.of("org.apache.flink.client.cli.CliFrontend"));
        all.addAll(arguments);
        return launch("client", environment, all);
    }

    private Jvm launch(String role, Map<String, String> environment, List<String> arguments) throws IOException {
        List<Path> lib = new ArrayList<>(distribution.lib());
        lib.addAll(job.bindings());
        List<String> all = new ArrayList<>(List.of(
                "-Xmx768m",
                "-Dlog4j.configurationFile=" + conf.resolve("log4j2.properties"),
                "--add-opens=java.base/java.lang=ALL-UNNAMED",
                "--add-opens=java.base/java.util=ALL-UNNAMED"));
        all.addAll(arguments);
        Map<String, String> variables = new TreeMap<>(environment);
        variables.put("FLINK_CONF_DIR", conf.toString());
        variables.put("FLINK_PLUGINS_DIR", plugins.toString());
        return site.start(role, lib, variables, all);
    }

    /** As {@code flink run --detached OPTIONS job.jar --config FILE}, with {@code yaml} in the file. */
    public ClusterJob submit(String yaml, String... options) throws Exception {
        Path config = Files.writeString(Files.createTempFile(conf, "tensorfeed", ".yaml"), yaml);
        List<String> arguments = new ArrayList<>(List.of("run", "--detached"));
        arguments.addAll(List.of(options));
        arguments.addAll(List.of(job.jar().toString(), "--config", config.toString()));
        awaitJobManager();
        Jvm client = client(Map.of(), arguments);
        int status = client.awaitExit();
        Matcher id = SUBMITTED.matcher(client.log());
        if (status != 0 || !id.find()) {
            throw new AssertionError("the job was not submitted\n" + client.logEnd(8));
        }
        return new ClusterJob(this, id.group(1));
    }

    /** Asks Flink's REST API. */
    public JsonNode get(String path) throws IOException, InterruptedException {
        return call("GET", path, "");
    }

    JsonNode call(String method, String path, String body) throws IOException, InterruptedException {
        HttpResponse<String> response = http.send(
                HttpRequest.newBuilder(URI.create("http://127.0.0.1:" + restPort + path))
                        .version(HttpClient.Version.HTTP_1_1)
                        .timeout(Await.PATIENCE)
                        .method(method, HttpRequest.BodyPublishers.ofString(body))
                        .build(),
                HttpResponse.BodyHandlers.ofString());
        // A job that is still initialising answers 503, which callers see as an empty answer and ask again.
        if (response.statusCode() >= 300 && response.statusCode() != 503) {
            throw new IOException(method + " " + path + ": " + response.statusCode() + " " + response.body());
        }
        return JSON.readTree(response.body());
    }
}
