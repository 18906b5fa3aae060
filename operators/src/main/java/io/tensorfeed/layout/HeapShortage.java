package io.tensorfeed.layout;

import io.tensorfeed.schemas.FindingCode;
import java.util.concurrent.CancellationException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Tells a heap that is full for the moment, as when other slots hold large frames, from one that is too small. */
public final class HeapShortage {
    /** Work that may be done again after it has run out of memory. */
    @FunctionalInterface
    public interface Attempt<T> {
        T run() throws RejectedFrameException;
    }

    private static final Logger LOG = LoggerFactory.getLogger(HeapShortage.class);

    /** Each pause is twice the last, so that they come to about six seconds. */
    private static final long FIRST_PAUSE_MILLIS = 100;

    private static final int PAUSES = 6;

    /** Work that needs less than this part of the heap is not what filled it. */
    private static final int BLAMELESS_PART = 8;

    private HeapShortage() {}

    /**
     * Runs work that needs about this many bytes, and tries again for a while if the heap is full. After that, large work
     * is rejected, since failing the task would only bring it back. For other work the error is thrown on, so that the
     * frame is replayed.
     */
    public static <T> T outlast(long bytes, String purpose, Attempt<T> attempt) throws RejectedFrameException {
        return outlast(bytes, purpose, FIRST_PAUSE_MILLIS, attempt);
    }

    static <T> T outlast(long bytes, String purpose, long firstPauseMillis, Attempt<T> attempt)
            throws RejectedFrameException {
        for (int pauses = 0; ; pauses++) {
            try {
                return attempt.run();
            } catch (OutOfMemoryError e) {
                long heap = Runtime.getRuntime().maxMemory();
                if (bytes < heap / 2 && pauses < PAUSES) {
                    pause(firstPauseMillis << pauses);
                    LOG.warn("The heap had no room for {} bytes {}; trying again", bytes, purpose);
                } else if (bytes < heap / BLAMELESS_PART) {
                    throw e;
                } else {
                    throw new RejectedFrameException(
                            FindingCode.TOO_LARGE,
                            "the heap has no room for " + bytes + " bytes " + purpose
                                    + "; give the process more heap, or use smaller frames and tensors");
                }
            }
        }
    }

    private static void pause(long millis) {
        try {
            Thread.sleep(millis);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new CancellationException("interrupted while waiting for room in the heap");
        }
    }
}
