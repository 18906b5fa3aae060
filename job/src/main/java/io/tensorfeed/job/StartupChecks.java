package io.tensorfeed.job;

import io.tensorfeed.engine.BackendUnavailableException;
import io.tensorfeed.finish.Finishers;
import io.tensorfeed.job.config.ConfigException;
import io.tensorfeed.job.config.Delivery;
import io.tensorfeed.job.config.JobConfig;
import io.tensorfeed.job.kafka.BrokerProbe;
import io.tensorfeed.job.kafka.ClientProperties;
import io.tensorfeed.job.kafka.MissingTopicException;
import io.tensorfeed.job.sink.EventFitter;
import io.tensorfeed.job.sink.OutputTopics;
import io.tensorfeed.model.Model;
import io.tensorfeed.recipe.Recipe;
import io.tensorfeed.schemas.Text;
import io.tensorfeed.schemas.client.segments.SizeLimit;
import io.tensorfeed.schemas.registry.RegistryException;
import io.tensorfeed.schemas.registry.RegistrySettings;
import io.tensorfeed.schemas.registry.SchemaRegistry;
import io.tensorfeed.settings.AgeClock;
import io.tensorfeed.settings.InvalidSettingException;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Properties;
import java.util.Set;
import org.apache.kafka.clients.admin.Config;
import org.apache.kafka.clients.admin.TopicDescription;
import org.apache.kafka.clients.producer.ProducerConfig;
import org.apache.kafka.common.acl.AclOperation;

/** Compares the configuration with the brokers before the job starts, and reports every mismatch at once. */
public final class StartupChecks {
    /** Room beside a tensor's data for its other fields, its key and its headers, when these are of ordinary size. */
    private static final int TENSOR_OVERHEAD = 1024;

    private final JobConfig config;
    private final OutputTopics topics;
    private final List<String> errors = new ArrayList<>();
    private final List<String> warnings = new ArrayList<>();

    private StartupChecks(JobConfig config) throws ConfigException {
        this.topics = OutputTopics.of(config);
        this.config = config;
    }

    /**
     * Runs the checks.
     *
     * @return what does not stop the job but should be known, which includes each check that was not authorised
     * @throws ConfigException naming each setting to change
     * @throws IOException if no broker answers
     */
    public static List<String> run(JobConfig config, int parallelism) throws ConfigException, IOException {
        Properties consumer = ClientProperties.consumer(config);
        Properties producer = ClientProperties.producer(config);
        StartupChecks checks = new StartupChecks(config);
        config.recipes().forEach(checks::model);
        // The two ends may log in as different users.
        try (BrokerProbe probe = BrokerProbe.open(consumer)) {
            checks.input(probe, parallelism);
            String control = config.topics().control();
            if (control != null) {
                checks.describe(probe, control, "topics.control", AclOperation.READ);
            }
        }
        try (BrokerProbe probe = BrokerProbe.open(producer)) {
            ProducerConfig parsed = SizeLimit.parse(producer);
            checks.broker(probe.brokerSettings(), parsed);
            for (String topic : checks.topics.all()) {
                checks.output(probe, topic, parsed);
            }
        }
        if (config.registry() != null) {
            checks.registry(config.registry());
        }
        if (!checks.errors.isEmpty()) {
            throw new ConfigException(String.join(System.lineSeparator(), checks.errors));
        }
        return List.copyOf(checks.warnings);
    }

    /** The checks of the output topics alone, for recipes that come while the job runs. */
    static void requireOutputs(JobConfig config) throws ConfigException, IOException {
        Properties producer = ClientProperties.producer(config);
        StartupChecks checks = new StartupChecks(config);
        try (BrokerProbe probe = BrokerProbe.open(producer)) {
            for (String topic : checks.topics.all()) {
                checks.output(probe, topic, SizeLimit.parse(producer));
            }
        }
        if (!checks.errors.isEmpty()) {
            throw new ConfigException(String.join("; ", checks.errors));
        }
    }

    private void model(Recipe recipe) {
        try {
            Model.check(recipe);
        } catch (InvalidSettingException | BackendUnavailableException e) {
            errors.add(String.valueOf(e.getMessage()));
        }
    }

    private void registry(RegistrySettings settings) {
        try {
            SchemaRegistry registry = new SchemaRegistry(settings);
            registry.check();
            config.topics().frames().stream()
                    .filter(registry::withholds)
                    .forEach(topic -> warnings.add("the registry's login may not read the subject " + topic
                            + "-value, so the job may wait at a record in Confluent's framing; grant it"));
            // A mistyped topic must not leave a subject behind.
            if (errors.isEmpty()) {
                topics.askFramings(settings);
            }
        } catch (RegistryException e) {
            if (e.isOutage()) {
                warnings.add(e.getMessage() + "; the job will wait for it whenever it needs it");
            } else {
                errors.add(String.valueOf(e.getMessage()));
            }
        }
    }

    private void input(BrokerProbe probe, int parallelism) throws ConfigException, IOException {
        int partitions = 0;
        boolean allKnown = true;
        for (String topic : config.topics().frames()) {
            Optional<TopicDescription> description = describe(probe, topic, "topics.frames", AclOperation.READ);
            if (description.isPresent()) {
                inputSettings(topic, probe.topicSettings(topic));
            }
            allKnown &= description.isPresent();
            partitions += description.map(known -> known.partitions().size()).orElse(0);
        }
        if (allKnown && partitions < parallelism) {
            warnings.add("the parallelism is " + parallelism + ", but the frame topics have " + partitions
                    + " partition(s), so " + (parallelism - partitions)
                    + " slot(s) will hold a converter and get no frames; lower parallelism, or add partitions");
        }
    }

    private void inputSettings(String topic, Optional<Config> settings) {
        if (config.checks().maxAge() != null
                && config.checks().maxAgeClock() == AgeClock.BROKER
                && SizeLimit.value(settings, "message.timestamp.type")
                        .orElse("")
                        .equals("CreateTime")) {
            warnings.add("the topic " + topic + " keeps its producers' timestamps, so maxAge goes by their clocks; set"
                    + " its message.timestamp.type to LogAppendTime");
        }
        if (SizeLimit.value(settings, "cleanup.policy").orElse("").contains("compact")) {
            warnings.add("compaction keeps only the last frame, or segment, of each stream; set cleanup.policy of the"
                    + " topic " + topic + " to delete");
        }
    }

    private void broker(Optional<Config> settings, ProducerConfig producer) {
        if (settings.isEmpty()) {
            warnings.add("not authorised or not able to read the brokers' settings (DescribeConfigs on the cluster), so"
                    + " socket.request.max.bytes and transaction.max.timeout.ms are not checked");
        }
        requireWithin(settings, "socket.request.max.bytes", producer, "max.request.size");
        if (config.delivery() == Delivery.EXACTLY_ONCE) {
            requireWithin(settings, "transaction.max.timeout.ms", producer, "transaction.timeout.ms");
        }
    }

    private void requireWithin(Optional<Config> settings, String brokerKey, ProducerConfig producer, String key) {
        long most = SizeLimit.value(settings, brokerKey).map(Long::parseLong).orElse(Long.MAX_VALUE);
        if (producer.getInt(key) > most) {
            errors.add(key + " is " + producer.getInt(key) + ", but the brokers' " + brokerKey + " is " + most
                    + "; lower " + key + " under kafka.producer, or raise the brokers' setting");
        }
    }

    private void output(BrokerProbe probe, String topic, ProducerConfig producer) throws ConfigException, IOException {
        boolean events = topic.equals(config.topics().events());
        List<Recipe> recipes = config.recipes().stream()
                .filter(recipe -> config.topicOf(recipe.name()).equals(topic))
                .toList();
        String setting = events ? "topics.events" : settingOf(recipes.get(0));
        // To find the transactions that it must abort, the sink lists a topic's producers, which takes Read.
        AclOperation[] needs = config.delivery() == Delivery.EXACTLY_ONCE
                ? new AclOperation[] {AclOperation.WRITE, AclOperation.READ}
                : new AclOperation[] {AclOperation.WRITE};
        if (describe(probe, topic, setting, needs).isEmpty()) {
            return;
        }
        Optional<Config> settings = probe.topicSettings(topic);
        if (settings.isEmpty()) {
            warnings.add("not authorised or not able to read the settings of the topic " + topic
                    + " (DescribeConfigs), so its size"
                    + " limit and cleanup policy are not checked; "
                    + (topics.guess()
                            ? "its records are kept within " + SizeLimit.USUAL_BYTES + " bytes, unless"
                                    + " max.request.size under kafka.producer gives its max.message.bytes"
                            : "set max.request.size under kafka.producer to no more than its max.message.bytes, or a"
                                    + " record that it refuses will stop the job"));
        }
        SizeLimit limit = topics.limitOf(topic, settings);
        for (Recipe recipe : topics.split() ? List.<Recipe>of() : recipes) {
            if (Finishers.isNeededBy(recipe)) {
                continue;
            }
            recipe.largestTensorBytes()
                    .ifPresent(bytes -> requireRoom(
                            "a tensor of recipe " + Text.quote(recipe.name()), bytes + TENSOR_OVERHEAD, limit));
        }
        if (events) {
            requireRoom("an event", EventFitter.LEAST_EVENT_LIMIT, limit);
        }
        requireRoom("a full batch (batch.size under kafka.producer)", producer.getInt("batch.size"), limit);
        if (SizeLimit.value(settings, "cleanup.policy").orElse("").contains("compact")) {
            String advice = "; set cleanup.policy of the topic " + topic + " to delete";
            if (events) {
                errors.add("a compacted topic refuses the event of an unreadable record, which has no key" + advice);
            } else {
                warnings.add("compaction keeps only the last tensor, or segment, of each stream" + advice);
            }
        }
    }

    private String settingOf(Recipe recipe) {
        return config.recipeTopics().containsKey(recipe.name())
                ? "the topic of recipe " + Text.quote(recipe.name())
                : recipe.output().model() == null ? "topics.tensors" : "topics.predictions";
    }

    private void requireRoom(String what, long bytes, SizeLimit limit) {
        if (bytes > limit.bytes()) {
            errors.add(what + " needs " + bytes + " bytes, but at most " + limit.bytes() + " can be written; raise "
                    + limit.setting());
        }
    }

    private Optional<TopicDescription> describe(BrokerProbe probe, String topic, String setting, AclOperation... needs)
            throws ConfigException, IOException {
        Optional<TopicDescription> description;
        try {
            description = probe.topic(topic, setting);
        } catch (MissingTopicException e) {
            errors.add(String.valueOf(e.getMessage()));
            return Optional.empty();
        }
        if (description.isEmpty()) {
            warnings.add("not authorised to describe the topic " + topic + " (" + setting + "), so it is not checked");
        }
        // Only a warning: services with their own access control do not all fill this in truthfully.
        Optional<Set<AclOperation>> allowed = description.map(TopicDescription::authorizedOperations);
        for (AclOperation need : needs) {
            if (allowed.isPresent() && !allowed.get().contains(need)) {
                warnings.add("the job needs " + need + " on the topic " + topic + ", and the brokers say that its user"
                        + " lacks it; grant it, or change " + setting);
            }
        }
        return description;
    }
}
