package io.tensorfeed.settings;

import io.tensorfeed.schemas.Finding;
import io.tensorfeed.schemas.FindingCode;
import io.tensorfeed.schemas.Internal;
import io.tensorfeed.schemas.Source;
import java.io.Serializable;

/** The records of one partition from {@code first} to {@code last}, both included. */
public record OffsetRange(String topic, int partition, long first, long last) implements Serializable {
    public OffsetRange {
        if (partition < 0 || first < 0) {
            throw new InvalidSettingException("quarantine", "partitions and offsets count from 0");
        }
        if (last < first) {
            throw new InvalidSettingException(
                    "quarantine", "the range " + first + "-" + last + " ends before it begins");
        }
    }

    public boolean contains(Source source) {
        return source.offset() >= first
                && source.offset() <= last
                && source.partition() == partition
                && source.topic().equals(topic);
    }

    /** The error that the record at this offset is rejected with. */
    @Internal
    public Finding errorAt(long offset) {
        return Finding.of(
                FindingCode.QUARANTINED,
                "offset " + offset + " is skipped by the quarantine entry " + this
                        + "; to have the frame converted, send it again");
    }

    /** As the configuration spells it. */
    @Override
    public String toString() {
        return topic + ":" + partition + ":" + first + (last == first ? "" : "-" + last);
    }
}
