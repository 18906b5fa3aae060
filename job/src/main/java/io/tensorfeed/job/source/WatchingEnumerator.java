package io.tensorfeed.job.source;

import io.tensorfeed.job.config.ConfigException;
import io.tensorfeed.job.kafka.BrokerProbe;
import io.tensorfeed.job.kafka.MissingTopicException;
import io.tensorfeed.job.sink.OutputTopics;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import org.apache.flink.api.connector.source.SplitEnumerator;
import org.apache.flink.api.connector.source.SplitEnumeratorContext;
import org.apache.flink.connector.kafka.source.enumerator.KafkaSourceEnumState;
import org.apache.flink.connector.kafka.source.split.KafkaPartitionSplit;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The connector's enumerator, which here also fails the job when an output topic is deleted. A transactional producer
 * waits for such a topic in silence and holds its task's thread, so only the JobManager can end the wait. Other
 * producers give up by themselves, so topics that the job may have left are not watched.
 */
final class WatchingEnumerator implements SplitEnumerator<KafkaPartitionSplit, KafkaSourceEnumState> {
    private static final Logger LOG = LoggerFactory.getLogger(WatchingEnumerator.class);

    private final SplitEnumerator<KafkaPartitionSplit, KafkaSourceEnumState> kafka;
    private final SplitEnumeratorContext<KafkaPartitionSplit> context;
    private final OutputTopics outputs;
    private final long periodMillis;
    private final BrokerProbe probe;

    WatchingEnumerator(
            SplitEnumerator<KafkaPartitionSplit, KafkaSourceEnumState> kafka,
            SplitEnumeratorContext<KafkaPartitionSplit> context,
            OutputTopics outputs,
            long periodMillis)
            throws ConfigException {
        this.kafka = kafka;
        this.context = context;
        this.outputs = outputs;
        this.periodMillis = periodMillis;
        probe = BrokerProbe.open(outputs.producer());
    }

    @Override
    public void start() {
        kafka.start();
        context.callAsync(
                this::missingTopic,
                (missing, failure) -> {
                    if (failure != null) {
                        LOG.debug("The brokers did not say whether the output topics exist.", failure);
                    } else if (missing.isPresent()) {
                        throw new IllegalStateException("the job cannot write its output: " + missing.get());
                    }
                },
                periodMillis,
                periodMillis);
    }

    private Optional<String> missingTopic() throws ConfigException, IOException {
        try {
            for (String topic : outputs.required()) {
                probe.topic(topic, "its name in the configuration");
            }
            return Optional.empty();
        } catch (MissingTopicException e) {
            return Optional.ofNullable(e.getMessage());
        }
    }

    @Override
    public void handleSplitRequest(int subtask, @Nullable String host) {
        kafka.handleSplitRequest(subtask, host);
    }

    @Override
    public void addSplitsBack(List<KafkaPartitionSplit> splits, int subtask) {
        kafka.addSplitsBack(splits, subtask);
    }

    @Override
    public void addReader(int subtask) {
        kafka.addReader(subtask);
    }

    @Override
    public KafkaSourceEnumState snapshotState(long checkpoint) throws Exception {
        return kafka.snapshotState(checkpoint);
    }

    @Override
    public void close() throws IOException {
        try (probe) {
            kafka.close();
        }
    }
}
