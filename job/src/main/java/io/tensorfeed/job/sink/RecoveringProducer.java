package io.tensorfeed.job.sink;

import io.tensorfeed.schemas.client.segments.SizeLimit;
import java.util.Objects;
import java.util.Properties;
import org.apache.flink.connector.kafka.sink.internal.FlinkKafkaInternalProducer;
import org.apache.flink.connector.kafka.sink.internal.KafkaCommitter;
import org.apache.kafka.common.errors.InvalidPidMappingException;
import org.apache.kafka.common.errors.InvalidTxnStateException;
import org.apache.kafka.common.errors.ProducerFencedException;

/**
 * Commits the transactions that a checkpoint holds, after a restore. It mends two faults of the connector's version
 * 5.0.0, both of which show when the brokers no longer know a saved transaction.
 *
 * <ul>
 *   <li>FLINK-39072: the brokers forget an id after 7 idle days, and the connector then fails at every restart.
 *   <li>FLINK-40626: the id was used again after the checkpoint, and the connector leaves that later transaction open.
 *       At a lower parallelism nothing ends it, and it holds up every consumer until it times out.
 * </ul>
 */
public final class RecoveringProducer extends FlinkKafkaInternalProducer<byte[], byte[]> {
    private final Properties properties;

    private RecoveringProducer(Properties properties, String transactionalId) {
        super(properties, transactionalId);
        this.properties = properties;
    }

    /** The connector's committer for pooled ids, with this producer for what it has restored. */
    public static KafkaCommitter committer(Properties producer, String idPrefix, int subtask, int attempt) {
        return new KafkaCommitter(
                SizeLimit.withSerializers(producer), idPrefix, subtask, attempt, true, RecoveringProducer::new);
    }

    @Override
    public void commitTransaction() {
        try {
            super.commitTransaction();
        } catch (ProducerFencedException e) {
            abortSuccessor();
            throw e;
        } catch (InvalidPidMappingException e) {
            abortSuccessor();
            // The committer logs this kind, and goes on.
            throw new InvalidTxnStateException("the brokers have forgotten the transaction: " + e.getMessage());
        }
    }

    /** The writer keeps off a restored id until it hears of this commit, so what is open under it has no owner. */
    private void abortSuccessor() {
        try (FlinkKafkaInternalProducer<?, ?> fence =
                new FlinkKafkaInternalProducer<>(properties, Objects.requireNonNull(getTransactionalId()))) {
            fence.initTransactions();
        }
    }
}
