package io.tensorfeed.cli.deploy;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.dataformat.yaml.YAMLMapper;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * What one way of deploying gives to Flink, read from its files.
 *
 * @param arguments of the JobManager, after the image's {@code standalone-job}
 * @param memory the limit of a TaskManager's container
 */
record Platform(String name, Map<String, String> flink, List<String> arguments, String memory) {
    static final Path ROOT = Path.of("..").toAbsolutePath().normalize();
    static final Path DEPLOY = ROOT.resolve("deploy");

    static List<Platform> all() {
        return List.of(compose(), kubernetes());
    }

    static Platform compose() {
        JsonNode taskManager = service("taskmanager");
        Map<String, String> flink = new TreeMap<>();
        // Part of what the image's own config.yaml has.
        flink.put("env.java.opts.all", "--add-opens=java.base/java.util=ALL-UNNAMED");
        // Jackson does not follow the merge key by which both of Flink's services get this.
        yaml("compose/compose.yaml")
                .at("/x-flink/environment/FLINK_PROPERTIES")
                .asText()
                .lines()
                .map(line -> line.split(":", 2))
                .forEach(pair -> flink.put(pair[0], pair[1].strip()));
        List<String> command = list(service("jobmanager").path("command"));
        return new Platform(
                "compose",
                flink,
                command.subList(1, command.size()),
                taskManager.at("/deploy/resources/limits/memory").asText());
    }

    /** With the settings that the operator makes of the resource's other fields. */
    static Platform kubernetes() {
        JsonNode spec = yaml("kubernetes/flink-deployment.yaml").path("spec");
        String memory = spec.at("/taskManager/resource/memory").asText();
        Map<String, String> flink = map(spec.path("flinkConfiguration"));
        flink.put("taskmanager.memory.process.size", memory);
        flink.put(
                "jobmanager.memory.process.size",
                spec.at("/jobManager/resource/memory").asText());
        flink.put("parallelism.default", spec.at("/job/parallelism").asText());
        List<String> arguments = new ArrayList<>(
                List.of("--job-classname", spec.at("/job/entryClass").asText(), "--"));
        arguments.addAll(list(spec.at("/job/args")));
        return new Platform("kubernetes", flink, arguments, memory);
    }

    Path jobConfig() {
        return DEPLOY.resolve(name).resolve("tensorfeed.yaml");
    }

    static JsonNode service(String name) {
        return yaml("compose/compose.yaml").path("services").path(name);
    }

    static JsonNode yaml(String file) {
        return documents(file).get(0);
    }

    static List<JsonNode> documents(String file) {
        try {
            return new YAMLMapper()
                    .readerFor(JsonNode.class)
                    .<JsonNode>readValues(DEPLOY.resolve(file).toFile())
                    .readAll();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    static List<String> list(JsonNode array) {
        return array.valueStream().map(JsonNode::asText).toList();
    }

    static Map<String, String> map(JsonNode object) {
        Map<String, String> map = new TreeMap<>();
        object.forEachEntry((key, value) -> map.put(key, value.asText()));
        return map;
    }

    @Override
    public String toString() {
        return name;
    }
}
