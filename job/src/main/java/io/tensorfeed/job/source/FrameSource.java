package io.tensorfeed.job.source;

import io.tensorfeed.convert.FrameInput;
import io.tensorfeed.convert.RecordArchive;
import io.tensorfeed.flink.TensorfeedTypes;
import io.tensorfeed.job.config.JobConfig;
import io.tensorfeed.job.config.Start;
import java.io.IOException;
import java.util.Properties;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.api.connector.source.Boundedness;
import org.apache.flink.api.connector.source.Source;
import org.apache.flink.api.connector.source.SourceReader;
import org.apache.flink.api.connector.source.SourceReaderContext;
import org.apache.flink.api.connector.source.SplitEnumerator;
import org.apache.flink.api.connector.source.SplitEnumeratorContext;
import org.apache.flink.api.java.typeutils.ResultTypeQueryable;
import org.apache.flink.connector.kafka.source.KafkaSource;
import org.apache.flink.connector.kafka.source.enumerator.KafkaSourceEnumState;
import org.apache.flink.connector.kafka.source.enumerator.initializer.OffsetsInitializer;
import org.apache.flink.connector.kafka.source.reader.deserializer.KafkaRecordDeserializationSchema;
import org.apache.flink.connector.kafka.source.split.KafkaPartitionSplit;
import org.apache.flink.core.io.SimpleVersionedSerializer;
import org.apache.kafka.clients.consumer.OffsetResetStrategy;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;

/**
 * The connector's source with a reader and splits of its own. The connector's reader saves the offset after each
 * record, and would lose the earlier segments of a frame on a restore.
 */
public final class FrameSource
        implements Source<FrameInput, KafkaPartitionSplit, KafkaSourceEnumState>, ResultTypeQueryable<FrameInput> {
    private static final long serialVersionUID = 1L;

    /** Only finds and assigns the partitions. */
    private final KafkaSource<byte[]> kafka;

    private final ReaderSettings settings;

    public FrameSource(JobConfig config, Properties consumer) {
        Properties properties = new Properties();
        properties.putAll(consumer);
        // The connector's builder adds these to a copy that only its own reader sees. Wherever the job started, it goes
        // on with the oldest frame that is left when retention has deleted a saved offset.
        properties.setProperty("auto.offset.reset", "earliest");
        properties.putIfAbsent("client.id.prefix", consumer.getProperty("group.id"));
        settings = ReaderSettings.of(config, properties);
        kafka = KafkaSource.<byte[]>builder()
                .setProperties(consumer)
                .setTopics(config.topics().frames())
                .setStartingOffsets(offsets(config.start()))
                .setDeserializer(KafkaRecordDeserializationSchema.valueOnly(ByteArrayDeserializer.class))
                .build();
    }

    @SuppressWarnings("deprecation") // The connector takes only the enum that Kafka has deprecated.
    private static OffsetsInitializer offsets(Start start) {
        return switch (start) {
            case COMMITTED -> OffsetsInitializer.committedOffsets(OffsetResetStrategy.EARLIEST);
            case EARLIEST -> OffsetsInitializer.earliest();
            case LATEST -> OffsetsInitializer.latest();
        };
    }

    /** Reads the frames that this source has read, a second time. */
    public static RecordArchive archive(JobConfig config, Properties consumer) {
        return new KafkaArchive(new FrameSource(config, consumer).settings);
    }

    ReaderSettings settings() {
        return settings;
    }

    @Override
    public SourceReader<FrameInput, KafkaPartitionSplit> createReader(SourceReaderContext context) {
        return FrameReader.create(settings, context);
    }

    @Override
    public SimpleVersionedSerializer<KafkaPartitionSplit> getSplitSerializer() {
        return new FrameSplit.Serializer();
    }

    @Override
    public Boundedness getBoundedness() {
        return kafka.getBoundedness();
    }

    @Override
    public SplitEnumerator<KafkaPartitionSplit, KafkaSourceEnumState> createEnumerator(
            SplitEnumeratorContext<KafkaPartitionSplit> context) {
        return kafka.createEnumerator(context);
    }

    @Override
    public SplitEnumerator<KafkaPartitionSplit, KafkaSourceEnumState> restoreEnumerator(
            SplitEnumeratorContext<KafkaPartitionSplit> context, KafkaSourceEnumState state) throws IOException {
        return kafka.restoreEnumerator(context, state);
    }

    @Override
    public SimpleVersionedSerializer<KafkaSourceEnumState> getEnumeratorCheckpointSerializer() {
        return kafka.getEnumeratorCheckpointSerializer();
    }

    @Override
    public TypeInformation<FrameInput> getProducedType() {
        return TensorfeedTypes.FRAME_INPUT;
    }
}
