package io.tensorfeed.job;

import io.tensorfeed.convert.FrameResult;
import java.util.Optional;
import org.apache.flink.connector.kafka.lineage.DefaultKafkaDatasetFacet;
import org.apache.flink.connector.kafka.lineage.DefaultKafkaDatasetIdentifier;
import org.apache.flink.connector.kafka.lineage.KafkaDatasetFacet;
import org.apache.flink.connector.kafka.lineage.KafkaDatasetFacetProvider;
import org.apache.flink.connector.kafka.sink.KafkaRecordSerializationSchema;
import org.apache.kafka.clients.producer.ProducerRecord;

/** Encodes one of {@link RecordSplitter}'s pieces. */
final class RecordWriter implements KafkaRecordSerializationSchema<FrameResult>, KafkaDatasetFacetProvider {
    private static final long serialVersionUID = 1L;

    private final Routes routes;

    RecordWriter(Routes routes) {
        this.routes = routes;
    }

    @Override
    public ProducerRecord<byte[], byte[]> serialize(FrameResult piece, KafkaSinkContext context, Long timestamp) {
        return piece.tensors().isEmpty()
                ? routes.eventRecord(piece)
                : routes.tensorRecord(piece, piece.tensors().get(0));
    }

    /** After a failure, the sink looks in these topics for the transactions to abort. */
    @Override
    public Optional<KafkaDatasetFacet> getKafkaDatasetFacet() {
        return Optional.of(new DefaultKafkaDatasetFacet(DefaultKafkaDatasetIdentifier.ofTopics(routes.topics())));
    }
}
