package io.tensorfeed.job.sink;

import io.tensorfeed.job.config.ConfigException;
import io.tensorfeed.job.config.Delivery;
import io.tensorfeed.job.config.JobConfig;
import io.tensorfeed.job.kafka.BrokerProbe;
import io.tensorfeed.job.kafka.ClientProperties;
import io.tensorfeed.job.kafka.MissingTopicException;
import io.tensorfeed.schemas.FrameEventCodec;
import io.tensorfeed.schemas.Framing;
import io.tensorfeed.schemas.PredictionCodec;
import io.tensorfeed.schemas.TensorCodec;
import io.tensorfeed.schemas.client.segments.SizeLimit;
import io.tensorfeed.schemas.registry.RegistrySettings;
import io.tensorfeed.schemas.registry.SchemaRegistry;
import java.io.IOException;
import java.io.Serializable;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Properties;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.avro.Schema;
import org.apache.kafka.clients.admin.Config;
import org.jspecify.annotations.Nullable;

/**
 * The topics that the job writes, and what they take.
 *
 * @param recipeTopics by recipe name
 * @param split whether a tensor that is too large for its topic goes as segments
 * @param guess whether a topic that does not tell its limit is taken to have the usual one
 * @param movable whether the running job may have left the recipes' topics for others
 */
public record OutputTopics(
        Map<String, String> recipeTopics,
        Set<String> predictionTopics,
        String eventTopic,
        Properties producer,
        boolean split,
        boolean guess,
        boolean movable)
        implements Serializable {
    public static OutputTopics of(JobConfig config) throws ConfigException {
        Map<String, String> topics = new LinkedHashMap<>();
        config.recipes().forEach(recipe -> topics.put(recipe.name(), config.topicOf(recipe.name())));
        boolean split = config.segments().split();
        boolean sized = config.kafka().producer().containsKey("max.request.size")
                || config.kafka().properties().containsKey("max.request.size");
        // A guess that is too low costs only segments. Without them it would cost frames.
        Set<String> predictions = config.recipes().stream()
                .filter(recipe -> recipe.output().model() != null)
                .map(recipe -> config.topicOf(recipe.name()))
                .collect(Collectors.toUnmodifiableSet());
        return new OutputTopics(
                topics,
                predictions,
                config.topics().events(),
                ClientProperties.producer(config),
                split,
                split && !sized,
                config.topics().control() != null && config.delivery() != Delivery.EXACTLY_ONCE);
    }

    /** Every topic that may be written. */
    public List<String> all() {
        return Stream.concat(recipeTopics.values().stream(), Stream.of(eventTopic))
                .distinct()
                .toList();
    }

    /** The topics that must exist, whichever recipes the job runs by now. */
    public List<String> required() {
        return movable ? List.of(eventTopic) : all();
    }

    String topicOf(String recipe) {
        return Objects.requireNonNull(recipeTopics.get(recipe), recipe);
    }

    public SizeLimit limitOf(String topic, Optional<Config> settings) {
        return SizeLimit.of(topic, settings, SizeLimit.parse(producer), guess);
    }

    /** Limits are read at every start, so that lowering one under a running job costs one restart, not a loop. */
    public Map<String, SizeLimit> askLimits() throws ConfigException, IOException {
        Map<String, SizeLimit> limits = new HashMap<>();
        try (BrokerProbe probe = BrokerProbe.open(producer)) {
            for (String topic : all()) {
                limits.put(topic, limitOf(topic, settingsOf(topic, probe)));
            }
        }
        return limits;
    }

    private Optional<Config> settingsOf(String topic, BrokerProbe probe) throws ConfigException, IOException {
        try {
            return probe.topicSettings(topic);
        } catch (MissingTopicException e) {
            if (required().contains(topic)) {
                throw e;
            }
            return Optional.empty();
        }
    }

    /** By topic. It asks the registry once for each, if its framing is to be written. */
    public Map<String, Framing> askFramings(@Nullable RegistrySettings settings) {
        SchemaRegistry registry = settings == null ? null : new SchemaRegistry(settings);
        Map<String, Framing> framings = new HashMap<>();
        for (String topic : all()) {
            Schema schema = topic.equals(eventTopic)
                    ? FrameEventCodec.schema()
                    : predictionTopics.contains(topic) ? PredictionCodec.schema() : TensorCodec.schema();
            framings.put(topic, registry == null ? Framing.SINGLE_OBJECT : registry.framing(topic, schema));
        }
        return framings;
    }

    /** The producer's properties may hold secrets. */
    @Override
    public String toString() {
        return "OutputTopics" + all();
    }
}
