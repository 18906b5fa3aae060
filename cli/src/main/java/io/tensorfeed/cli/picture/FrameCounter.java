package io.tensorfeed.cli.picture;

import io.tensorfeed.schemas.Frame;
import java.time.Clock;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Counts one source's pictures and generations. For one thread. */
public final class FrameCounter {
    private final Clock clock;
    private @Nullable PictureLayout layout;
    private long generation;
    private long sequence = -1;

    public FrameCounter(Clock clock) {
        this.clock = clock;
    }

    /** Moves on to this picture, and says whether it begins a generation, as one with another layout does. */
    public boolean advance(Picture picture) {
        sequence++;
        if (picture.layout().equals(layout)) {
            return false;
        }
        layout = picture.layout();
        // Taken from the clock, so that a generation is also higher than those of earlier runs.
        generation = Math.max(generation + 1, clock.millis());
        return true;
    }

    /** Leaves a gap in the sequence, from which the job knows that the next pictures lack a reference. */
    public void skip() {
        sequence++;
    }

    /** The next picture begins a generation, and is counted from 0. */
    public void restart() {
        layout = null;
        sequence = -1;
    }

    /** The picture that was last counted, as a frame of this stream. */
    public Frame.Builder frame(String streamId, Picture picture) {
        return picture.frame(streamId, sequence).generation(generation);
    }

    /** The empty record that makes a decoder release the pictures that it holds back. Only video has one. */
    public Optional<Frame.Builder> end(String streamId) {
        return Optional.ofNullable(layout)
                .filter(PictureLayout::isVideo)
                .map(last -> Frame.builder(streamId, sequence + 1, last.format(), last.width(), last.height())
                        .generation(generation));
    }
}
