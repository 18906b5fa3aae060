package io.tensorfeed.job.sink;

import io.tensorfeed.job.config.ConfigException;
import io.tensorfeed.job.config.Delivery;
import io.tensorfeed.job.config.JobConfig;
import io.tensorfeed.job.kafka.ClientProperties;
import io.tensorfeed.job.sink.OutputType.Output;
import java.io.IOException;
import java.lang.reflect.Field;
import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import org.apache.flink.api.common.TaskInfo;
import org.apache.flink.api.connector.sink2.Committer;
import org.apache.flink.api.connector.sink2.CommitterInitContext;
import org.apache.flink.api.connector.sink2.WriterInitContext;
import org.apache.flink.connector.base.DeliveryGuarantee;
import org.apache.flink.connector.kafka.lineage.DefaultKafkaDatasetFacet;
import org.apache.flink.connector.kafka.lineage.DefaultKafkaDatasetIdentifier;
import org.apache.flink.connector.kafka.lineage.KafkaDatasetFacet;
import org.apache.flink.connector.kafka.lineage.KafkaDatasetFacetProvider;
import org.apache.flink.connector.kafka.sink.KafkaCommittable;
import org.apache.flink.connector.kafka.sink.KafkaRecordSerializationSchema;
import org.apache.flink.connector.kafka.sink.KafkaSink;
import org.apache.flink.connector.kafka.sink.KafkaWriterState;
import org.apache.flink.connector.kafka.sink.TransactionNamingStrategy;
import org.apache.flink.connector.kafka.sink.TwoPhaseCommittingStatefulSink;
import org.apache.flink.connector.kafka.sink.TwoPhaseCommittingStatefulSink.PrecommittingStatefulSinkWriter;
import org.apache.flink.core.io.SimpleVersionedSerializer;
import org.apache.flink.streaming.api.connector.sink2.CommittableMessage;
import org.apache.flink.streaming.api.connector.sink2.SupportsPostCommitTopology;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.producer.ProducerRecord;

/**
 * One sink for every topic, since two would commit apart. It is the connector's, with {@link RecoveringProducer},
 * {@link QuietlyClosingWriter} and
 * one more repair: the exactly-once
 * writer of version 5.0.0 makes an admin client as it starts, and never closes it. Each restart would leave a thread, a
 * socket and the job's classes behind in the TaskManager.
 */
public final class OutputSink
        implements TwoPhaseCommittingStatefulSink<Output, KafkaWriterState, KafkaCommittable>,
                SupportsPostCommitTopology<KafkaCommittable> {
    private static final long serialVersionUID = 1L;

    private final OutputTopics topics;
    private final boolean exactlyOnce;
    private final String idPrefix;
    private final KafkaSink<Output> kafka;

    public OutputSink(JobConfig config) throws ConfigException {
        topics = OutputTopics.of(config);
        exactlyOnce = config.delivery() == Delivery.EXACTLY_ONCE;
        idPrefix = ClientProperties.transactionalIdPrefix(config.name());
        kafka = KafkaSink.<Output>builder()
                .setKafkaProducerConfig(topics.producer())
                .setRecordSerializer(new AsTheyAre(topics.all()))
                .setDeliveryGuarantee(exactlyOnce ? DeliveryGuarantee.EXACTLY_ONCE : DeliveryGuarantee.AT_LEAST_ONCE)
                .setTransactionalIdPrefix(idPrefix)
                .setTransactionNamingStrategy(TransactionNamingStrategy.POOLING)
                .build();
    }

    @Override
    public PrecommittingStatefulSinkWriter<Output, KafkaWriterState, KafkaCommittable> createWriter(
            WriterInitContext context) throws IOException {
        return restoreWriter(context, List.of());
    }

    @Override
    public PrecommittingStatefulSinkWriter<Output, KafkaWriterState, KafkaCommittable> restoreWriter(
            WriterInitContext context, Collection<KafkaWriterState> state) throws IOException {
        if (!exactlyOnce) {
            return new QuietlyClosingWriter(kafka.restoreWriter(context, state));
        }
        try {
            // A writer that fails as it starts is out of reach, so brokers that are down must fail this first.
            topics.askLimits();
            PrecommittingStatefulSinkWriter<Output, KafkaWriterState, KafkaCommittable> writer =
                    kafka.restoreWriter(context, state);
            Field field = writer.getClass().getDeclaredField("adminClient");
            field.setAccessible(true);
            if (field.get(writer) instanceof Admin admin) {
                admin.close(Duration.ZERO);
                field.set(writer, null);
            }
            return new QuietlyClosingWriter(writer);
        } catch (ConfigException | ReflectiveOperationException e) {
            throw new IOException("cannot start the sink", e);
        }
    }

    @Override
    public Committer<KafkaCommittable> createCommitter(CommitterInitContext context) throws IOException {
        TaskInfo task = context.getTaskInfo();
        return exactlyOnce
                ? RecoveringProducer.committer(
                        topics.producer(), idPrefix, task.getIndexOfThisSubtask(), task.getAttemptNumber())
                : kafka.createCommitter(context);
    }

    @Override
    public SimpleVersionedSerializer<KafkaCommittable> getCommittableSerializer() {
        return kafka.getCommittableSerializer();
    }

    @Override
    public SimpleVersionedSerializer<KafkaWriterState> getWriterStateSerializer() {
        return kafka.getWriterStateSerializer();
    }

    @Override
    public void addPostCommitTopology(DataStream<CommittableMessage<KafkaCommittable>> committed) {
        kafka.addPostCommitTopology(committed);
    }

    /** Hands finished records to the sink. After a failure, it looks in these topics for the transactions to abort. */
    private record AsTheyAre(List<String> topics)
            implements KafkaRecordSerializationSchema<Output>, KafkaDatasetFacetProvider {
        @Override
        public ProducerRecord<byte[], byte[]> serialize(Output output, KafkaSinkContext context, Long timestamp) {
            return output.record();
        }

        @Override
        public Optional<KafkaDatasetFacet> getKafkaDatasetFacet() {
            return Optional.of(new DefaultKafkaDatasetFacet(DefaultKafkaDatasetIdentifier.ofTopics(topics)));
        }
    }
}
