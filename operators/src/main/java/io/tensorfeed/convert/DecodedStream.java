package io.tensorfeed.convert;

import io.tensorfeed.stream.Partition;
import io.tensorfeed.video.threads.StreamWorker;

/** A video stream that this converter decodes. */
final class DecodedStream {
    final Partition partition;
    final String id;
    final StreamWorker<Passage> worker;
    /** Whether it has given up its decoder, or never had one here, and has had no record since. */
    boolean suspended;
    /** How often the converter has looked at the clock since the stream's last record. */
    int quietTicks;

    DecodedStream(Partition partition, String id, StreamWorker<Passage> worker) {
        this.partition = partition;
        this.id = id;
        this.worker = worker;
    }
}
