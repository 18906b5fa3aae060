package io.tensorfeed.engine;

import io.tensorfeed.layout.ImageFrame;
import io.tensorfeed.layout.RejectedFrameException;
import io.tensorfeed.schemas.Finding;
import io.tensorfeed.schemas.Internal;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** Turns JPEG and PNG files into surfaces. For its engine's thread. */
@Internal
public interface ImageDecoder {
    /** An image on its way to a surface. {@code done} never completes with an exception. */
    record Decoding(CompletableFuture<?> done, Finisher finisher) implements Step {
        @Override
        public boolean isDone() {
            return done.isDone();
        }

        @Override
        public void await() {
            done.join();
        }

        @Override
        @SuppressWarnings("FutureReturnValueIgnored") // It cannot fail.
        public void whenDone(Runnable wake) {
            done.thenRun(wake);
        }
    }

    /** Is called once a decoding is done. The surface must then be converted, which releases it. */
    interface Finisher {
        Decoded finish() throws RejectedFrameException;
    }

    /** A surface, with what made it, how long that took, and any warning about its file. */
    record Decoded(
            Surface surface,
            DecoderKind decoder,
            long micros,
            @Nullable Finding warning) {}

    /**
     * Starts to decode, and reserves what the work will need. Returns null if an earlier frame must be finished first.
     */
    @Nullable
    Decoding start(ImageFrame image, Work work) throws RejectedFrameException;
}
