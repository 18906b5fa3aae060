package io.tensorfeed.manifests;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.annotation.JsonIgnoreProperties;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.cfg.MapperConfig;
import com.fasterxml.jackson.databind.introspect.Annotated;
import com.fasterxml.jackson.databind.introspect.JacksonAnnotationIntrospector;
import com.fasterxml.jackson.dataformat.yaml.YAMLMapper;
import io.fabric8.kubernetes.api.model.ConfigMap;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.apps.StatefulSet;
import io.fabric8.openshift.api.model.monitoring.v1.PodMonitor;
import io.strimzi.api.kafka.model.topic.KafkaTopic;
import io.strimzi.api.kafka.model.user.KafkaUser;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.flink.kubernetes.operator.api.FlinkDeployment;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Checks what kustomize made of deploy/kubernetes. Run it with {@code .ci/deploy}. */
class ManifestsTest {
    private static final Map<String, Class<? extends HasMetadata>> KINDS = Map.of(
            "ConfigMap", ConfigMap.class,
            "FlinkDeployment", FlinkDeployment.class,
            "KafkaTopic", KafkaTopic.class,
            "KafkaUser", KafkaUser.class,
            "PodMonitor", PodMonitor.class,
            "StatefulSet", StatefulSet.class);

    /** The classes keep or skip a field that they do not know, so that old operators survive new resources. */
    private static final ObjectMapper STRICT = new YAMLMapper()
            .setAnnotationIntrospector(new JacksonAnnotationIntrospector() {
                private static final long serialVersionUID = 1;

                @Override
                public Boolean hasAnySetter(Annotated member) {
                    return false;
                }

                @Override
                public JsonIgnoreProperties.Value findPropertyIgnoralByName(MapperConfig<?> config, Annotated type) {
                    return super.findPropertyIgnoralByName(config, type).withoutIgnoreUnknown();
                }
            });

    private static String rendered;

    @BeforeAll
    static void load() throws IOException {
        // Release 1.10 of Flink's operator has the same fields, but its list of Flink's versions ends earlier.
        rendered = Files.readString(Path.of(System.getProperty("manifests")))
                .replace("flinkVersion: v2_2\n", "flinkVersion: v1_20\n");
    }

    private static List<HasMetadata> read(String yaml) throws IOException {
        List<HasMetadata> resources = new ArrayList<>();
        for (JsonNode document :
                STRICT.readerFor(JsonNode.class).<JsonNode>readValues(yaml).readAll()) {
            Class<? extends HasMetadata> type = KINDS.get(document.path("kind").asText());
            assertThat(type).as("the kind %s", document.path("kind")).isNotNull();
            assertThat(document.path("apiVersion").asText()).isEqualTo(HasMetadata.getApiVersion(type));
            // A cluster refuses a number here, which Jackson would take for a string.
            assertThat(document.at("/spec/flinkConfiguration")).allMatch(JsonNode::isTextual, "is a string");
            HasMetadata resource = STRICT.treeToValue(document, type);
            requireKept(document, STRICT.valueToTree(resource));
            resources.add(resource);
        }
        return resources;
    }

    /** Strimzi reads a name that its enum lacks as null. */
    private static void requireKept(JsonNode typed, JsonNode kept) {
        if (typed.isObject()) {
            typed.properties().forEach(field -> requireKept(field.getValue(), kept.path(field.getKey())));
        } else if (typed.isArray()) {
            for (int i = 0; i < typed.size(); i++) {
                requireKept(typed.get(i), kept.path(i));
            }
        } else if (typed.isTextual()) {
            assertThat(kept.asText()).isEqualTo(typed.asText());
        }
    }

    private static <T> T only(Class<T> type) throws IOException {
        return named(type, "tensorfeed(-config-.*)?");
    }

    private static <T> T named(Class<T> type, String name) throws IOException {
        List<T> found = read(rendered).stream()
                .filter(resource -> resource.getMetadata().getName().matches(name))
                .filter(type::isInstance)
                .map(type::cast)
                .toList();
        assertThat(found).hasSize(1);
        return found.get(0);
    }

    @Test
    void everyFieldIsOneThatItsOperatorPublishes() throws IOException {
        assertThat(read(rendered)).extracting(HasMetadata::getKind).containsAll(KINDS.keySet());
    }

    @ParameterizedTest
    @CsvSource({
        "upgradeMode:, upgradMode:, upgradMode",
        "upgradeMode: savepoint, upgradeMode: savepoints, savepoints",
        "mountPath:, mountpath:, mountpath",
        "partitions:, partition:, partition",
        "patternType:, patterntype:, patterntype",
        "patternType: prefix, patternType: prefixed, prefixed",
        "- DescribeConfigs, - DescribeConfig, DescribeConfig",
        "podMetricsEndpoints:, podMetricEndpoints:, podMetricEndpoints",
        "kafka.strimzi.io/v1, kafka.strimzi.io/v2, v2",
        "\"9249\", 9249, is a string"
    })
    void aMistakeIsRefusedByName(String right, String wrong, String named) {
        assertThat(rendered).contains(right);
        assertThatThrownBy(() -> read(rendered.replace(right, wrong))).hasMessageContaining(named);
    }

    @Test
    void thePodsMountTheGeneratedConfigurationAndTheUsersSecret() throws IOException {
        String generated = only(ConfigMap.class).getMetadata().getName();

        assertThat(generated).matches("tensorfeed-config-\\w+");
        assertThat(only(FlinkDeployment.class)
                        .getSpec()
                        .getPodTemplate()
                        .getSpec()
                        .getVolumes())
                .extracting(volume -> volume.getSecret() == null
                        ? volume.getConfigMap().getName()
                        : volume.getSecret().getSecretName())
                .contains(generated, only(KafkaUser.class).getMetadata().getName());
    }

    @Test
    void ingestsReplicasCoverEveryShardAndMountAListThatChangesInPlace() throws IOException {
        var ingest = named(StatefulSet.class, "tensorfeed-ingest").getSpec();
        var monitor = named(PodMonitor.class, "tensorfeed-ingest").getSpec();
        var pod = ingest.getTemplate().getSpec();

        assertThat(pod.getContainers().get(0).getArgs()).contains("--shard=$(INDEX)/" + ingest.getReplicas());
        assertThat(named(ConfigMap.class, "tensorfeed-cameras").getData()).containsKey("cameras.yaml");
        assertThat(pod.getVolumes().get(0).getConfigMap().getName()).isEqualTo("tensorfeed-cameras");
        assertThat(ingest.getTemplate().getMetadata().getLabels())
                .containsAllEntriesOf(monitor.getSelector().getMatchLabels())
                .containsEntry(monitor.getJobLabel(), "tensorfeed-ingest");
    }

    @Test
    void theMonitorFindsTheReportersPortAndNamesTheJobAsTheAlertsDo() throws IOException {
        var monitor = only(PodMonitor.class).getSpec();
        var flink = only(FlinkDeployment.class).getSpec();

        assertThat(flink.getPodTemplate().getMetadata().getLabels())
                .containsAllEntriesOf(monitor.getSelector().getMatchLabels())
                .containsEntry(monitor.getJobLabel(), "tensorfeed");
        assertThat(flink.getPodTemplate().getSpec().getContainers().get(0).getPorts())
                .extracting(port -> port.getName() + " " + port.getContainerPort())
                .contains(monitor.getPodMetricsEndpoints().get(0).getPort() + " "
                        + flink.getFlinkConfiguration().get("metrics.reporter.prom.port"));
    }
}
