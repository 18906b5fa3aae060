package io.tensorfeed.job.kafka;

import io.tensorfeed.job.config.ConfigException;
import io.tensorfeed.job.config.JobConfig;
import io.tensorfeed.job.config.KafkaSettings;
import io.tensorfeed.schemas.FrameEvent;
import io.tensorfeed.schemas.FrameEventCodec;
import io.tensorfeed.schemas.Framing;
import io.tensorfeed.schemas.Prediction;
import io.tensorfeed.schemas.Tensor;
import io.tensorfeed.schemas.client.FrameProducer;
import io.tensorfeed.schemas.client.RecordConsumer;
import io.tensorfeed.schemas.registry.RegistryException;
import io.tensorfeed.schemas.registry.RegistrySettings;
import io.tensorfeed.schemas.registry.SchemaRegistry;
import java.io.IOException;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Properties;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.jspecify.annotations.Nullable;

/**
 * The clients that stand across from a job: one writes what it reads, the others read what it writes.
 *
 * @param bootstrap if not null, it replaces the configuration's brokers
 */
public record Clients(JobConfig config, @Nullable String bootstrap) {
    private static final String DEFAULT_BOOTSTRAP = "localhost:9092";

    private static final String BOOTSTRAP = "bootstrap.servers";

    /** A producer's properties for the cluster that holds the frames. */
    public Properties frameProperties() {
        Properties properties =
                properties(config.kafka().producer(), config.kafka().consumer());
        properties.remove("transactional.id");
        return properties;
    }

    /** A consumer's properties for the cluster that holds the outputs. It never joins the job's group. */
    Properties outputProperties() {
        Properties properties =
                properties(config.kafka().consumer(), config.kafka().producer());
        properties.remove("group.id");
        properties.remove("group.instance.id");
        return properties;
    }

    /** On one cluster, the login of the job's own client of this kind has the right that is needed. */
    private Properties properties(Map<String, String> sameKind, Map<String, String> sameCluster) {
        Properties properties = new Properties();
        properties.setProperty(
                BOOTSTRAP, Objects.requireNonNullElse(config.kafka().bootstrap(), DEFAULT_BOOTSTRAP));
        properties.putAll(config.kafka().properties());
        String shared = properties.getProperty(BOOTSTRAP);
        boolean apart = !sameKind.getOrDefault(BOOTSTRAP, shared).equals(sameCluster.getOrDefault(BOOTSTRAP, shared));
        sameKind.forEach((key, value) -> {
            if (!(apart && KafkaSettings.isConnection(key))) {
                properties.setProperty(key, value);
            }
        });
        sameCluster.forEach((key, value) -> {
            if (apart && (KafkaSettings.isConnection(key) || key.startsWith("config.providers"))) {
                properties.setProperty(key, value);
            }
        });
        if (bootstrap != null) {
            properties.setProperty(BOOTSTRAP, bootstrap.strip());
        }
        return properties;
    }

    /**
     * A producer, once the topic is known to exist.
     *
     * @param setting what named the topic, for the message
     * @param choices sets the queue
     */
    public FrameProducer frames(String topic, String setting, UnaryOperator<FrameProducer.Builder> choices)
            throws ConfigException, IOException {
        Properties properties = frameProperties();
        requireTopics(properties, List.of(topic), setting);
        return open(
                "kafka.producer",
                () -> choices.apply(FrameProducer.builder(properties, topic).registry(config.registry()))
                        .build());
    }

    /** A producer of encoded events, on the cluster that holds the outputs, once the topic is known to exist. */
    public FrameProducer eventProducer(String topic, String setting, UnaryOperator<FrameProducer.Builder> choices)
            throws ConfigException, IOException {
        Properties properties =
                properties(config.kafka().producer(), config.kafka().producer());
        properties.remove("transactional.id");
        requireTopics(properties, List.of(topic), setting);
        return open(
                "kafka.producer",
                () -> choices.apply(FrameProducer.builder(properties, topic)).build());
    }

    /** The framing in which the job writes this topic's events. */
    public Framing eventFraming(String topic) throws ConfigException, IOException {
        RegistrySettings registry = config.registry();
        return registry == null
                ? Framing.SINGLE_OBJECT
                : open("registry", () -> new SchemaRegistry(registry).framing(topic, FrameEventCodec.schema()));
    }

    /** A consumer, once the topics are known to exist. {@code more} overrides the configuration's properties. */
    public RecordConsumer<Tensor> tensors(Collection<String> topics, String setting, Map<String, String> more)
            throws ConfigException, IOException {
        Properties properties = outputs(topics, setting, more);
        return open("kafka.consumer", () -> RecordConsumer.tensors(properties, topics, config.registry()));
    }

    /** As {@link #tensors}, for predictions. */
    public RecordConsumer<Prediction> predictions(Collection<String> topics, String setting, Map<String, String> more)
            throws ConfigException, IOException {
        Properties properties = outputs(topics, setting, more);
        return open("kafka.consumer", () -> RecordConsumer.predictions(properties, topics, config.registry()));
    }

    /** As {@link #tensors}, for events. */
    public RecordConsumer<FrameEvent> events(Collection<String> topics, String setting, Map<String, String> more)
            throws ConfigException, IOException {
        Properties properties = outputs(topics, setting, more);
        return open("kafka.consumer", () -> RecordConsumer.events(properties, topics, config.registry()));
    }

    /** As {@link #tensors}, for records as Kafka has them. */
    public KafkaConsumer<byte[], byte[]> bytes(String topic, String setting, Map<String, String> more)
            throws ConfigException, IOException {
        Properties properties = outputs(List.of(topic), setting, more);
        return open(
                "kafka.consumer",
                () -> new KafkaConsumer<>(properties, new ByteArrayDeserializer(), new ByteArrayDeserializer()));
    }

    private Properties outputs(Collection<String> topics, String setting, Map<String, String> more)
            throws ConfigException, IOException {
        Properties properties = outputProperties();
        properties.putAll(more);
        requireTopics(properties, topics, setting);
        return properties;
    }

    /** A producer would wait a minute before it said so. */
    private static void requireTopics(Properties client, Collection<String> topics, String setting)
            throws ConfigException, IOException {
        try (BrokerProbe probe = BrokerProbe.open(client)) {
            for (String topic : topics) {
                probe.topic(topic, setting);
            }
        }
    }

    private static <T> T open(String section, Supplier<T> client) throws ConfigException, IOException {
        try {
            return client.get();
        } catch (KafkaException e) {
            throw ClientErrors.refused(section, e);
        } catch (RegistryException e) {
            if (e.isOutage()) {
                throw new IOException(e.getMessage(), e);
            }
            throw new ConfigException(String.valueOf(e.getMessage()));
        }
    }
}
