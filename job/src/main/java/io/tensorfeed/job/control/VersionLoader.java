package io.tensorfeed.job.control;

import io.tensorfeed.convert.Publisher;
import io.tensorfeed.engine.FatalDeviceException;
import io.tensorfeed.finish.Finishers;
import io.tensorfeed.flink.ControlledTask;
import io.tensorfeed.job.config.ConfigException;
import io.tensorfeed.job.config.ConfigLoader;
import io.tensorfeed.job.config.Delivery;
import io.tensorfeed.job.config.JobConfig;
import io.tensorfeed.job.config.RecipeYaml;
import io.tensorfeed.job.kafka.BrokerProbe;
import io.tensorfeed.job.sink.KafkaPublisher;
import io.tensorfeed.job.sink.OutputTopics;
import io.tensorfeed.recipe.ModelSettings;
import io.tensorfeed.recipe.Recipe;
import io.tensorfeed.schemas.Text;
import io.tensorfeed.schemas.registry.RegistryException;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;
import org.apache.kafka.clients.admin.TopicDescription;
import org.apache.kafka.common.acl.AclOperation;
import org.apache.kafka.common.errors.InterruptException;

/** Does all that can fail, or take long, before a slot changes to a version. */
final class VersionLoader {
    /** Its models are open, and must be closed or given to the task. */
    record Ready(RecipeVersion version, Finishers finishers, UnaryOperator<Publisher> publisher) {}

    private final JobConfig config;
    private final ControlledTask task;
    private final OutputCheck outputs;
    private final String ourStart;

    VersionLoader(JobConfig config, ControlledTask task, OutputCheck outputs) {
        this.config = config;
        this.task = task;
        this.outputs = outputs;
        ourStart = RecipeYaml.of(config);
    }

    /** The starting recipes, for a task that has run no others. It fails as a job without a control topic does. */
    Ready starting() {
        Finishers finishers = task.load(config.recipes());
        return new Ready(RecipeVersion.starting(config, finishers.hashes()), finishers, UnaryOperator.identity());
    }

    /** The version, bound to these starting recipes. One that was applied before any job ran is meant for every job. */
    RecipeVersion asOurs(RecipeVersion version) {
        return version.withStart(ourStart);
    }

    /** Whether a version was made for a job with these starting recipes, whichever release wrote them down. */
    boolean isMeantForUs(RecipeVersion version) {
        String start = version.start();
        try {
            return start == null
                    || RecipeYaml.of(ConfigLoader.withRecipes(config, start)).equals(ourStart);
        } catch (ConfigException e) {
            return false;
        }
    }

    /**
     * Loads a version.
     *
     * @throws ConfigException if this slot cannot run it
     * @throws IOException if the brokers or the registry do not answer, so that a later try may succeed
     */
    Ready load(RecipeVersion version) throws ConfigException, IOException {
        try {
            JobConfig changed = version.number() == 0 ? config : ConfigLoader.withRecipes(config, version.recipes());
            OutputTopics topics = OutputTopics.of(changed);
            outputs.require(changed);
            requireWritable(topics);
            UnaryOperator<Publisher> publisher = KafkaPublisher.redirection(topics, config.registry());
            Finishers finishers = loadModels(changed.recipes(), version);
            return new Ready(
                    version.number() == 0 ? RecipeVersion.starting(config, finishers.hashes()) : version,
                    finishers,
                    publisher);
        } catch (FatalDeviceException | InterruptException e) {
            throw e;
        } catch (RuntimeException | OutOfMemoryError | LinkageError e) {
            if (e instanceof RegistryException registry && registry.isOutage()) {
                throw new IOException(e.getMessage(), e);
            }
            throw new ConfigException(e instanceof Error || e.getMessage() == null ? e.toString() : e.getMessage());
        }
    }

    /** A write that the brokers refuse would fail the job at every restart. */
    private void requireWritable(OutputTopics topics) throws ConfigException, IOException {
        List<String> added = new ArrayList<>(topics.all());
        added.removeAll(OutputTopics.of(config).all());
        for (String topic : added) {
            if (config.delivery() == Delivery.EXACTLY_ONCE) {
                throw new ConfigException("after a failure, the job would not find its open transactions in the topic "
                        + topic + "; with exactly-once delivery, a new topic needs a restart");
            }
            try (BrokerProbe probe = BrokerProbe.open(topics.producer())) {
                Optional<TopicDescription> description = probe.topic(topic, "the recipe's topic");
                if (description.isEmpty()
                        || !description
                                .map(TopicDescription::authorizedOperations)
                                .map(allowed -> allowed.contains(AclOperation.WRITE))
                                .orElse(true)) {
                    throw new ConfigException(
                            "the job's user may not write to the topic " + topic + "; grant it Write");
                }
            }
        }
    }

    private Finishers loadModels(List<Recipe> recipes, RecipeVersion version) throws ConfigException {
        Finishers finishers = task.load(recipes);
        for (Recipe recipe : recipes) {
            ModelSettings model = recipe.output().model();
            String applied = version.hashes().get(recipe.name());
            if (model != null && applied != null && !applied.equals(finishers.hashOf(recipe))) {
                finishers.close();
                throw new ConfigException("the model " + model.file() + " of the recipe " + Text.quote(recipe.name())
                        + " has other bytes here than when it was applied; copy that file to every TaskManager");
            }
        }
        return finishers;
    }
}
