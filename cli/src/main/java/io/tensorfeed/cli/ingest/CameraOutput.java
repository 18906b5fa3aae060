package io.tensorfeed.cli.ingest;

import io.tensorfeed.schemas.Frame;
import io.tensorfeed.schemas.FrameEvent;
import java.util.concurrent.CompletableFuture;

/** Where the cameras' frames and events go. Thread-safe, and no call waits. */
interface CameraOutput {
    /** The future fails with a {@code FrameDroppedException} if the frame was dropped. */
    CompletableFuture<?> send(Frame frame);

    void publish(FrameEvent event);
}
