package io.tensorfeed.schemas.client;

import io.tensorfeed.schemas.client.segments.SizeLimit;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Properties;
import java.util.concurrent.ExecutionException;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.Config;
import org.apache.kafka.clients.admin.DescribeConfigsOptions;
import org.apache.kafka.common.config.ConfigResource;
import org.apache.kafka.common.errors.InterruptException;

/** Asks the brokers how large a topic's records may be. */
final class TopicLimit {
    private static final int PATIENCE_MILLIS = 10_000;

    private TopicLimit() {}

    /** If the brokers do not tell, the user's own {@code max.request.size} counts, or else the usual limit. */
    static SizeLimit ask(Properties producer, String topic, boolean userSetRequestSize) {
        return SizeLimit.of(topic, settings(producer, topic), SizeLimit.parse(producer), !userSetRequestSize);
    }

    private static Optional<Config> settings(Properties producer, String topic) {
        ConfigResource resource = new ConfigResource(ConfigResource.Type.TOPIC, topic);
        Admin admin = Admin.create(producer);
        try {
            DescribeConfigsOptions options = new DescribeConfigsOptions().timeoutMs(PATIENCE_MILLIS);
            return Optional.ofNullable(admin.describeConfigs(List.of(resource), options)
                    .all()
                    .get()
                    .get(resource));
        } catch (ExecutionException e) {
            return Optional.empty();
        } catch (InterruptedException e) {
            throw new InterruptException(e);
        } finally {
            admin.close(Duration.ZERO);
        }
    }
}
