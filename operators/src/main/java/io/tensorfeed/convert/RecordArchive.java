package io.tensorfeed.convert;

import io.tensorfeed.schemas.Frame;
import io.tensorfeed.schemas.Internal;
import java.io.Serializable;
import java.util.NavigableSet;
import java.util.function.BiConsumer;

/**
 * Reads frames a second time, so that a video stream can resume between two entry points. With one, a stream's state
 * holds offsets in place of packets.
 */
@Internal
public interface RecordArchive extends Serializable {
    /** Hands on, in the order in which they were first read, those of the frames that the partition still has. */
    void reread(String topic, int partition, NavigableSet<Long> offsets, BiConsumer<Long, Frame> out);
}
