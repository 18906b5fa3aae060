package io.tensorfeed.cli.ingest;

import io.tensorfeed.schemas.client.FrameDroppedException;
import java.util.concurrent.atomic.LongAdder;
import org.jspecify.annotations.Nullable;

/** How one camera is doing. Its own thread and Kafka's write it, and any may read it. */
final class CameraStatus {
    enum State {
        CONNECTING,
        UP,
        DOWN
    }

    /** @param reason why it is down; otherwise empty */
    record Condition(State state, String reason) {}

    final LongAdder sentFrames = new LongAdder();
    final LongAdder sentBytes = new LongAdder();
    final LongAdder droppedFrames = new LongAdder();
    final LongAdder failedFrames = new LongAdder();
    final LongAdder gaps = new LongAdder();
    final LongAdder outages = new LongAdder();
    volatile Condition condition = new Condition(State.CONNECTING, "");

    /** When it last went down. */
    volatile long downSinceMillis;

    /** How long after its capture time the last frame was read. */
    volatile double delaySeconds;

    void settle(int bytes, @Nullable Throwable failure) {
        if (failure == null) {
            sentFrames.increment();
            sentBytes.add(bytes);
        } else {
            (failure instanceof FrameDroppedException ? droppedFrames : failedFrames).increment();
        }
    }
}
