package io.tensorfeed.job.source;

import io.tensorfeed.schemas.Finding;
import io.tensorfeed.schemas.Source;
import io.tensorfeed.settings.OffsetRange;
import java.io.Serializable;
import java.util.List;
import java.util.Optional;
import org.apache.kafka.common.TopicPartition;

/** The records that the job rejects without looking into them. */
record Quarantine(List<OffsetRange> ranges) implements Serializable {

    /** The record's error, if it is one of them. */
    Optional<Finding> errorOf(TopicPartition partition, long offset) {
        Source source = new Source(partition.topic(), partition.partition(), offset);
        return ranges.stream()
                .filter(range -> range.contains(source))
                .findFirst()
                .map(range -> range.errorAt(offset));
    }

    boolean holds(TopicPartition partition, long offset) {
        return errorOf(partition, offset).isPresent();
    }

    /** The line of the configuration that skips these records. */
    static String lineFor(TopicPartition partition, long first, long last) {
        return "quarantine: [\"" + new OffsetRange(partition.topic(), partition.partition(), first, last) + "\"]";
    }
}
