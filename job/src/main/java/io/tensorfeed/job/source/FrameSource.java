package io.tensorfeed.job.source;

import io.tensorfeed.convert.FrameInput;
import io.tensorfeed.convert.RecordArchive;
import io.tensorfeed.flink.TensorfeedTypes;
import io.tensorfeed.job.config.ConfigException;
import io.tensorfeed.job.config.JobConfig;
import io.tensorfeed.job.config.Start;
import io.tensorfeed.job.sink.OutputTopics;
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
import org.apache.flink.connector.kafka.source.KafkaSourceOptions;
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

    private final OutputTopics outputs;

    public FrameSource(JobConfig config, Properties consumer, OutputTopics outputs) {
        this.outputs = outputs;
        settings = ReaderSettings.of(config, consumer);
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
        return new KafkaArchive(ReaderSettings.of(config, consumer));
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
            SplitEnumeratorContext<KafkaPartitionSplit> context) throws ConfigException {
        return watching(kafka.createEnumerator(context), context);
    }

    @Override
    public SplitEnumerator<KafkaPartitionSplit, KafkaSourceEnumState> restoreEnumerator(
            SplitEnumeratorContext<KafkaPartitionSplit> context, KafkaSourceEnumState state)
            throws ConfigException, IOException {
        return watching(kafka.restoreEnumerator(context, state), context);
    }

    /** It looks for the output topics as often as for new partitions. */
    private SplitEnumerator<KafkaPartitionSplit, KafkaSourceEnumState> watching(
            SplitEnumerator<KafkaPartitionSplit, KafkaSourceEnumState> enumerator,
            SplitEnumeratorContext<KafkaPartitionSplit> context)
            throws ConfigException {
        long millis = KafkaSourceOptions.getOption(
                settings.consumer(), KafkaSourceOptions.PARTITION_DISCOVERY_INTERVAL_MS, Long::parseLong);
        return millis > 0 ? new WatchingEnumerator(enumerator, context, outputs, millis) : enumerator;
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
