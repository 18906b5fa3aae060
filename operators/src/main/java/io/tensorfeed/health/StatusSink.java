package io.tensorfeed.health;

import io.tensorfeed.schemas.status.Preview;
import io.tensorfeed.schemas.status.SlotStatus;
import io.tensorfeed.schemas.status.StreamStatus;
import java.io.Serializable;
import java.util.List;
import java.util.function.Supplier;

/** Takes what a slot says of itself and its streams. No method waits or throws. */
public interface StatusSink extends AutoCloseable {
    /** Travels with the job, and opens the sink in each task. */
    interface Opener extends Serializable {
        StatusSink open();
    }

    /** Has a preview made, on another thread, for the stream's next status. */
    void show(String streamId, Supplier<Preview> preview);

    /** The streams come without their previews. */
    void report(SlotStatus slot, List<StreamStatus> streams);

    @Override
    void close();
}
