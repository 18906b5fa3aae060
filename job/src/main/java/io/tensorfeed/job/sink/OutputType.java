package io.tensorfeed.job.sink;

import io.tensorfeed.flink.ImmutableSerializer;
import org.apache.flink.api.common.serialization.SerializerConfig;
import org.apache.flink.api.common.typeutils.SimpleTypeSerializerSnapshot;
import org.apache.flink.api.common.typeutils.TypeSerializer;
import org.apache.flink.api.common.typeutils.TypeSerializerSnapshot;
import org.apache.flink.api.java.typeutils.GenericTypeInfo;
import org.apache.flink.core.memory.DataInputView;
import org.apache.flink.core.memory.DataOutputView;
import org.apache.kafka.clients.producer.ProducerRecord;

/** The type of the one edge into the sink. That edge is always chained, so a record is neither copied nor written. */
public final class OutputType extends GenericTypeInfo<OutputType.Output> {
    private static final long serialVersionUID = 1L;

    /** Its value may be the converter's array, which is valid only until {@code collect} returns. */
    public record Output(ProducerRecord<byte[], byte[]> record) {}

    public OutputType() {
        super(Output.class);
    }

    /** In place of Kryo. */
    @Override
    public TypeSerializer<Output> createSerializer(SerializerConfig config) {
        return new Serializer();
    }

    private static final class Serializer extends ImmutableSerializer<Output> {
        private static final long serialVersionUID = 1L;

        @Override
        public Output createInstance() {
            return new Output(new ProducerRecord<>("", new byte[0]));
        }

        @Override
        public void serialize(Output output, DataOutputView target) {
            throw unchained();
        }

        @Override
        public Output deserialize(DataInputView source) {
            throw unchained();
        }

        @Override
        public TypeSerializerSnapshot<Output> snapshotConfiguration() {
            return new SimpleTypeSerializerSnapshot<>(Serializer::new) {};
        }

        private static IllegalStateException unchained() {
            return new IllegalStateException("the sink must be chained to the operator before it");
        }
    }
}
