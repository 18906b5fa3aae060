package io.tensorfeed.job.kafka;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.lang.reflect.Constructor;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Proxy;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.DescribeClusterResult;
import org.apache.kafka.clients.admin.DescribeConfigsResult;
import org.apache.kafka.clients.admin.DescribeTopicsResult;
import org.apache.kafka.clients.admin.TopicDescription;
import org.apache.kafka.common.KafkaFuture;
import org.apache.kafka.common.Node;
import org.apache.kafka.common.config.ConfigResource;
import org.apache.kafka.common.internals.KafkaFutureImpl;
import org.apache.kafka.common.protocol.Errors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class BrokerProbeTest {
    /** Brokers that have the topic "there", and answer every request for settings with the refusal. */
    private static BrokerProbe refusing(Errors refusal) {
        Node node = new Node(1, "broker.invalid", 9092);
        InvocationHandler brokers = (proxy, method, arguments) -> switch (method.getName()) {
            case "describeCluster" -> {
                Constructor<?> result = DescribeClusterResult.class.getDeclaredConstructors()[0];
                result.setAccessible(true);
                yield result.newInstance(KafkaFuture.completedFuture(List.of(node)), null, null, null);
            }
            case "describeConfigs" ->
                new DescribeConfigsResult(
                        Map.of(new ConfigResource(ConfigResource.Type.UNKNOWN, ""), failed(refusal))) {};
            case "describeTopics" ->
                new DescribeTopicsResult(
                        null,
                        Map.of(
                                "there",
                                List.of("there").equals(arguments[0])
                                        ? KafkaFuture.completedFuture(new TopicDescription("there", false, List.of()))
                                        : failed(Errors.UNKNOWN_TOPIC_OR_PARTITION))) {};
            default -> null;
        };
        return new BrokerProbe(
                (Admin) Proxy.newProxyInstance(Admin.class.getClassLoader(), new Class<?>[] {Admin.class}, brokers),
                "here");
    }

    private static <T> KafkaFuture<T> failed(Errors error) {
        KafkaFutureImpl<T> future = new KafkaFutureImpl<>();
        future.completeExceptionally(error.exception());
        return future;
    }

    /** As MSK Serverless and Event Hubs answer. */
    @ParameterizedTest
    @EnumSource(names = {"INVALID_REQUEST", "UNKNOWN_TOPIC_OR_PARTITION"})
    void aServiceThatKeepsItsSettingsToItselfIsNoError(Errors refusal) throws Exception {
        assertThat(refusing(refusal).brokerSettings()).isEmpty();
        assertThat(refusing(refusal).topicSettings("there")).isEmpty();
    }

    @Test
    void oneBrokerThatIsAwayIsNoErrorButARefusedLoginAndAMissingTopicAre() throws Exception {
        assertThat(refusing(Errors.REQUEST_TIMED_OUT).brokerSettings()).isEmpty();
        assertThatThrownBy(() -> refusing(Errors.SASL_AUTHENTICATION_FAILED).brokerSettings())
                .hasMessageContaining("cannot log in");
        assertThatThrownBy(() -> refusing(Errors.UNKNOWN_TOPIC_OR_PARTITION).topicSettings("gone"))
                .isInstanceOf(MissingTopicException.class)
                .hasMessageContaining("gone");
    }
}
