package io.tensorfeed.cuda.schedule;

import io.tensorfeed.layout.RawFrame;
import java.nio.ByteBuffer;
import java.util.concurrent.Executor;

/**
 * Copies one raw frame's chunks to pinned memory with a helper, since one core cannot read memory as fast as the bus
 * takes it. Each chunk is copied in pieces, and the helper works from the last piece back. A piece goes to whoever comes
 * first, so a late helper delays nothing.
 */
public final class SharedStaging implements ScheduleRunner.Stager {
    private static final int PIECES_OF_A_CHUNK = 4;

    /** A smaller copy is over before the helper has woken. */
    private static final int LEAST_SHARED_BYTES = 1 << 20;

    private final Piece[] pieces;

    /** The helper must have stopped before {@code host} is freed. */
    public SharedStaging(Schedule schedule, RawFrame frame, ByteBuffer host, Executor helper) {
        pieces = new Piece[schedule.steps().size() * PIECES_OF_A_CHUNK];
        for (int index = 0; index < pieces.length; index++) {
            int step = index / PIECES_OF_A_CHUNK;
            int piece = index % PIECES_OF_A_CHUNK;
            pieces[index] = new Piece(() -> schedule.stage(step, piece, PIECES_OF_A_CHUNK, frame, host));
        }
        if (schedule.steps().size() > 1 || schedule.stagedBytes() >= LEAST_SHARED_BYTES) {
            helper.execute(this::help);
        }
    }

    @Override
    public void stage(int step) {
        for (int piece = 0; piece < PIECES_OF_A_CHUNK; piece++) {
            pieces[step * PIECES_OF_A_CHUNK + piece].copyOnce();
        }
    }

    private void help() {
        for (int index = pieces.length - 1; index > 0; index--) {
            pieces[index].copyOnce();
        }
    }

    private static final class Piece {
        private final Runnable copy;
        private boolean copied;

        Piece(Runnable copy) {
            this.copy = copy;
        }

        /** Waits if the other thread is at it. */
        synchronized void copyOnce() {
            if (!copied) {
                copy.run();
                copied = true;
            }
        }
    }
}
