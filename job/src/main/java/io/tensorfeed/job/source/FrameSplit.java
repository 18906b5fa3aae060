package io.tensorfeed.job.source;

import io.tensorfeed.schemas.client.segments.Progress;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.apache.flink.connector.kafka.source.split.KafkaPartitionSplit;
import org.apache.flink.connector.kafka.source.split.KafkaPartitionSplitSerializer;
import org.apache.flink.core.io.SimpleVersionedSerializer;
import org.apache.flink.core.memory.DataInputDeserializer;
import org.apache.flink.core.memory.DataOutputSerializer;
import org.apache.kafka.common.TopicPartition;

/**
 * A partition and its progress, which so follows the partition on a rescale. To the connector it is a split that starts
 * at the oldest unfinished frame, and that is also the offset that the group is given.
 */
final class FrameSplit extends KafkaPartitionSplit {
    private final Progress progress;

    FrameSplit(TopicPartition partition, Progress progress) {
        super(partition, progress.resumeAt());
        this.progress = progress;
    }

    /** The enumerator's splits are the connector's own, as are those of savepoints from before there were segments. */
    static Progress progressOf(KafkaPartitionSplit split) {
        return split instanceof FrameSplit own ? own.progress : Progress.at(split.getStartingOffset());
    }

    /** The bytes reach users' savepoints, so every version that was released must stay readable. */
    static final class Serializer implements SimpleVersionedSerializer<KafkaPartitionSplit> {
        private static final int CONNECTOR_VERSION = 0;

        /** Far from any that the connector will use. */
        private static final int VERSION = 1001;

        @Override
        public int getVersion() {
            return VERSION;
        }

        @Override
        public byte[] serialize(KafkaPartitionSplit split) throws IOException {
            Progress progress = progressOf(split);
            DataOutputSerializer out = new DataOutputSerializer(64);
            out.writeUTF(split.getTopic());
            out.writeInt(split.getPartition());
            out.writeLong(progress.next());
            out.writeInt(progress.open().size());
            for (Progress.Open open : progress.open()) {
                out.writeLong(open.id());
                out.writeLong(open.offset());
            }
            out.writeInt(progress.finished().size());
            for (long id : progress.finished()) {
                out.writeLong(id);
            }
            return out.getCopyOfBuffer();
        }

        @Override
        public KafkaPartitionSplit deserialize(int version, byte[] bytes) throws IOException {
            if (version == CONNECTOR_VERSION) {
                return new KafkaPartitionSplitSerializer().deserialize(version, bytes);
            }
            if (version != VERSION) {
                throw new IOException("the source's state has the version " + version + ", and this release reads "
                        + VERSION + "; restore with the Tensorfeed release that wrote it, or a later one");
            }
            DataInputDeserializer in = new DataInputDeserializer(bytes);
            TopicPartition partition = new TopicPartition(in.readUTF(), in.readInt());
            long next = in.readLong();
            List<Progress.Open> open = new ArrayList<>();
            for (int left = in.readInt(); left > 0; left--) {
                open.add(new Progress.Open(in.readLong(), in.readLong()));
            }
            List<Long> finished = new ArrayList<>();
            for (int left = in.readInt(); left > 0; left--) {
                finished.add(in.readLong());
            }
            return new FrameSplit(partition, new Progress(next, open, finished));
        }
    }
}
