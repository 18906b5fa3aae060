package io.tensorfeed.cli.deploy;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.tensorfeed.cli.cluster.Jvm;
import io.tensorfeed.cli.cluster.Site;
import io.tensorfeed.schemas.FrameEvent;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.KeyStore;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.admin.ScramCredentialInfo;
import org.apache.kafka.clients.admin.ScramMechanism;
import org.apache.kafka.clients.admin.UserScramCredentialUpsertion;
import org.apache.kafka.common.acl.AccessControlEntry;
import org.apache.kafka.common.acl.AclBinding;
import org.apache.kafka.common.acl.AclPermissionType;
import org.apache.kafka.common.resource.PatternType;
import org.apache.kafka.common.resource.ResourcePattern;
import org.apache.kafka.common.utils.SecurityUtils;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Runs the FlinkDeployment's job against a broker that has TLS, and the manifests' topics, user and permissions. */
@Tag("chaos")
@EnabledIfSystemProperty(named = "tensorfeed.test.deploy", matches = "true")
class KubernetesITCase {
    private static final String PASSWORD = "only-in-the-secret";
    private static final String SCRAM = "org.apache.kafka.common.security.scram.ScramLoginModule required";

    @RegisterExtension
    final Site site = new Site();

    @Test
    void theJobLogsInFromItsMountedSecretsAndMayDeliverExactlyOnce() throws Exception {
        CameraWithModel.addFiles(site);
        Image image = Image.build(site);
        LocalBroker broker = secureBroker(image);
        JsonNode user = Platform.yaml("kubernetes/kafka-user.yaml");
        String name = user.at("/metadata/name").asText();
        try (Admin admin = broker.awaitAdmin()) {
            admin.createTopics(topics()).all().get();
            admin.createAcls(permissions(user, name)).all().get();
            ScramCredentialInfo scram = new ScramCredentialInfo(ScramMechanism.SCRAM_SHA_512, 4096);
            admin.alterUserScramCredentials(List.of(new UserScramCredentialUpsertion(name, scram, PASSWORD)))
                    .all()
                    .get();
        }
        image.write(
                "/etc/tensorfeed/login/sasl.jaas.config",
                SCRAM + " username=\"" + name + "\" password=\"" + PASSWORD + "\";");
        Platform kubernetes = Platform.kubernetes();
        String config = Files.readString(kubernetes.jobConfig())
                        .replace("my-cluster-kafka-bootstrap:9093", broker.relocate("localhost:9092"))
                + CameraWithModel.RECIPE + "backend: cpu\ndelivery: exactly-once\ncheckpointInterval: 1s\n";

        Application flink = new Application(site, image, kubernetes, config);
        Jvm taskManager = flink.startTaskManager();

        assertThat(flink.awaitStart()).isEmpty();
        assertThat(broker.convert(LocalBroker.frame(0, 1920)))
                .extracting(FrameEvent::status)
                .containsExactly("accepted");
        CameraWithModel.requireAPredictionForEachPicture(broker);
        assertThat(taskManager.log()).contains("GPU Device(0)");
        assertThat((flink.jobManager().log() + taskManager.log()).lines())
                .noneMatch(line -> line.contains(PASSWORD)
                        || line.contains("tensorfeed: warning")
                        || line.contains("AuthorizationException"));
        assertThat(site.folder("tmp/s3")).isDirectoryRecursivelyContaining("glob:**/checkpoints/*/chk-*");
    }

    /** The listener that Compose gives to its host gets TLS and a login. On the others, anyone may do anything. */
    private LocalBroker secureBroker(Image image) throws Exception {
        Path store = site.directory().resolve("broker.p12");
        List<String> keytool = new ArrayList<>(List.of(System.getProperty("java.home") + "/bin/keytool"));
        keytool.addAll(List.of("-genkeypair", "-alias", "broker", "-keyalg", "EC", "-dname", "CN=broker"));
        keytool.addAll(List.of("-ext", "san=ip:127.0.0.1", "-storepass", "broker", "-keystore", store.toString()));
        assertThat(new ProcessBuilder(keytool).start().waitFor()).isZero();
        byte[] certificate = KeyStore.getInstance(store.toFile(), "broker".toCharArray())
                .getCertificate("broker")
                .getEncoded();
        image.write(
                "/etc/tensorfeed/ca/ca.crt",
                "-----BEGIN CERTIFICATE-----\n" + Base64.getMimeEncoder().encodeToString(certificate)
                        + "\n-----END CERTIFICATE-----\n");
        return new LocalBroker(
                site,
                Map.of(
                        "listener.security.protocol.map", "HOST:SASL_SSL,INSIDE:PLAINTEXT,CONTROLLER:PLAINTEXT",
                        "ssl.keystore.location", store.toString(),
                        "ssl.keystore.password", "broker",
                        "sasl.enabled.mechanisms", "SCRAM-SHA-512",
                        "listener.name.host.scram-sha-512.sasl.jaas.config", SCRAM + ";",
                        "authorizer.class.name", "org.apache.kafka.metadata.authorizer.StandardAuthorizer",
                        "super.users", "User:ANONYMOUS"));
    }

    private static List<NewTopic> topics() {
        return Platform.documents("kubernetes/kafka-topics.yaml").stream()
                .map(topic -> new NewTopic(
                                topic.at("/metadata/name").asText(),
                                Optional.of(topic.at("/spec/partitions").asInt()),
                                Optional.empty())
                        .configs(Platform.map(topic.at("/spec/config"))))
                .toList();
    }

    private static List<AclBinding> permissions(JsonNode user, String name) {
        List<AclBinding> bindings = new ArrayList<>();
        for (JsonNode rule : user.at("/spec/authorization/acls")) {
            JsonNode resource = rule.path("resource");
            String type = resource.path("type").asText();
            ResourcePattern pattern = new ResourcePattern(
                    SecurityUtils.resourceType(Character.toUpperCase(type.charAt(0)) + type.substring(1)),
                    resource.path("name").asText("kafka-cluster"),
                    resource.path("patternType").asText().equals("prefix")
                            ? PatternType.PREFIXED
                            : PatternType.LITERAL);
            for (String operation : Platform.list(rule.path("operations"))) {
                bindings.add(new AclBinding(
                        pattern,
                        new AccessControlEntry(
                                "User:" + name, "*", SecurityUtils.operation(operation), AclPermissionType.ALLOW)));
            }
        }
        return bindings;
    }
}
