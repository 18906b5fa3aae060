package io.tensorfeed.job.kafka;

import io.tensorfeed.job.config.ConfigException;
import io.tensorfeed.schemas.Text;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.Properties;
import java.util.concurrent.ExecutionException;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.Config;
import org.apache.kafka.clients.admin.DescribeTopicsOptions;
import org.apache.kafka.clients.admin.TopicDescription;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.KafkaFuture;
import org.apache.kafka.common.Node;
import org.apache.kafka.common.config.ConfigResource;
import org.apache.kafka.common.errors.AuthenticationException;
import org.apache.kafka.common.errors.AuthorizationException;
import org.apache.kafka.common.errors.InvalidRequestException;
import org.apache.kafka.common.errors.InvalidTopicException;
import org.apache.kafka.common.errors.TimeoutException;
import org.apache.kafka.common.errors.UnknownTopicOrPartitionException;
import org.apache.kafka.common.errors.UnsupportedVersionException;

/** Asks the brokers about topics and settings, as one of the clients. An empty answer means that they would not say. */
public final class BrokerProbe implements AutoCloseable {
    private static final Duration PATIENCE = Duration.ofSeconds(10);

    private final Admin admin;
    private final String bootstrap;

    BrokerProbe(Admin admin, String bootstrap) {
        this.admin = admin;
        this.bootstrap = bootstrap;
    }

    public static BrokerProbe open(Properties client) throws ConfigException {
        Properties properties = new Properties();
        properties.putAll(client);
        String patience = String.valueOf(PATIENCE.toMillis());
        properties.setProperty("request.timeout.ms", patience);
        properties.setProperty("default.api.timeout.ms", patience);
        String address = ClientErrors.addressWithoutLogin(properties);
        try {
            return new BrokerProbe(Admin.create(properties), Text.quote(address));
        } catch (KafkaException e) {
            throw ClientErrors.refused("kafka", e);
        }
    }

    /**
     * The topic's partitions, and what this client may do with it.
     *
     * @param setting what named the topic
     * @throws ConfigException if the login is refused; a {@link MissingTopicException} if there is no such topic
     * @throws IOException if no broker answers
     */
    public Optional<TopicDescription> topic(String topic, String setting) throws ConfigException, IOException {
        DescribeTopicsOptions options = new DescribeTopicsOptions().includeAuthorizedOperations(true);
        try {
            return await(admin.describeTopics(List.of(topic), options).allTopicNames())
                    .map(all -> all.get(topic));
        } catch (UnknownTopicOrPartitionException e) {
            throw new MissingTopicException("the topic " + Text.quote(topic) + " does not exist at " + bootstrap
                    + "; create it, or change " + setting);
        }
    }

    /** It throws a {@link MissingTopicException} if there is no such topic. */
    public Optional<Config> topicSettings(String topic) throws ConfigException, IOException {
        try {
            return settings(new ConfigResource(ConfigResource.Type.TOPIC, topic));
        } catch (UnknownTopicOrPartitionException e) {
            // Some services say this of topics that they have.
            topic(topic, "its name in the configuration");
            return Optional.empty();
        }
    }

    /** One broker's settings, which stand for all. Hosted services refuse them in many ways, and one broker may be away. */
    public Optional<Config> brokerSettings() throws ConfigException, IOException {
        Collection<Node> nodes = await(admin.describeCluster().nodes()).orElse(List.of());
        try {
            return nodes.isEmpty()
                    ? Optional.empty()
                    : settings(new ConfigResource(
                            ConfigResource.Type.BROKER, nodes.iterator().next().idString()));
        } catch (InterruptedIOException e) {
            throw e;
        } catch (IOException | UnknownTopicOrPartitionException e) {
            return Optional.empty();
        }
    }

    private Optional<Config> settings(ConfigResource resource) throws ConfigException, IOException {
        return await(admin.describeConfigs(List.of(resource)).all()).map(all -> all.get(resource));
    }

    private <T> Optional<T> await(KafkaFuture<T> answer) throws ConfigException, IOException {
        try {
            return Optional.of(answer.get());
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new InterruptedIOException("interrupted while asking " + bootstrap);
        } catch (ExecutionException e) {
            Throwable cause = e.getCause();
            if (cause instanceof AuthorizationException
                    || cause instanceof UnsupportedVersionException
                    || cause instanceof InvalidRequestException) {
                return Optional.empty();
            } else if (cause instanceof UnknownTopicOrPartitionException missing) {
                throw missing;
            } else if (cause instanceof InvalidTopicException) {
                throw new ConfigException("a topic's name may have up to 249 of a-z, A-Z, 0-9, '.', '_' and '-'");
            } else if (cause instanceof AuthenticationException) {
                throw new ConfigException("cannot log in to " + bootstrap + " (" + cause.getMessage()
                        + "); check security.protocol and the sasl and ssl properties under kafka");
            } else if (cause instanceof TimeoutException) {
                throw new IOException("no broker answered at " + bootstrap + " in " + PATIENCE.toSeconds()
                        + " s; check the address (kafka.bootstrap), security.protocol, and the brokers'"
                        + " advertised.listeners");
            }
            throw new IOException("the brokers at " + bootstrap + " refused a request", e);
        }
    }

    @Override
    public void close() {
        admin.close(Duration.ZERO);
    }
}
