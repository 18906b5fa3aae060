package io.tensorfeed.cli;

import static io.tensorfeed.cli.Deployment.AS_IS;
import static io.tensorfeed.cli.Deployment.gray;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.tensorfeed.cli.embedded.Loopback;
import io.tensorfeed.cli.embedded.RunningJob;
import io.tensorfeed.job.StartupChecks;
import io.tensorfeed.job.config.ConfigException;
import io.tensorfeed.job.kafka.Clients;
import io.tensorfeed.schemas.FrameEvent;
import io.tensorfeed.schemas.client.FrameProducer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.common.acl.AccessControlEntry;
import org.apache.kafka.common.acl.AclBinding;
import org.apache.kafka.common.acl.AclOperation;
import org.apache.kafka.common.acl.AclPermissionType;
import org.apache.kafka.common.resource.PatternType;
import org.apache.kafka.common.resource.ResourcePattern;
import org.apache.kafka.common.resource.ResourceType;
import org.junit.jupiter.api.Test;

class StartupChecksITCase extends DeploymentTestBase {
    private static final String YOLO = "recipes: {detector: {preset: yolo}}\n";

    private List<String> check(String settings, int parallelism) throws Exception {
        return StartupChecks.run(deployment.config(settings), parallelism);
    }

    @Test
    void theDefaultsSuitBothDeliveriesAndSpareSlotsGetAWarning() throws Exception {
        deployment.createTopics(2);

        assertThat(check(YOLO, 2)).isEmpty();
        assertThat(check(YOLO + "delivery: exactly-once", 1)).isEmpty();
        assertThat(check(YOLO, 3)).singleElement().asString().contains("2 partition(s)", "lower parallelism");
    }

    @Test
    void everyMissingTopicIsNamedWithItsSetting() {
        assertThatThrownBy(() -> check("recipes: {a: {preset: yolo}, b: {preset: clip, topic: nowhere}}", 1))
                .isInstanceOf(ConfigException.class)
                .hasMessageContainingAll(
                        deployment.frames,
                        "topics.frames",
                        "topics.tensors",
                        "topics.events",
                        "nowhere",
                        "recipe \"b\"");
    }

    @Test
    void aTopicTooSmallForAnUnsplitTensorAndACompactedEventTopicAreRefused() throws Exception {
        deployment.createTopic(deployment.frames, Map.of());
        deployment.createTopic(deployment.tensors, Map.of("max.message.bytes", "1048588"));
        deployment.createTopic(deployment.events, Map.of("cleanup.policy", "compact", "max.message.bytes", "1000"));

        assertThatThrownBy(() -> check(YOLO, 1)).hasMessageNotContaining("detector");
        assertThatThrownBy(() -> check(YOLO + "segments: {split: false}", 1))
                .isInstanceOf(ConfigException.class)
                .hasMessageContainingAll(
                        "recipe \"detector\" needs 4916224 bytes, but at most 1048588",
                        "max.message.bytes of the topic " + deployment.tensors,
                        "max.message.bytes of the topic " + deployment.events,
                        "cleanup.policy of the topic " + deployment.events);
    }

    @Test
    void producerSettingsBeyondTheBrokersAreRefused() throws Exception {
        deployment.createTopics(1);
        String kafka = "kafka: {bootstrap: '" + servers.broker.bootstrap()
                + "', producer: {transaction.timeout.ms: 3600000, max.request.size: 1000000000}}\n";

        assertThatThrownBy(() -> check(YOLO + kafka + "delivery: exactly-once", 1))
                .isInstanceOf(ConfigException.class)
                .hasMessageContainingAll("transaction.max.timeout.ms is 900000", "socket.request.max.bytes");
    }

    @Test
    void aBrokerThatNeverAnswersIsGivenUpOn() throws Exception {
        try (ServerSocket silent = new ServerSocket(0, 50, InetAddress.getByName(Loopback.HOST))) {
            String address = Loopback.HOST + ":" + silent.getLocalPort();

            assertThatThrownBy(() -> check(YOLO + "kafka: {bootstrap: '" + address + "'}", 1))
                    .isInstanceOf(IOException.class)
                    .hasMessageContainingAll(address, "kafka.bootstrap");
        }
    }

    @Test
    void aWrongOrMalformedLoginIsRefusedWithoutQuotingIt() {
        assertThatThrownBy(() -> check(YOLO + servers.login("owner", "walrus"), 1))
                .isInstanceOf(ConfigException.class)
                .hasMessageContaining("cannot log in")
                .hasMessageNotContaining("walrus")
                .hasNoCause();
        assertThatThrownBy(() -> check(YOLO + servers.login("owner", "quoted\"walrus"), 1))
                .isInstanceOf(ConfigException.class)
                .hasMessageContaining("sasl.jaas.config is malformed")
                .hasMessageNotContaining("walrus")
                .hasNoCause();
    }

    @Test
    void aUserWhoMayOnlyReadAndWriteIsWarnedAndKeepsToTheUsualLimit() throws Exception {
        String settings = AS_IS + servers.login("guest", Servers.PASSWORD);
        try (Admin admin = Admin.create(servers.broker.clientProperties())) {
            admin.createAcls(List.of(
                            allow(ResourceType.GROUP, deployment.name, AclOperation.READ),
                            allow(ResourceType.TOPIC, deployment.frames, AclOperation.READ),
                            allow(ResourceType.TOPIC, deployment.frames, AclOperation.WRITE),
                            allow(ResourceType.TOPIC, deployment.tensors, AclOperation.WRITE),
                            allow(ResourceType.TOPIC, deployment.events, AclOperation.WRITE)))
                    .all()
                    .get();
        }
        deployment.createTopics(1);

        assertThat(check(settings, 1))
                .hasSize(3)
                .allSatisfy(warning -> assertThat(warning).contains("not authorised", "DescribeConfigs"));
        assertThat(check(settings + "delivery: exactly-once", 1))
                .anySatisfy(warning -> assertThat(warning).contains("needs READ on the topic " + deployment.tensors));
        Clients clients = new Clients(deployment.config(settings), null);
        try (RunningJob job = deployment.start(settings);
                FrameProducer producer = clients.frames(deployment.frames, "topic", builder -> builder)) {
            producer.send(gray("cam", 1, 1500, 1000).build()).get();

            assertThat(deployment.events(1)).extracting(FrameEvent::status).containsExactly("accepted");
            assertThat(deployment.read(deployment.frames, 2)).hasSize(2);
            assertThat(deployment.read(deployment.tensors, 2)).hasSize(2);
        }
    }

    @Test
    void anInputTopicThatIsCompactedOrKeepsItsProducersTimeGetsAWarning() throws Exception {
        deployment.createTopic(deployment.frames, Map.of("cleanup.policy", "compact"));
        servers.broker.createTopics(List.of(deployment.tensors, deployment.events), 1, Map.of());

        assertThat(check(YOLO, 1)).singleElement().asString().contains("compaction", deployment.frames);
        assertThat(check(YOLO + "maxAge: 2s", 1)).anyMatch(warning -> warning.contains("LogAppendTime"));
    }

    static AclBinding allow(ResourceType type, String name, AclOperation operation) {
        return new AclBinding(
                new ResourcePattern(type, name, PatternType.LITERAL),
                new AccessControlEntry("User:guest", "*", operation, AclPermissionType.ALLOW));
    }
}
